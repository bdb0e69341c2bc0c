use turnstone_domain::{GameId, PlayerId, Result, Speed, TimeControl};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, Transaction, Value, params, row};

use crate::{game_time::GameTime, games::store::running};

row! {
    pub struct Waiting {
        pub id: GameId,
        pub variant: Variant,
        pub opponent: PlayerId = "CASE WHEN black_id = $1 THEN white_id ELSE black_id END",
        pub control: TimeControl = "time_control",
        pub since: GameTime = "turn_began_at",
        pub deadline: GameTime,
        pub warned_of: Option<GameTime>,
    }
}

pub async fn to_remind(database: &Database, now: GameTime, limit: i64) -> Result<Vec<PlayerId>> {
    let sql = "SELECT waiting_on FROM games WHERE remind_at <= $1 ORDER BY remind_at LIMIT $2";
    database.all(sql, params![now, limit]).await
}

/// Locked, so that a move cannot fall between reading a game and scheduling it.
pub async fn waiting_on(tx: &Transaction, player: PlayerId) -> Result<Vec<Waiting>> {
    let ids = Value::list(running(tx, player).await?.into_iter().map(|game| game.id));
    let sql = format!(
        "SELECT {} FROM games WHERE id = ANY($2) AND waiting_on = $1 ORDER BY id FOR UPDATE",
        Waiting::COLUMNS
    );
    let mut games: Vec<Waiting> = tx.all(&sql, params![player, ids]).await?;
    games.retain(|game| game.control.speed() == Speed::Slow);
    games.sort_by_key(|game| game.deadline);
    Ok(games)
}

pub async fn schedule(tx: &Transaction, game: &Waiting, at: Option<GameTime>) -> Result<()> {
    let sql = "UPDATE games SET remind_at = $2, warned_of = $3 WHERE id = $1";
    tx.run(sql, params![game.id, at, game.warned_of]).await
}

pub async fn last_digest(tx: &Transaction, player: PlayerId) -> Result<GameTime> {
    let sql = "SELECT sent_at FROM game_digests WHERE player_id = $1";
    Ok(GameTime(tx.value(sql, params![player]).await?))
}

pub async fn set_last_digest(tx: &Transaction, player: PlayerId, time: GameTime) -> Result<()> {
    let sql = "INSERT INTO game_digests (player_id, sent_at) VALUES ($1, $2) ON CONFLICT (player_id) DO UPDATE SET sent_at = $2";
    tx.run(sql, params![player, time]).await
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("one moment in game time, which spaces the mails out");
    let erase = OnClosing::Run(&["DELETE FROM game_digests WHERE player_id = $1"]);
    vec![Table::personal("game_digests", export, erase)]
}
