use turnstone_domain::{GameId, PlayerId, Result, Timestamp};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_storage::{Read, Transaction, params, row};

use crate::tickets::HISTORY_KEPT;

row! {
    pub struct AbortRow from "aborts" {
        pub id: GameId,
        pub leaver_id: PlayerId,
        pub ended_at: Timestamp,
    }
}

pub fn tables() -> Vec<Table> {
    let export = Part::new("abort", "aborts WHERE leaver_id = $1")
        .by_number("ended_at")
        .by_text("id")
        .columns("id AS game_id")
        .times("ended_at AS end_time");
    let erase = OnClosing::Run(&["DELETE FROM aborts WHERE leaver_id = $1"]);
    let table = Table::personal("aborts", export, erase);
    vec![table.expiring("id", "ended_at < $1", HISTORY_KEPT)]
}

/// False if it has been stored before.
pub async fn insert(tx: &Transaction, abort: AbortRow) -> Result<bool> {
    abort.insert(tx, "ON CONFLICT (id) DO NOTHING").await
}

pub async fn since(
    tx: &Transaction,
    players: &[PlayerId],
    time: Timestamp,
) -> Result<Vec<(PlayerId, Timestamp)>> {
    let sql = "SELECT leaver_id, ended_at FROM aborts WHERE leaver_id = ANY($1) AND ended_at > $2";
    tx.all(sql, params![players, time]).await
}
