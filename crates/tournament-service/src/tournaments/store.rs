use prost::Message;
use turnstone_api::v1::{self, EntryStatus, TournamentStatus};
use turnstone_domain::{PlayerId, RequestId, Result, Timestamp, TournamentId};
use turnstone_peers::{
    OnClosing, Part, Table,
    export::{Json, json},
};
use turnstone_rules_core::Variant;
use turnstone_storage::{
    Database, DueRows, FromValue, Read, Transaction, Value, insert_sql, params,
};

use super::{Organiser, Tournament};
use crate::settings::Settings;

const SELECT: &str = Tournament::SELECT;

impl From<Settings> for Value {
    fn from(settings: Settings) -> Self {
        settings.to_proto().encode_to_vec().into()
    }
}

impl FromValue for Settings {
    fn from_value(value: &Value) -> Option<Self> {
        Self::from_stored(Message::decode(&*Vec::from_value(value)?).ok()?).ok()
    }
}

pub async fn get(source: &impl Read, id: TournamentId) -> Result<Tournament> {
    let sql = format!("{SELECT} WHERE id = $1");
    source.one(&sql, id).await
}

/// The column that names an organiser, and its value.
fn column_of(organiser: Organiser) -> (&'static str, Value) {
    match organiser {
        Organiser::Player(id) => ("organiser_id", id.into()),
        Organiser::Integration(id) => ("integration_id", id.into()),
    }
}

pub async fn requested(
    tx: &Transaction,
    organiser: Organiser,
    request_id: Option<RequestId>,
) -> Result<Option<Tournament>> {
    let (column, organiser) = column_of(organiser);
    let sql = format!("{SELECT} WHERE {column} = $1 AND request_id = $2");
    tx.first(&sql, params![organiser, request_id]).await
}

pub async fn open_ones(source: &impl Read, organiser: Organiser) -> Result<Vec<TournamentId>> {
    let (column, organiser) = column_of(organiser);
    let sql = format!("SELECT id FROM tournaments WHERE {column} = $1 AND status = $2");
    let open = TournamentStatus::Open;
    source.all(&sql, params![organiser, open]).await
}

/// Every edition of each.
pub async fn organised_by(database: &Database, organiser: PlayerId) -> Result<Vec<TournamentId>> {
    let sql = "SELECT id FROM tournaments WHERE organiser_id = $1";
    database.all(sql, params![organiser]).await
}

/// The first of the site's own series for a variant is inserted only once.
pub async fn insert(
    tx: &Transaction,
    tournament: &Tournament,
    request_id: Option<RequestId>,
) -> Result<()> {
    let variant = tournament.settings.variant;
    let first_for =
        (tournament.organiser().is_none() && tournament.edition == 1).then_some(variant);
    let columns = format!("{}, request_id, first_for, variant", Tournament::COLUMNS);
    let mut values = Vec::from(tournament.clone().into_values());
    values.extend(params![request_id, first_for, variant]);
    let sql = insert_sql("tournaments", &columns) + " ON CONFLICT (first_for) DO NOTHING";
    tx.run(&sql, values).await
}

pub async fn update(tx: &Transaction, tournament: &Tournament) -> Result<()> {
    let assignments = Tournament::assignments(1);
    let sql = format!("UPDATE tournaments SET {assignments} WHERE id = $1");
    tx.run(&sql, tournament.clone().into_values().into()).await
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
    let mut values = params![before, limit, filter.variant, filter.status];
    let status = if filter.status.is_some() {
        "tournaments.status = $4"
    } else {
        "CAST($4 AS TEXT) IS NULL"
    };
    let (source, key) = match filter.player {
        None => ("WHERE", "id"),
        Some(player) => {
            let hidden = match filter.with_invitations {
                true => EntryStatus::Unspecified,
                false => EntryStatus::Invited,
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
    database.all(&sql, values).await
}

pub async fn versions(
    database: Database,
    ids: Vec<TournamentId>,
) -> Result<Vec<(TournamentId, i64)>> {
    let sql = "SELECT id, version FROM tournaments WHERE id = ANY($1)";
    database.all(sql, params![Value::list(ids)]).await
}

/// Takes tournaments that are due. If this replica dies, they are due again 10 seconds later.
pub async fn claim_due(
    database: &Database,
    now: Timestamp,
    limit: i64,
) -> Result<Vec<TournamentId>> {
    let due = DueRows::new("tournaments", "due_at <= $1 ORDER BY due_at", now, limit);

    let claim = "due_at = CAST($1 AS BIGINT) + 10000";
    due.update(database, claim, "id").await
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
        "entrants": settings.entrants.to_proto().as_str_name(),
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
