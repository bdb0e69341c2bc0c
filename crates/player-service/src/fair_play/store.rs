use std::time::Duration;

use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_storage::{Read, Transaction, insert_sql, params, row};

use super::patterns::{GameResult, HISTORY, Played};

const KEPT_FOR: Duration = Duration::from_hours(90 * 24);

row! {
    pub struct Account from "players" {
        pub name: String,
        pub created_at: Timestamp,
        pub closed_at: Option<Timestamp>,
    }
}

pub async fn account(tx: &Transaction, player: PlayerId) -> Result<Account> {
    tx.one(&format!("{} WHERE id = $1", Account::SELECT), player)
        .await
}

/// Of the rating that `game` changes, since losses of another would cost a cheat nothing. The latest first.
pub async fn history(tx: &Transaction, player: PlayerId, game: &GameResult) -> Result<Vec<Played>> {
    let sql = format!(
        "{} WHERE player_id = $1 AND variant = $2 AND speed = $3 ORDER BY ended_at DESC LIMIT {HISTORY}",
        Played::SELECT
    );
    tx.all(&sql, params![player, game.variant, game.speed])
        .await
}

/// False for a repeat.
pub async fn insert(tx: &Transaction, played: [Played; 2]) -> Result<bool> {
    let sql = insert_sql("fair_play_results", Played::COLUMNS)
        + " ON CONFLICT (player_id, variant, speed, ended_at, game_id) DO NOTHING RETURNING score";
    let inserted: Vec<i32> = tx
        .each(&sql, played.map(|row| row.into_values().into()).into())
        .await?;
    Ok(!inserted.is_empty())
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("only a digest of the games, which are exported");
    let kept = OnClosing::Kept("the results of games, which opponents keep, and only for 90 days");
    vec![Table::personal("fair_play_results", export, kept).expiring(
        "player_id, variant, speed, ended_at, game_id",
        "ended_at <= $1",
        KEPT_FOR,
    )]
}
