mod rows;
pub(super) mod waiting_room;

use turnstone_domain::{ChallengeId, GameId, PlayerId, RequestId, Result, Speed, Timestamp};
use turnstone_peers::{Export, OnClosing, Part, Table};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, DueRows, Read, Transaction, Value, params};

use super::challenge::{Challenge, Status};
use rows::{ChallengeRow, read};

use crate::tickets::HISTORY_KEPT;

const COLUMNS: &str = ChallengeRow::COLUMNS;
const SIDES: [&str; 2] = ["challenger_id", "opponent_id"];

pub fn tables() -> Vec<Table> {
    let parts = SIDES.into_iter().flat_map(|side| {
        Part::new("challenge", format!("challenges WHERE {side} = $1"))
            .by_text("id")
            .columns("id, status, game_id, challenger_id, opponent_id")
            .columns("variant, start_position, time_control, color")
            .flags("rated")
            .times("created_at AS create_time")
            .split_by_end("closed_at")
    });
    let on_closing = OnClosing::Kept("pending ones are closed, and closed ones expire");
    let table = Table::personal("challenges", Export::Parts(parts.collect()), on_closing);
    vec![table.expiring("id", "closed_at > 0 AND closed_at < $1", HISTORY_KEPT)]
}

async fn find(
    source: &impl Read,
    condition: &str,
    values: Vec<Value>,
) -> Result<Option<Challenge>> {
    let sql = format!("SELECT {COLUMNS} FROM challenges WHERE {condition}");
    source.first(&sql, values, read).await
}

pub async fn challenge(source: &impl Read, id: ChallengeId) -> Result<Challenge> {
    find(source, "id = $1", params![id])
        .await?
        .ok_or_else(ChallengeId::not_found)
}

pub async fn requested(
    tx: &Transaction,
    player: PlayerId,
    request_id: Option<RequestId>,
) -> Result<Option<Challenge>> {
    let condition = "challenger_id = $1 AND request_id = $2";
    find(tx, condition, params![player, request_id]).await
}

/// The rematch of `game` that is pending or was accepted.
pub async fn rematch(tx: &Transaction, game: GameId, now: Timestamp) -> Result<Option<Challenge>> {
    let condition =
        "rematch_of = $1 AND (status = 'accepted' OR status = 'pending' AND expires_at > $2)";
    find(tx, condition, params![game, now]).await
}

/// From and to the player, newest first. The limits on making them bound their number.
pub async fn pending(source: &impl Read, player: PlayerId) -> Result<Vec<Challenge>> {
    let [made, received] = SIDES.map(|side| {
        format!("SELECT {COLUMNS} FROM challenges WHERE {side} = $1 AND closed_at IS NULL")
    });
    let sql = format!("{made} UNION ALL {received} ORDER BY 1 DESC");
    source.all(&sql, params![player], read).await
}

/// From and to the player, the latest to close first, starting after `before`.
pub async fn closed(
    database: &Database,
    player: PlayerId,
    before: (Timestamp, ChallengeId),
    limit: i64,
) -> Result<Vec<Challenge>> {
    const ORDER: &str = "ORDER BY closed_at DESC, id DESC LIMIT $4";
    let [made, received] = SIDES.map(|side| {
        format!("SELECT * FROM (SELECT {COLUMNS} FROM challenges WHERE {side} = $1 AND (closed_at, id) < ($2, $3) {ORDER}) AS limited")
    });
    let sql = format!("{made} UNION ALL {received} {ORDER}");
    let values = params![player, before.0, before.1, limit];
    database.all(&sql, values, read).await
}

/// For each player, a number that changes whenever a challenge of theirs is made or closes.
pub async fn fingerprints(
    database: Database,
    players: Vec<PlayerId>,
    closed_after: Timestamp,
) -> Result<Vec<(PlayerId, i64)>> {
    let [made, received] = SIDES.map(|side| {
        let select = format!("SELECT {side} AS player, COALESCE(closed_at, 1) % 1000003 AS part FROM challenges WHERE {side} = ANY($1)");
        format!("{select} AND closed_at IS NULL UNION ALL {select} AND closed_at > $2")
    });
    let sql = format!(
        "SELECT player, CAST(SUM(part) AS BIGINT) FROM ({made} UNION ALL {received}) AS limited GROUP BY player"
    );
    Ok(database
        .pairs(&sql, params![Value::list(players), closed_after])
        .await?)
}

pub async fn insert(
    tx: &Transaction,
    challenge: &Challenge,
    request_id: Option<RequestId>,
) -> Result<()> {
    let row = ChallengeRow::pending(challenge, request_id);
    row.insert(tx, "").await?;
    Ok(())
}

/// `None` if it is no longer pending. The sweep takes no lock, so this has the last word.
pub async fn close(
    tx: &Transaction,
    id: ChallengeId,
    status: Status,
    now: Timestamp,
) -> Result<Option<Challenge>> {
    let (name, game, accepter) = match status {
        Status::Accepted { game, by } => ("accepted", Some(game), Some(by)),
        Status::Declined => ("declined", None, None),
        _ => ("cancelled", None, None),
    };
    let sql = format!(
        "UPDATE challenges SET status = $2, game_id = $3, opponent_id = COALESCE($4, opponent_id), closed_at = $5
         WHERE id = $1 AND status = 'pending' AND (expires_at > $5 OR $2 <> 'accepted') RETURNING {COLUMNS}"
    );
    tx.first(&sql, params![id, name, game, accepter, now], read)
        .await
}

/// In the pending ones that the player has made.
pub async fn set_rating(
    tx: &Transaction,
    player: PlayerId,
    variant: Variant,
    speed: Speed,
    rating: i32,
) -> Result<()> {
    let sql = "UPDATE challenges SET challenger_rating = $4 WHERE challenger_id = $1 AND closed_at IS NULL AND variant = $2 AND speed = $3";
    tx.execute(sql, params![player, variant, speed, rating])
        .await?;
    Ok(())
}

/// Those that either player has made, except to the other.
pub async fn cancel_live(
    tx: &Transaction,
    players: [PlayerId; 2],
    now: Timestamp,
) -> Result<Vec<Challenge>> {
    let sql = format!(
        "UPDATE challenges SET status = 'cancelled', closed_at = $2
         WHERE challenger_id = ANY($1) AND closed_at IS NULL AND speed = 'live'
             AND (is_open = 1 OR NOT (opponent_id = ANY($1))) RETURNING {COLUMNS}"
    );
    tx.all(&sql, params![Value::list(players), now], read).await
}

pub async fn expire(database: &Database, now: Timestamp, limit: i64) -> Result<Vec<Challenge>> {
    let condition = "status = 'pending' AND expires_at <> 0 AND expires_at <= $1";
    let due = DueRows::new("challenges", condition, now, limit);
    let change = "status = 'expired', closed_at = $1";
    due.update(database, change, COLUMNS, read).await
}
