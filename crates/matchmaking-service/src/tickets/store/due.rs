//! The tickets that the sweeps work on.

use std::time::Duration;

use turnstone_domain::{Result, Timestamp};
use turnstone_storage::{Database, DueRows, Read, params};

use super::COLUMNS;
use crate::ticket::Ticket;

pub async fn earliest_next_try(database: &Database) -> Result<Option<Timestamp>> {
    let sql = "SELECT MIN(next_try_at) FROM tickets WHERE status = 'waiting' AND next_try_at <> 0";
    database.value(sql, params![]).await
}

/// Takes the tickets whose next try is due, and schedules the one after.
pub async fn claim(
    database: &Database,
    now: Timestamp,
    [live, slow]: [Duration; 2],
    limit: i64,
) -> Result<Vec<Ticket>> {
    let change = format!(
        "next_try_at = CAST($1 AS BIGINT) + CASE speed WHEN 'live' THEN {} ELSE {} END",
        live.as_millis(),
        slow.as_millis()
    );
    let condition =
        "status = 'waiting' AND next_try_at <> 0 AND next_try_at <= $1 ORDER BY next_try_at";
    let due = DueRows::new("tickets", condition, now, limit);
    due.update(database, &change, COLUMNS).await
}

/// Brings forward the next try of tickets for which it lies after `time`, and counts them.
pub async fn try_by(database: &Database, time: Timestamp, limit: i64) -> Result<usize> {
    let condition = "status = 'waiting' AND next_try_at <> 0 AND next_try_at > $1";
    let later = DueRows::new("tickets", condition, time, limit);
    later.set(database, "next_try_at = $1").await
}

pub async fn expire(database: &Database, now: Timestamp, limit: i64) -> Result<Vec<Ticket>> {
    let condition = "status = 'waiting' AND expires_at <> 0 AND expires_at <= $1";
    let due = DueRows::new("tickets", condition, now, limit);
    let change = "status = 'expired', closed_at = $1";
    due.update(database, change, COLUMNS).await
}
