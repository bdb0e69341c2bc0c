//! The ladders themselves, and their settings.

use std::time::Duration;

use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{
    Error, LadderId, PlayerId, RequestId, Result, Speed, TimeControl, text, variant,
};
use turnstone_peers::Outbox;
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, LockKey, Read, Row, Transaction, Value, params};

use super::rules::Rules;

const USUAL_TIME_CONTROL: TimeControl = TimeControl::PerMove(Duration::from_hours(48));
const MOST_LADDERS: usize = 100;
const SELECT: &str = "SELECT id, main_for, name, variant, time_control, reach, max_outgoing, max_incoming, repeat_wait,
    idle_limit FROM ladders";

#[derive(Debug, Clone)]
pub struct Ladder {
    pub id: LadderId,
    pub is_main: bool,
    pub settings: Settings,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settings {
    pub name: String,
    pub variant: Variant,
    pub time_control: TimeControl,
    pub rules: Rules,
}

impl Settings {
    pub fn from_request(request: &v1::CreateLadderRequest) -> Result<Self> {
        let time_control = match request.time_control {
            None => USUAL_TIME_CONTROL,
            given => TimeControl::from_request(given)?,
        };
        if time_control.speed() == Speed::Live {
            return Err(Error::new(
                ErrorReason::InvalidTimeControl,
                "A ladder needs at least 4 hours for the first move, since its games start unannounced.",
            ));
        }
        Ok(Self {
            name: text::line("A ladder's name", &request.name, 1..=60)?,
            variant: variant::from_request(request.variant)?,
            time_control,
            rules: Rules::from_request(request.rules)?,
        })
    }
}

fn read(row: &mut Row) -> Result<Ladder> {
    Ok(Ladder {
        id: row.take()?,
        is_main: row.take::<Option<String>>()?.is_some(),
        settings: Settings {
            name: row.take()?,
            variant: row.take()?,
            time_control: row.take()?,
            rules: Rules {
                reach: row.take()?,
                max_outgoing: row.take()?,
                max_incoming: row.take()?,
                repeat_wait: row.take()?,
                idle_limit: row.take()?,
            },
        },
    })
}

pub async fn all(source: &impl Read) -> Result<Vec<Ladder>> {
    source
        .all(
            &format!("{SELECT} /* small table */ ORDER BY id"),
            params![],
            read,
        )
        .await
}

pub async fn by_id(database: &Database, id: LadderId) -> Result<Ladder> {
    database
        .first(&format!("{SELECT} WHERE id = $1"), params![id], read)
        .await?
        .ok_or_else(LadderId::not_found)
}

/// The ladder that a request's two fields name.
pub async fn named(database: &Database, variant: i32, ladder_id: &str) -> Result<Ladder> {
    let Some(id) = LadderId::from_optional(ladder_id)? else {
        let values = params![variant::from_request(variant)?.code()];
        return database
            .first(&format!("{SELECT} WHERE main_for = $1"), values, read)
            .await?
            .ok_or_else(LadderId::not_found);
    };
    let ladder = by_id(database, id).await?;
    if variant::from_filter(variant)?.is_some_and(|variant| variant != ladder.settings.variant) {
        return Err(Error::invalid_field(format!(
            "This ladder is for {}.",
            ladder.settings.variant
        )));
    }
    Ok(ladder)
}

const INSERT: &str = "INSERT INTO ladders (id, main_for, name, variant, time_control, reach, max_outgoing, max_incoming,
        repeat_wait, idle_limit, creator_id, request_id)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) ON CONFLICT (main_for) DO NOTHING";

fn insert_params(
    ladder: &Ladder,
    creator: Option<PlayerId>,
    request_id: Option<RequestId>,
) -> Vec<Value> {
    let Settings {
        name,
        variant,
        time_control,
        rules,
    } = ladder.settings.clone();
    params![
        ladder.id,
        ladder.is_main.then(|| variant.code()),
        name,
        variant.code(),
        time_control,
        rules.reach,
        rules.max_outgoing,
        rules.max_incoming,
        rules.repeat_wait,
        rules.idle_limit,
        creator,
        request_id,
    ]
}

/// Gives each variant that lacks one its main ladder.
pub async fn add_main_ones(database: &Database) -> Result<()> {
    for &variant in Variant::ALL {
        let settings = Settings {
            name: variant.name().into(),
            variant,
            time_control: USUAL_TIME_CONTROL,
            rules: Rules::from_request(None)?,
        };
        database
            .write(
                INSERT,
                insert_params(
                    &Ladder {
                        id: LadderId::generate(),
                        is_main: true,
                        settings,
                    },
                    None,
                    None,
                ),
            )
            .await?;
    }
    Ok(())
}

pub async fn create(
    database: &Database,
    outbox: Outbox,
    creator: PlayerId,
    settings: Settings,
    request_id: Option<RequestId>,
) -> Result<Ladder> {
    let create = move |tx: Transaction| async move {
        let sql = format!("{SELECT} WHERE creator_id = $1 AND request_id = $2");
        if let Some(first) = tx
            .first(&sql, params![creator, request_id.clone()], read)
            .await?
        {
            let is_same = first.settings == settings;
            return RequestId::repeat(first, is_same);
        }
        if all(&tx).await?.len() >= MOST_LADDERS {
            return Err(Error::new(
                ErrorReason::TooManyLadders,
                format!("A site may have {MOST_LADDERS} ladders."),
            ));
        }
        let ladder = Ladder {
            id: LadderId::generate(),
            is_main: false,
            settings,
        };
        tx.execute(INSERT, insert_params(&ladder, Some(creator), request_id))
            .await?;
        outbox
            .audit(
                &tx,
                creator,
                "CreateLadder",
                ladder.id,
                &ladder.settings.name,
            )
            .await?;
        Ok(ladder)
    };
    database
        .transaction(&[LockKey::new("ladders", "all")], create)
        .await
}
