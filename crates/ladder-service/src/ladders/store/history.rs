//! Each player's rank history.

use turnstone_api::v1::RankEventKind;
use turnstone_domain::{GameId, LadderId, PlayerId, Result, Timestamp};
use turnstone_storage::{Database, Read, Transaction, params, row};

row! {
    pub struct RankEvent from "ladder_events" {
        pub number: i64,
        pub kind: RankEventKind,
        pub rank: i32,
        pub game_id: Option<GameId>,
        pub created_at: Timestamp,
    }
}

pub async fn insert(
    tx: &Transaction,
    ladder: LadderId,
    player: PlayerId,
    kind: RankEventKind,
    rank: i32,
    game: Option<GameId>,
    now: Timestamp,
) -> Result<()> {
    let sql = "INSERT INTO ladder_events (player_id, ladder_id, number, kind, rank, game_id, created_at)
               VALUES ($1, $2, (SELECT COALESCE(MAX(number), 0) + 1 FROM ladder_events WHERE player_id = $1 AND ladder_id = $2),
                   $3, $4, $5, $6)";
    let values = params![player, ladder, kind, rank, game, now];
    tx.run(sql, values).await
}

/// Newest first.
pub async fn events(
    database: &Database,
    ladder: LadderId,
    player: PlayerId,
    before: i64,
    limit: i64,
) -> Result<Vec<RankEvent>> {
    let sql = format!(
        "{} WHERE player_id = $1 AND ladder_id = $2 AND number < $3 ORDER BY number DESC LIMIT $4",
        RankEvent::SELECT
    );
    let values = params![player, ladder, before, limit];
    database.all(&sql, values).await
}
