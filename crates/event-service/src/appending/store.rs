use std::time::Duration;

use turnstone_domain::{GameId, Result, Timestamp};
use turnstone_peers::Table;
use turnstone_storage::{Read, Transaction, params, row};

row! {
    #[derive(Clone)]
    pub struct Progress from "event_games" {
        pub id: GameId,
        pub version: i32,
        pub has_ended: bool,
        pub moves: String,
        pub expires_at: Timestamp,
    }
}

pub async fn progress(tx: &Transaction, id: GameId) -> Result<Option<Progress>> {
    tx.first(&format!("{} WHERE id = $1", Progress::SELECT), params![id])
        .await
}

pub async fn save(tx: &Transaction, progress: Progress) -> Result<()> {
    let replace =
        "ON CONFLICT (id) DO UPDATE SET version = $2, has_ended = $3, moves = $4, expires_at = $5";
    progress.insert(tx, replace).await.map(drop)
}

pub fn tables() -> Vec<Table> {
    vec![Table::impersonal("event_games").expiring("id", "expires_at <= $1", Duration::ZERO)]
}
