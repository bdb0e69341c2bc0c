use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_storage::{Database, Read, params, row};

row! {
    pub struct State from "players" {
        pub suspended_until: Timestamp,
        pub suspension_reason: String,
        pub muted_until: Timestamp,
        pub mute_reason: String,
        pub hides_ratings: bool,
    }
}

pub async fn state(database: &Database, player: PlayerId) -> Result<State> {
    database
        .one(&format!("{} WHERE id = $1", State::SELECT), player)
        .await
}

/// Open accounts in the order of `column`, which has an index of the rows where it is over 0.
pub async fn list(
    database: &Database,
    column: &str,
    after: (i64, PlayerId),
    limit: i64,
) -> Result<Vec<(i64, PlayerId)>> {
    let sql = format!(
        "SELECT {column}, id FROM players WHERE {column} > 0 AND ({column}, id) > ($1, $2) AND closed_at IS NULL ORDER BY {column}, id LIMIT $3"
    );
    database.all(&sql, params![after.0, after.1, limit]).await
}
