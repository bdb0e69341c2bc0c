use std::sync::LazyLock;

use prost::Message;
use turnstone_api::v1::{self, EntryStatus, TournamentStatus};
use turnstone_domain::{Error, PlayerId, RequestId, Result, Timestamp, TournamentId};
use turnstone_peers::export::{Json, json};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_rules_core::Variant;
use turnstone_storage::{
    Database, DueRows, Read, Row, Transaction, Value, insert_sql, params, row,
};

use super::Tournament;
use crate::settings::Settings;

row! {
    /// What a tournament is created with.
    struct Fixed from "tournaments" {
        id: TournamentId,
        organiser_id: Option<PlayerId>,
        settings: Vec<u8>,
        edition: i32,
        flops: i32,
        created_at: Timestamp,
    }
}

row! {
    /// What each new version writes.
    struct State from "tournaments" {
        version: i32,
        status: String,
        cancel_reason: String,
        player_count: i32,
        round: i32,
        starts_at: Timestamp,
        ended_at: Option<Timestamp>,
        due_at: Option<Timestamp>,
    }
}

/// [`Fixed`], then [`State`], whose columns name their table since entries have a `status` too.
static SELECT: LazyLock<String> =
    LazyLock::new(|| State::SELECT.replacen("SELECT", &format!("SELECT {},", Fixed::COLUMNS), 1));

fn read(row: &mut Row) -> Result<Tournament> {
    let fixed = Fixed::read(row)?;
    let state = State::read(row)?;
    let settings = v1::TournamentSettings::decode(&*fixed.settings).map_err(Error::fault)?;
    Ok(Tournament {
        id: fixed.id,
        organiser: fixed.organiser_id,
        settings: Settings::from_stored(settings).map_err(Error::fault)?,
        edition: fixed.edition,
        cancelled_in_a_row: fixed.flops,
        created_at: fixed.created_at,
        version: state.version,
        status: TournamentStatus::from_str_name(&state.status).unwrap_or_default(),
        cancel_reason: state.cancel_reason,
        player_count: state.player_count,
        round: state.round,
        starts_at: state.starts_at,
        ended_at: state.ended_at,
        due_at: state.due_at,
    })
}

fn state(tournament: &Tournament) -> Vec<Value> {
    let state = State {
        version: tournament.version,
        status: tournament.status.as_str_name().into(),
        cancel_reason: tournament.cancel_reason.clone(),
        player_count: tournament.player_count,
        round: tournament.round,
        starts_at: tournament.starts_at,
        ended_at: tournament.ended_at,
        due_at: tournament.due_at,
    };
    state.into_values()
}

pub async fn get(source: &impl Read, id: TournamentId) -> Result<Tournament> {
    let sql = format!("{} WHERE id = $1", *SELECT);
    let found = source.first(&sql, params![id], read).await?;
    found.ok_or_else(TournamentId::not_found)
}

pub async fn requested(
    tx: &Transaction,
    organiser: PlayerId,
    request_id: Option<RequestId>,
) -> Result<Option<Tournament>> {
    let sql = format!("{} WHERE organiser_id = $1 AND request_id = $2", *SELECT);
    tx.first(&sql, params![organiser, request_id], read).await
}

pub async fn open_ones(source: &impl Read, organiser: PlayerId) -> Result<Vec<TournamentId>> {
    let sql = "SELECT id FROM tournaments WHERE organiser_id = $1 AND status = $2";
    let open = TournamentStatus::Open.as_str_name();
    Ok(source.column(sql, params![organiser, open]).await?)
}

/// Every edition of each.
pub async fn organised_by(database: &Database, organiser: PlayerId) -> Result<Vec<TournamentId>> {
    let sql = "SELECT id FROM tournaments WHERE organiser_id = $1";
    Ok(database.column(sql, params![organiser]).await?)
}

pub async fn update_settings(tx: &Transaction, tournament: &Tournament) -> Result<()> {
    let sql = "UPDATE tournaments SET settings = $2 WHERE id = $1";
    let settings = tournament.settings.to_proto().encode_to_vec();
    tx.execute(sql, params![tournament.id, settings]).await?;
    Ok(())
}

/// The first of the site's own series for a variant is inserted only once.
pub async fn insert(
    tx: &Transaction,
    tournament: &Tournament,
    request_id: Option<RequestId>,
) -> Result<()> {
    let fixed = Fixed {
        id: tournament.id,
        organiser_id: tournament.organiser,
        settings: tournament.settings.to_proto().encode_to_vec(),
        edition: tournament.edition,
        flops: tournament.cancelled_in_a_row,
        created_at: tournament.created_at,
    };
    let variant = tournament.settings.variant;
    let first_for = (fixed.organiser_id.is_none() && fixed.edition == 1).then_some(variant);
    let columns = [Fixed::COLUMNS, State::COLUMNS].join(", ") + ", request_id, first_for, variant";
    let keys = params![request_id, first_for, variant];
    let values = [fixed.into_values(), state(tournament), keys].concat();
    let sql = insert_sql("tournaments", &columns) + " ON CONFLICT (first_for) DO NOTHING";
    tx.execute(&sql, values).await?;
    Ok(())
}

pub async fn update(tx: &Transaction, tournament: &Tournament) -> Result<()> {
    static SQL: LazyLock<String> = LazyLock::new(|| {
        let assignments = State::assignments(2);
        format!("UPDATE tournaments SET {assignments} WHERE id = $1")
    });
    let values = [params![tournament.id], state(tournament)].concat();
    tx.execute(&SQL, values).await?;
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
    let status_name = filter.status.map(|status| status.as_str_name());
    let mut values = params![before, limit, filter.variant, status_name];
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
        "{} {source} {key} < $1 AND variant = COALESCE($3, variant) AND {status} ORDER BY {key} DESC LIMIT $2",
        *SELECT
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
    row! { struct Due { id: TournamentId } }
    let claim = "due_at = CAST($1 AS BIGINT) + 10000";
    let read = |row: &mut Row| Ok(Due::read(row)?.id);
    due.update(database, claim, Due::COLUMNS, read).await
}

pub fn export_settings(stored: &[u8]) -> Option<Json> {
    let message = v1::TournamentSettings::decode(stored).ok()?;
    let format = message.format();
    let recurring = message.recurring;
    let settings = Settings::from_stored(message).ok()?;
    Some(json!({
        "name": settings.name,
        "format": format.as_str_name(),
        "variant": settings.variant.code(),
        "time_control": settings.time_control.to_string(),
        "rated": settings.rated,
        "min_players": settings.min_players,
        "max_players": settings.max_players,
        "rating_range": { "min": settings.range.min, "max": settings.range.max },
        "invitation_only": settings.invitation_only,
        "recurring": recurring,
    }))
}

pub fn tables() -> Vec<Table> {
    let export = Part::new("tournament", "tournaments WHERE organiser_id = $1")
        // The `|| ''` keeps the planner on the organiser's short list.
        .by_text("id || ''")
        .columns("id, edition, status")
        .times("created_at AS create_time, starts_at AS start_time, ended_at AS end_time")
        .encoded("settings", export_settings);
    let on_closing = OnClosing::Custom("Organising::cancel_all, Tournaments::erase_names");
    vec![Table::personal("tournaments", export, on_closing)]
}
