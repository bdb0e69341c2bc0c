use std::time::Duration;

use turnstone_domain::{Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_storage::{Read, Transaction, params};

/// Counts one use. Returns the uses in the period, and its end, which is `end` for a new one.
pub async fn count(
    tx: &Transaction,
    id: String,
    now: Timestamp,
    end: Timestamp,
) -> Result<Option<(i64, Timestamp)>> {
    let sql = "INSERT INTO player_quotas AS old (id, used, expires_at) VALUES ($1, 1, $3)
               ON CONFLICT (id) DO UPDATE SET used = CASE WHEN old.expires_at > $2 THEN old.used + 1 ELSE 1 END,
                   expires_at = CASE WHEN old.expires_at > $2 THEN old.expires_at ELSE $3 END
               RETURNING used, expires_at";
    tx.first(sql, params![id, now, end]).await
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("only counts for rate limits");
    let on_closing = OnClosing::Kept("each count expires within a day");
    let table = Table::personal("player_quotas", export, on_closing);
    vec![table.expiring("id", "expires_at <= $1", Duration::ZERO)]
}
