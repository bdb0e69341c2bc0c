//! Counts of waiting tickets.

use std::collections::{HashMap, HashSet};

use turnstone_domain::{PlayerId, Result, TimeControl, Timestamp};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, params, row};

use crate::{pool::Pool, ticket::TicketKind};

const IN_POOL: &str = "FROM tickets WHERE variant = $1 AND time_control = $2 AND rated = $3 AND status = 'waiting' AND variant <> ''";
const MOST_COUNTED: i64 = 1000;
/// In a fuller pool, those whom a ticket cannot meet do not explain its wait.
const MOST_LISTED: i64 = 20;

#[derive(Clone)]
pub enum Waiting {
    Few(Vec<Holder>),
    Many(i32),
}

row! {
    #[derive(Clone, Copy)]
    pub struct Holder {
        pub player_id: PlayerId,
        pub company: TicketKind,
        pub held_until: Option<Timestamp>,
    }
}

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

/// Who waits in each pool, in the order of `pools`.
pub async fn waiting(database: Database, pools: Vec<Pool>) -> Result<Vec<Waiting>> {
    let distinct: Vec<_> = pools
        .iter()
        .copied()
        .collect::<HashSet<_>>()
        .into_iter()
        .collect();
    let values = |limit: i64| {
        move |(number, pool): (i64, &Pool)| {
            params![pool.variant, pool.time_control, pool.rated, limit, number]
        }
    };
    let sql = format!(
        "SELECT CAST($5 AS BIGINT), {} {IN_POOL} LIMIT $4",
        Holder::COLUMNS
    );
    let firsts = (0..).zip(&distinct).map(values(MOST_LISTED + 1));
    let holders: Vec<(i64, Holder)> = database.each(&sql, firsts.collect()).await?;
    let holders_in = |number: i64| {
        holders
            .iter()
            .filter(move |each| each.0 == number)
            .map(|each| each.1)
    };

    let sql = format!(
        "SELECT CAST($5 AS BIGINT), COUNT(*) FROM (SELECT rated {IN_POOL} LIMIT $4) AS limited"
    );
    let full = (0..)
        .zip(&distinct)
        .filter(|&(number, _)| holders_in(number).count() as i64 > MOST_LISTED);
    let counts: Vec<(i64, i32)> = database
        .each(&sql, full.map(values(MOST_COUNTED)).collect())
        .await?;

    let found = (0..).zip(&distinct).map(|(number, pool)| {
        match counts.iter().find(|each| each.0 == number) {
            Some(&(_, count)) => (pool, Waiting::Many(count)),
            None => (pool, Waiting::Few(holders_in(number).collect())),
        }
    });
    let found: HashMap<_, _> = found.collect();
    Ok(pools.iter().map(|pool| found[pool].clone()).collect())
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
