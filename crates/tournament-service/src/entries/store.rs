use turnstone_api::v1::EntryStatus;
use turnstone_domain::{Error, PlayerId, Result, TournamentId};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_storage::{Database, Read, Transaction, params, row};

use crate::tournaments::store::export_settings;
use EntryStatus::{Invited, Joined};

const MOST_INVITED: i64 = 2000;

row! {
    #[derive(Debug, Clone, Copy)]
    pub struct Entry from "tournament_entries" {
        pub player_id: PlayerId,
        pub status: EntryStatus,
        pub rating: i32,
    }
}

/// Those who have joined, the highest rating first, and of equals the oldest account.
pub async fn seeded(database: &Database, id: TournamentId) -> Result<Vec<Entry>> {
    let select = Entry::SELECT;
    let sql = format!("{select} WHERE tournament_id = $1 AND status <> $2");
    let mut entries: Vec<Entry> = database.all(&sql, params![id, Invited]).await?;
    entries.sort_by_key(|entry| (-entry.rating, entry.player_id));
    Ok(entries)
}

pub async fn statuses(
    source: &impl Read,
    ids: &[TournamentId],
    player: PlayerId,
) -> Result<Vec<(TournamentId, EntryStatus)>> {
    let sql = "SELECT tournament_id, status FROM tournament_entries WHERE tournament_id = ANY($1) AND player_id = $2";
    source.all(sql, params![ids, player]).await
}

pub async fn status(source: &impl Read, id: TournamentId, player: PlayerId) -> Result<EntryStatus> {
    let found = statuses(source, &[id], player).await?.pop();
    Ok(found.map(|(_, status)| status).unwrap_or_default())
}

pub async fn winners(
    database: &Database,
    ids: &[TournamentId],
) -> Result<Vec<(TournamentId, PlayerId)>> {
    let sql = "SELECT tournament_id, player_id FROM tournament_entries WHERE tournament_id = ANY($1) AND has_won = 1 ORDER BY player_id";
    database.all(sql, params![ids]).await
}

/// The tournaments that are not over, and that the player has joined and not left.
pub async fn unfinished(source: &impl Read, player: PlayerId) -> Result<Vec<TournamentId>> {
    let sql = "SELECT tournament_id FROM tournament_entries WHERE player_id = $1 AND has_won IS NULL AND status = $2";
    source.all(sql, params![player, Joined]).await
}

pub async fn invite(tx: &Transaction, id: TournamentId, players: &[PlayerId]) -> Result<()> {
    let sql = "INSERT INTO tournament_entries (tournament_id, player_id, status, is_invited, rating) VALUES ($1, $2, $3, 1, 0)
               ON CONFLICT (tournament_id, player_id) DO UPDATE SET is_invited = 1";
    for &player in players {
        tx.execute(sql, params![id, player, Invited]).await?;
    }
    let sql = "SELECT COUNT(*) FROM tournament_entries WHERE tournament_id = $1 AND is_invited = 1";
    if tx.value::<i64>(sql, params![id]).await? > MOST_INVITED {
        return Err(Error::invalid_field(format!(
            "A tournament may have {MOST_INVITED} invitations."
        )));
    }
    Ok(())
}

/// Also of those who have joined, by id.
pub async fn invitations(
    database: &Database,
    id: TournamentId,
    after: PlayerId,
    limit: i64,
) -> Result<Vec<Entry>> {
    let sql = format!(
        "{} WHERE tournament_id = $1 AND player_id > $2 AND is_invited = 1 ORDER BY player_id LIMIT $3",
        Entry::SELECT
    );
    database.all(&sql, params![id, after, limit]).await
}

/// Those who were invited, whether or not they have joined.
pub async fn invited(source: &impl Read, id: TournamentId) -> Result<Vec<PlayerId>> {
    let sql =
        "SELECT player_id FROM tournament_entries WHERE tournament_id = $1 AND is_invited = 1";
    source.all(sql, params![id]).await
}

/// An entry that the player has made stays, and is not renewed in the next edition. False if they
/// were not invited.
pub async fn uninvite(
    tx: &Transaction,
    id: TournamentId,
    player: Option<PlayerId>,
) -> Result<bool> {
    let sql = "UPDATE tournament_entries SET is_invited = 0 WHERE tournament_id = $1 AND player_id = COALESCE($2, player_id) AND is_invited = 1";
    let was_invited = tx.execute(sql, params![id, player]).await? > 0;
    let sql = "DELETE FROM tournament_entries WHERE tournament_id = $1 AND player_id = COALESCE($2, player_id) AND status = $3";
    Ok(tx.execute(sql, params![id, player, Invited]).await? > 0 || was_invited)
}

/// For a closed or suspended account.
pub async fn uninvite_everywhere(database: &Database, player: PlayerId) -> Result<()> {
    let sql =
        "DELETE FROM tournament_entries WHERE player_id = $1 AND has_won IS NULL AND status = $2";
    database.run(sql, params![player, Invited]).await
}

pub async fn joined(tx: &Transaction, id: TournamentId) -> Result<Vec<PlayerId>> {
    let sql = "SELECT player_id FROM tournament_entries WHERE tournament_id = $1 AND status = $2";
    tx.all(sql, params![id, Joined]).await
}

pub async fn delete_unused_invitations(tx: &Transaction, id: TournamentId) -> Result<()> {
    let sql = "DELETE FROM tournament_entries WHERE tournament_id = $1 AND status = $2";
    tx.run(sql, params![id, Invited]).await
}

pub async fn join(tx: &Transaction, id: TournamentId, player: PlayerId, rating: i32) -> Result<()> {
    let sql = "INSERT INTO tournament_entries (tournament_id, player_id, status, is_invited, rating) VALUES ($1, $2, $3, 0, $4)
               ON CONFLICT (tournament_id, player_id) DO UPDATE SET status = $3, rating = $4";
    tx.run(sql, params![id, player, Joined, rating]).await
}

pub async fn set_status(
    tx: &Transaction,
    id: TournamentId,
    players: &[PlayerId],
    status: EntryStatus,
) -> Result<()> {
    let sql = "UPDATE tournament_entries SET status = $3 WHERE tournament_id = $1 AND player_id = ANY($2)";
    tx.run(sql, params![id, players, status]).await
}

pub async fn delete(tx: &Transaction, id: TournamentId, player: PlayerId) -> Result<()> {
    let sql = "DELETE FROM tournament_entries WHERE tournament_id = $1 AND player_id = $2";
    tx.run(sql, params![id, player]).await
}

pub async fn record_winners(
    tx: &Transaction,
    id: TournamentId,
    winners: &[PlayerId],
) -> Result<()> {
    let sql = "UPDATE tournament_entries SET has_won = CASE WHEN player_id = ANY($2) THEN 1 ELSE 0 END WHERE tournament_id = $1";
    tx.execute(sql, params![id, winners]).await?;
    delete_unused_invitations(tx, id).await
}

pub fn tables() -> Vec<Table> {
    let rows =
        "tournament_entries AS entry JOIN tournaments ON id = tournament_id WHERE player_id = $1";
    let export = Part::new("tournament_entry", rows)
        .by_text("tournament_id")
        .columns("tournament_id, entry.status AS status, rating")
        .flags("has_won AS won")
        .encoded("settings", export_settings);
    let on_closing = OnClosing::Custom("Entries::withdraw_everywhere");
    vec![Table::personal("tournament_entries", export, on_closing)]
}
