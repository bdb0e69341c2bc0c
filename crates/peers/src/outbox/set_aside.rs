//! The messages that an outbox has given up on. They stay in its table, due at the end of time.

use turnstone_domain::{Result, Timestamp};
use turnstone_storage::{Database, Read, params, row};

pub const NEVER: Timestamp = Timestamp(i64::MAX);
pub const MOST_LISTED: usize = 10_000;

row! {
    pub struct SetAside {
        pub id: String,
        pub method: String,
        pub created_at: Timestamp,
    }
}

pub async fn list(database: &Database, table: &str) -> Result<Vec<SetAside>> {
    let columns = SetAside::COLUMNS;
    let sql = format!("SELECT {columns} FROM {table} WHERE due_at = $1 LIMIT {MOST_LISTED}");
    database.all(&sql, params![NEVER]).await
}

pub(super) async fn count(database: &Database, table: &str) -> Result<i64> {
    let sql = format!(
        "SELECT COUNT(*) FROM (SELECT id FROM {table} WHERE due_at = $1 LIMIT {MOST_LISTED}) AS limited"
    );
    Ok(database.all(&sql, params![NEVER]).await?.pop().unwrap_or(0))
}

/// Has one message, or all, tried again as if it were new. Returns how many.
pub async fn retry(
    database: &Database,
    table: &str,
    id: Option<&str>,
    now: Timestamp,
) -> Result<usize> {
    let sql = format!(
        "UPDATE {table} SET created_at = $2, due_at = $2, attempts = 0, refused_at = NULL
         WHERE due_at = $1 AND id = COALESCE($3, id) RETURNING attempts"
    );
    Ok(database.write(sql, params![NEVER, now, id]).await?.len())
}
