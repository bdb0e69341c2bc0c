use turnstone_api::v1::EndReason;
use turnstone_domain::{GameId, PlayerId, Result};
use turnstone_rules_core::{Color, Variant};
use turnstone_storage::{Database, Read, params, row};

row! {
    pub struct Opening {
        pub id: GameId,
        pub variant: Variant,
        pub start_position: Option<String>,
        pub black_id: PlayerId,
        pub white_id: PlayerId,
        /// More than any opening takes. The last may be cut short.
        pub first_moves: String = "SUBSTR(moves, 1, 400)",
        pub end_reason: Option<EndReason>,
        pub winner: Option<Color>,
        pub is_annulled: bool,
    }
}

/// The newest first.
pub async fn before(database: &Database, id: GameId, limit: i64) -> Result<Vec<Opening>> {
    let sql = format!(
        "SELECT {} FROM games WHERE id < $1 ORDER BY id DESC LIMIT $2",
        Opening::COLUMNS
    );
    database.all(&sql, params![id, limit]).await
}
