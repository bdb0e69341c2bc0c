use turnstone_domain::{GameId, PlayerId, Result, Timestamp};
use turnstone_peers::personal_data::{Export, OnClosing, Table};
use turnstone_storage::{Database, DueRows, Read, Transaction, Value, params, row};

row! {
    pub struct AbortRow from "aborts" {
        pub id: GameId,
        pub leaver_id: PlayerId,
        pub ended_at: Timestamp,
    }
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("it only times the delay before a player may queue again");
    let on_closing = OnClosing::Kept("it holds only ids and a time, and is deleted after 30 days");
    vec![Table::personal("aborts", export, on_closing)]
}

/// False if it has been stored before.
pub async fn insert(tx: &Transaction, abort: AbortRow) -> Result<bool> {
    Ok(abort.insert(tx, "ON CONFLICT (id) DO NOTHING").await?)
}

pub async fn since(
    tx: &Transaction,
    players: &[PlayerId],
    time: Timestamp,
) -> Result<Vec<(PlayerId, Timestamp)>> {
    let sql = "SELECT leaver_id, ended_at FROM aborts WHERE leaver_id = ANY($1) AND ended_at > $2";
    let values = params![Value::list(players.iter().copied()), time];
    Ok(tx.pairs(sql, values).await?)
}

pub async fn delete_old(database: &Database, before: Timestamp, limit: i64) -> Result<usize> {
    let old = DueRows::new("aborts", "ended_at < $1", before, limit);
    Ok(old.delete(database).await?)
}
