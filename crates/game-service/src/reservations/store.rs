use std::time::Duration;

use turnstone_domain::{GameId, PlayerId, Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_storage::{Database, Read, Transaction, params, row};

/// Only a crash leaves a place held for a game that never comes.
const HELD_FOR: Duration = Duration::from_mins(10);

row! {
    pub struct Count {
        pub is_running: bool,
        pub games: i32,
        pub against_opponent: i32,
    }
}

/// The player's running games, and the places held for others than `game`. It is one statement, so a game
/// that starts meanwhile counts once. Without an `opponent` it reads only an index, and no game.
pub async fn count(
    source: &impl Read,
    player: PlayerId,
    opponent: Option<PlayerId>,
    game: Option<GameId>,
) -> Result<Vec<Count>> {
    let select = |is_running: u8, other: &str| {
        let other = if opponent.is_some() { other } else { "''" };
        format!("SELECT {is_running}, COUNT(*), COUNT(CASE WHEN {other} = $2 THEN 1 END)")
    };
    let sql = format!(
        "{} FROM games WHERE black_id = $1 AND ended_at IS NULL
         UNION ALL {} FROM games WHERE white_id = $1 AND ended_at IS NULL
         UNION ALL {} FROM game_reservations WHERE player_id = $1 AND game_id <> COALESCE($3, '')
             AND NOT EXISTS (SELECT id FROM games WHERE id = game_id)",
        select(1, "white_id"),
        select(1, "black_id"),
        select(0, "opponent_id"),
    );
    source.all(&sql, params![player, opponent, game]).await
}

pub async fn insert(
    tx: &Transaction,
    player: PlayerId,
    opponent: PlayerId,
    game: GameId,
    now: Timestamp,
) -> Result<()> {
    let sql = "INSERT INTO game_reservations (player_id, opponent_id, game_id, created_at) VALUES ($1, $2, $3, $4)
        ON CONFLICT (player_id, game_id) DO NOTHING";
    tx.run(sql, params![player, opponent, game, now]).await
}

pub async fn delete(database: &Database, game: GameId, players: &[PlayerId]) -> Result<()> {
    let sql = "DELETE FROM game_reservations WHERE player_id = ANY($1) AND game_id = $2";
    database.run(sql, params![players, game]).await
}

pub fn tables() -> Vec<Table> {
    let reason = "only ids, for a few minutes";
    let table = Table::personal(
        "game_reservations",
        Export::Omitted(reason),
        OnClosing::Kept(reason),
    );
    vec![table.expiring("player_id, game_id", "created_at < $1", HELD_FOR)]
}
