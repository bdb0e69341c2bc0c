//! Counts of waiting tickets.

use std::collections::{HashMap, hash_map};

use turnstone_domain::{PlayerId, Result, TimeControl, Timestamp};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, params, row};

use crate::{pool::Pool, ticket::TicketKind};

const IN_POOL: &str = "FROM tickets WHERE variant = $1 AND time_control = $2 AND rated = $3 AND status = 'waiting' AND variant <> ''";
const MOST_COUNTED: i64 = 1000;

row! {
    pub struct PoolDepth {
        variant: Variant,
        time_control: TimeControl,
        rated: bool,
        pub count: i32 = "COUNT(*)",
        pub oldest: Timestamp = "MIN(created_at)",
    }
}

impl PoolDepth {
    pub fn pool(&self) -> Pool {
        Pool {
            variant: self.variant,
            time_control: self.time_control,
            rated: self.rated,
        }
    }
}

/// How many wait in a pool who are not held, suit `ticket_kind`, and are not among `avoided`.
pub async fn count_opponents(
    database: &Database,
    pool: Pool,
    ticket_kind: TicketKind,
    avoided: &[PlayerId],
) -> Result<i32> {
    let sql = format!(
        "SELECT COUNT(*) FROM (SELECT player_id, company, held_until {IN_POOL} LIMIT $4) AS limited
         WHERE held_until IS NULL AND company <> $5 AND NOT (player_id = ANY($6))"
    );
    let unsuited = TicketKind::ALL
        .into_iter()
        .find(|&other| !ticket_kind.suits(other));
    let values = params![
        pool.variant,
        pool.time_control,
        pool.rated,
        MOST_COUNTED,
        unsuited.map_or("", TicketKind::letter),
        avoided
    ];
    Ok(database.all(&sql, values).await?.pop().unwrap_or(0))
}

/// In the order of `pools`.
pub async fn count_waiting(database: Database, pools: Vec<Pool>) -> Result<Vec<i32>> {
    let sql = format!("SELECT COUNT(*) FROM (SELECT rated {IN_POOL} LIMIT $4) AS limited");
    let mut counts = HashMap::new();
    for &pool in &pools {
        if let hash_map::Entry::Vacant(count) = counts.entry(pool) {
            let values = params![pool.variant, pool.time_control, pool.rated, MOST_COUNTED];
            count.insert(database.value(&sql, values).await?);
        }
    }
    Ok(pools.iter().map(|pool| counts[pool]).collect())
}

/// The pools of the longest waiting humans who are open to bots, and how many of those each holds.
pub async fn open_to_bots(database: &Database, waiting_since: Timestamp) -> Result<Vec<PoolDepth>> {
    let sql = format!(
        "SELECT {} FROM
             (SELECT variant, time_control, rated, created_at FROM tickets
              WHERE status = 'waiting' AND company = 'o' AND created_at <> 0 AND created_at <= $1
              ORDER BY created_at LIMIT 20) AS limited
         GROUP BY variant, time_control, rated",
        PoolDepth::COLUMNS
    );
    database.all(&sql, params![waiting_since]).await
}

/// Of each pool in use.
pub async fn depths(database: &Database) -> Result<Vec<PoolDepth>> {
    let sql = format!(
        "SELECT {} FROM tickets WHERE variant > '' AND status = 'waiting' AND variant <> ''
         GROUP BY variant, time_control, rated LIMIT 10000",
        PoolDepth::COLUMNS
    );
    database.all(&sql, params![]).await
}
