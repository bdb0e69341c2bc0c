use std::time::Duration;

use turnstone_domain::{Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_storage::{Database, Read, Transaction, Value, params};

pub const HERE_FOR: Duration = Duration::from_mins(5);

pub async fn record(tx: &Transaction, names: Vec<String>, at: Timestamp) -> Result<()> {
    // In the order of the names, so that two replicas cannot deadlock.
    let sql = "INSERT INTO player_presence AS old (id, seen_at)
               SELECT folded_name, $2 FROM players WHERE folded_name = ANY($1) ORDER BY folded_name
               ON CONFLICT (id) DO UPDATE SET seen_at = $2 WHERE old.seen_at < $2";
    tx.run(sql, params![Value::list(names), at]).await
}

pub async fn count(database: &Database, now: Timestamp) -> Result<i32> {
    let sql = "SELECT COUNT(*) FROM player_presence WHERE seen_at > $1";
    // Not `value`, which may hold up the thread.
    Ok(database
        .all(sql, params![now - HERE_FOR])
        .await?
        .pop()
        .unwrap_or(0))
}

pub async fn forget(tx: &Transaction, folded_name: &str) -> Result<()> {
    let sql = "DELETE FROM player_presence WHERE id = $1";
    tx.run(sql, params![folded_name]).await
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("one time, which is kept for minutes");
    let on_closing = OnClosing::Custom("presence::forget");
    let table = Table::personal("player_presence", export, on_closing);
    vec![table.expiring("id", "seen_at <= $1", HERE_FOR)]
}
