use turnstone_domain::{Result, Timestamp};
use turnstone_peers::personal_data::{Export, OnClosing, Table};
use turnstone_storage::{DueRows, Read, Row, Transaction, params};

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
    Ok(tx.first(sql, params![id, now, end], Row::pair).await?)
}

pub fn expired(now: Timestamp, limit: i64) -> DueRows<'static> {
    DueRows::new("player_quotas", "expires_at <= $1", now, limit)
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("only counts for rate limits");
    let on_closing = OnClosing::Kept("each count expires within a day");
    vec![Table::personal("player_quotas", export, on_closing)]
}
