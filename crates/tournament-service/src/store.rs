pub mod entries;
pub mod pairings;

use prost::Message;
use turnstone_api::v1::{self, EntryStatus, TournamentStatus};
use turnstone_domain::{Error, GameId, PlayerId, RequestId, Result, Timestamp, TournamentId};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, DueRows, Read, Row, Transaction, Value, params};

use crate::{formats::Record, settings::Settings, tournament::Tournament};

const SELECT: &str = "SELECT id, organiser_id, settings, edition, flops, created_at, version, tournaments.status, cancel_reason,
    player_count, round, starts_at, ended_at, due_at FROM tournaments";

fn read(row: &mut Row) -> Result<Tournament> {
    let settings = |bytes: Vec<u8>| {
        Settings::from_stored(v1::TournamentSettings::decode(&*bytes).map_err(Error::fault)?)
            .map_err(Error::fault)
    };
    Ok(Tournament {
        id: row.take()?,
        organiser: row.take()?,
        settings: settings(row.take()?)?,
        edition: row.take()?,
        cancelled_in_a_row: row.take()?,
        created_at: row.take()?,
        version: row.take()?,
        status: TournamentStatus::from_str_name(&row.take::<String>()?).unwrap_or_default(),
        cancel_reason: row.take()?,
        player_count: row.take()?,
        round: row.take()?,
        starts_at: row.take()?,
        ended_at: row.take()?,
        due_at: row.take()?,
    })
}

pub async fn tournament(source: &impl Read, id: TournamentId) -> Result<Tournament> {
    source
        .first(&format!("{SELECT} WHERE id = $1"), params![id], read)
        .await?
        .ok_or_else(TournamentId::not_found)
}

pub async fn requested(
    tx: &Transaction,
    organiser: PlayerId,
    request_id: Option<RequestId>,
) -> Result<Option<Tournament>> {
    tx.first(
        &format!("{SELECT} WHERE organiser_id = $1 AND request_id = $2"),
        params![organiser, request_id],
        read,
    )
    .await
}

pub async fn open_ones(source: &impl Read, organiser: PlayerId) -> Result<Vec<TournamentId>> {
    let sql = "SELECT id FROM tournaments WHERE organiser_id = $1 AND status = $2";
    Ok(source
        .column(
            sql,
            params![organiser, TournamentStatus::Open.as_str_name()],
        )
        .await?)
}

/// Every edition of each.
pub async fn organised_by(database: &Database, organiser: PlayerId) -> Result<Vec<TournamentId>> {
    Ok(database
        .column(
            "SELECT id FROM tournaments WHERE organiser_id = $1",
            params![organiser],
        )
        .await?)
}

pub async fn update_settings(tx: &Transaction, tournament: &Tournament) -> Result<()> {
    let values = params![
        tournament.id,
        tournament.settings.to_proto().encode_to_vec()
    ];
    tx.execute("UPDATE tournaments SET settings = $2 WHERE id = $1", values)
        .await?;
    Ok(())
}

/// The columns from `version` to `due_at`.
fn state(tournament: &Tournament) -> Vec<Value> {
    let Tournament {
        version,
        status,
        player_count,
        round,
        starts_at,
        ended_at,
        due_at,
        ..
    } = *tournament;
    params![
        version,
        status.as_str_name(),
        &*tournament.cancel_reason,
        player_count,
        round,
        starts_at,
        ended_at,
        due_at
    ]
}

/// The first of the site's own series for a variant is inserted only once.
pub async fn insert(
    tx: &Transaction,
    tournament: &Tournament,
    request_id: Option<RequestId>,
) -> Result<()> {
    let sql = "INSERT INTO tournaments (id, organiser_id, request_id, first_for, settings, variant, edition, flops, created_at,
                   version, status, cancel_reason, player_count, round, starts_at, ended_at, due_at)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
               ON CONFLICT (first_for) DO NOTHING";
    let Tournament {
        id,
        organiser,
        edition,
        cancelled_in_a_row,
        created_at,
        ref settings,
        ..
    } = *tournament;
    let first_for = (organiser.is_none() && edition == 1).then(|| settings.variant.code());
    let fixed = params![
        id,
        organiser,
        request_id,
        first_for,
        settings.to_proto().encode_to_vec(),
        settings.variant.code(),
        edition,
        cancelled_in_a_row,
        created_at
    ];
    tx.execute(sql, [fixed, state(tournament)].concat()).await?;
    Ok(())
}

pub async fn update(tx: &Transaction, tournament: &Tournament) -> Result<()> {
    let sql = "UPDATE tournaments SET version = $2, status = $3, cancel_reason = $4, player_count = $5, round = $6,
                   starts_at = $7, ended_at = $8, due_at = $9 WHERE id = $1";
    tx.execute(sql, [params![tournament.id], state(tournament)].concat())
        .await?;
    Ok(())
}

#[derive(Debug, Clone, Copy)]
pub struct Filter {
    pub status: Option<TournamentStatus>,
    pub variant: Option<Variant>,
    pub player: Option<PlayerId>,
    pub with_invitations: bool,
    pub won_only: bool,
}

pub async fn list(
    database: &Database,
    filter: Filter,
    before: TournamentId,
    limit: i64,
) -> Result<Vec<Tournament>> {
    let mut values = params![
        before,
        limit,
        filter.variant.map(Variant::code),
        filter.status.map(|status| status.as_str_name())
    ];
    let status = if filter.status.is_some() {
        "tournaments.status = $4"
    } else {
        "CAST($4 AS TEXT) IS NULL"
    };
    let (source, key) = match filter.player {
        None => ("WHERE", "id"),
        Some(player) => {
            let hidden = if filter.with_invitations {
                ""
            } else {
                EntryStatus::Invited.as_str_name()
            };
            values.extend(params![player, hidden, filter.won_only]);
            let entered = "JOIN tournament_entries AS entry ON tournament_id = id
                           WHERE player_id = $5 AND entry.status <> $6 AND COALESCE(has_won, 0) >= $7 AND";
            (entered, "tournament_id")
        }
    };
    let sql = format!(
        "{SELECT} {source} {key} < $1 AND variant = COALESCE($3, variant) AND {status} ORDER BY {key} DESC LIMIT $2"
    );
    database.all(&sql, values, read).await
}

pub async fn versions(
    database: Database,
    ids: Vec<TournamentId>,
) -> Result<Vec<(TournamentId, i64)>> {
    let sql = "SELECT id, version FROM tournaments WHERE id = ANY($1)";
    Ok(database.pairs(sql, params![Value::list(ids)]).await?)
}

/// Takes tournaments that are due. If this replica dies, they are due again 10 seconds later.
pub async fn claim_due(
    database: &Database,
    now: Timestamp,
    limit: i64,
) -> Result<Vec<TournamentId>> {
    let due = DueRows::new("tournaments", "due_at <= $1 ORDER BY due_at", now, limit);
    Ok(due
        .update(
            database,
            "due_at = CAST($1 AS BIGINT) + 10000",
            "id",
            Row::take,
        )
        .await?)
}

/// A tournament's players and games.
pub struct Snapshot {
    /// By seed.
    pub entries: Vec<entries::Entry>,
    pub record: Record,
    /// For each of the record's pairings.
    pub games: Vec<Option<GameId>>,
}

pub async fn snapshot(database: &Database, tournament: &Tournament) -> Result<Snapshot> {
    // The entries are fixed once there is a pairing, so in this order the two always fit.
    let stored = pairings::all(database, tournament.id).await?;
    let entries = entries::seeded(database, tournament.id).await?;
    let (pairings, games) = pairings::by_seed(stored, &entries)?.into_iter().unzip();
    let has_left = entries
        .iter()
        .map(|entry| entry.status != EntryStatus::Joined)
        .collect();
    Ok(Snapshot {
        entries,
        games,
        record: Record {
            format: tournament.settings.format,
            has_left,
            pairings,
        },
    })
}
