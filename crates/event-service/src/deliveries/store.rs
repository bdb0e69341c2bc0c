use turnstone_domain::{Result, Timestamp, WebhookId};
use turnstone_peers::Table;
use turnstone_rpc::PageRequest;
use turnstone_storage::{Database, Read, Transaction, Value, params, row};

use super::posting::Attempt;
use crate::feed::KEPT_FOR;

const LOG: &str =
    "FROM webhook_deliveries JOIN events ON number = event_number WHERE webhook_id = $1";

row! {
    pub struct Logged {
        pub event_number: i64,
        pub event_id: String = "events.id",
        pub kind: String,
        pub attempts: i32,
        pub attempted_at: Timestamp,
        pub http_status: i32,
        pub error: String,
        pub retry_at: Option<Timestamp>,
    }
}

pub async fn due(
    database: &Database,
    id: WebhookId,
    now: Timestamp,
    limit: i64,
) -> Result<Vec<i64>> {
    let sql = "SELECT event_number FROM webhook_deliveries WHERE webhook_id = $1 AND retry_at <= $2 ORDER BY retry_at LIMIT $3";
    database.few(sql, params![id, now, limit]).await
}

pub async fn next_retry(tx: &Transaction, id: WebhookId) -> Result<Option<Timestamp>> {
    let sql = "SELECT retry_at FROM webhook_deliveries WHERE webhook_id = $1 AND retry_at IS NOT NULL ORDER BY retry_at LIMIT 1";
    tx.first(sql, params![id]).await
}

/// With no retry. Returns how many attempts there have been.
pub async fn record(
    tx: &Transaction,
    id: WebhookId,
    attempt: &Attempt,
    now: Timestamp,
) -> Result<i32> {
    let sql = "INSERT INTO webhook_deliveries AS old (webhook_id, event_number, attempts, attempted_at, http_status, error)
               VALUES ($1, $2, 1, $3, $4, $5) ON CONFLICT (webhook_id, event_number) DO UPDATE
               SET attempts = old.attempts + 1, attempted_at = $3, http_status = $4, error = $5, retry_at = NULL
               RETURNING attempts";
    tx.value(
        sql,
        params![
            id,
            attempt.event_number,
            now,
            attempt.http_status,
            &*attempt.error
        ],
    )
    .await
}

pub async fn schedule(tx: &Transaction, id: WebhookId, number: i64, time: Timestamp) -> Result<()> {
    let sql =
        "UPDATE webhook_deliveries SET retry_at = $3 WHERE webhook_id = $1 AND event_number = $2";
    tx.run(sql, params![id, number, time]).await
}

/// Those that have failed `since` then.
pub async fn retry_now(
    tx: &Transaction,
    id: WebhookId,
    since: Timestamp,
    now: Timestamp,
) -> Result<()> {
    let sql = "UPDATE webhook_deliveries SET retry_at = $2 WHERE webhook_id = $1 AND retry_at > $2 AND attempted_at + 0 >= $3";
    tx.run(sql, params![id, now, since]).await
}

pub async fn forget(tx: &Transaction, id: WebhookId, numbers: Vec<i64>) -> Result<()> {
    if numbers.is_empty() {
        return Ok(());
    }
    let sql = "DELETE FROM webhook_deliveries WHERE webhook_id = $1 AND event_number = ANY($2)";
    tx.run(sql, params![id, Value::list(numbers)]).await
}

pub async fn list(database: &Database, id: WebhookId, page: &PageRequest) -> Result<Vec<Logged>> {
    let sql = format!(
        "SELECT {} {LOG} AND event_number < $2 ORDER BY event_number DESC LIMIT $3",
        Logged::COLUMNS
    );
    database
        .all(&sql, params![id, page.before_key(), page.limit()])
        .await
}

pub async fn logged_number(tx: &Transaction, id: WebhookId, event_id: &str) -> Result<Option<i64>> {
    // PostgreSQL takes no NUL in text.
    let values = params![id, event_id.replace('\0', " ")];
    tx.first(
        &format!("SELECT event_number {LOG} AND events.id = $2"),
        values,
    )
    .await
}

pub fn tables() -> Vec<Table> {
    let table = Table::impersonal("webhook_deliveries");
    vec![table.expiring("webhook_id, event_number", "attempted_at <= $1", KEPT_FOR)]
}
