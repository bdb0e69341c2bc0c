//! The order of a ladder's players.
//!
//! Each holds a *place*, and places have gaps. A rank is the number of taken places up to one's own,
//! so ranks are 1 to N by construction, and a departure changes no other player's row.

use turnstone_domain::{LadderId, PlayerId, Result, Timestamp};
use turnstone_storage::{Database, Read, Transaction, params, row};

use crate::blocks::{self, SMALL};

row! {
    #[derive(Debug, Clone, Copy)]
    pub struct Rung {
        pub place: i64,
        pub player: PlayerId = "player_id",
        pub idle_at: Timestamp,
        /// The last column, since each query adds [`count_above`] to it.
        pub rank: i32 = "1",
    }
}

/// SQL for how many players of the ladder `$1` stand above `place`.
fn count_above(place: &str) -> String {
    format!(
        "{} + (SELECT COUNT(*) FROM ladder_rungs AS above WHERE above.ladder_id = $1
                   AND above.place >= {place} / {SMALL} * {SMALL} AND above.place < {place})",
        blocks::store::above_block_of(place)
    )
}

pub async fn of_player(
    source: &impl Read,
    ladder: LadderId,
    player: PlayerId,
) -> Result<Option<Rung>> {
    let sql = format!(
        "SELECT {} + {} FROM ladder_rungs AS own WHERE ladder_id = $1 AND player_id = $2",
        Rung::COLUMNS,
        count_above("own.place")
    );
    source.first(&sql, params![ladder, player]).await
}

pub async fn ladders_of(database: &Database, player: PlayerId) -> Result<Vec<LadderId>> {
    let sql = "SELECT ladder_id FROM ladder_rungs WHERE player_id = $1";
    database.all(sql, params![player]).await
}

/// From `place` downwards. One statement reads the rows and their ranks, so they agree.
pub async fn starting_at(
    source: &impl Read,
    ladder: LadderId,
    place: i64,
    limit: i64,
) -> Result<Vec<Rung>> {
    let sql = format!(
        "SELECT {} + {} FROM ladder_rungs WHERE ladder_id = $1 AND place >= $2 ORDER BY place LIMIT $3",
        Rung::COLUMNS,
        count_above("CAST($2 AS BIGINT)")
    );
    let mut rungs: Vec<Rung> = source.all(&sql, params![ladder, place, limit]).await?;
    // The statement gives each the rank of the first.
    for (distance, rung) in (0..).zip(&mut rungs) {
        rung.rank += distance;
    }
    Ok(rungs)
}

/// The place that lies `steps` rungs above, or the top.
pub async fn place_above(
    database: &Database,
    ladder: LadderId,
    place: i64,
    steps: i32,
) -> Result<i64> {
    let sql = "SELECT place FROM ladder_rungs WHERE ladder_id = $1 AND place <= $2 ORDER BY place DESC LIMIT 1 OFFSET $3";
    database.value(sql, params![ladder, place, steps]).await
}

pub async fn append(
    tx: &Transaction,
    ladder: LadderId,
    player: PlayerId,
    idle_at: Timestamp,
) -> Result<()> {
    let last = "SELECT MAX(place) FROM ladder_rungs WHERE ladder_id = $1";
    let place = tx.value::<i64>(last, params![ladder]).await? + 1;
    let sql =
        "INSERT INTO ladder_rungs (ladder_id, place, player_id, idle_at) VALUES ($1, $2, $3, $4)";
    tx.execute(sql, params![ladder, place, player, idle_at])
        .await?;
    blocks::store::add(tx, ladder, place, 1).await
}

pub async fn remove(tx: &Transaction, ladder: LadderId, rung: Rung) -> Result<()> {
    let sql = "DELETE FROM ladder_rungs WHERE ladder_id = $1 AND place = $2";
    tx.execute(sql, params![ladder, rung.place]).await?;
    blocks::store::add(tx, ladder, rung.place, -1).await
}

/// Moves each player from one place to another, which must be free by their turn.
pub async fn shift(
    tx: &Transaction,
    ladder: LadderId,
    moves: Vec<(PlayerId, i64, i64)>,
) -> Result<()> {
    let sql = "UPDATE ladder_rungs SET place = $3 WHERE ladder_id = $1 AND player_id = $2";
    let mut changes = blocks::Changes::default();
    for (player, from, to) in moves {
        tx.run(sql, params![ladder, player, to]).await?;
        changes.add(ladder, from, -1);
        changes.add(ladder, to, 1);
    }
    changes.store(tx).await
}

pub async fn set_idle_time(
    tx: &Transaction,
    ladder: LadderId,
    player: PlayerId,
    idle_at: Timestamp,
) -> Result<()> {
    let sql = "UPDATE ladder_rungs SET idle_at = $3 WHERE ladder_id = $1 AND player_id = $2";
    tx.run(sql, params![ladder, player, idle_at]).await
}

pub async fn idle(
    database: &Database,
    now: Timestamp,
    limit: i64,
) -> Result<Vec<(LadderId, PlayerId)>> {
    let sql = "SELECT ladder_id, player_id FROM ladder_rungs WHERE idle_at <= $1 ORDER BY idle_at LIMIT $2";
    database.all(sql, params![now, limit]).await
}
