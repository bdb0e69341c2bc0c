//! Finds a ticket's nearest fitting partner. The queue may lose or keep entries wrongly: every pair
//! is checked in SQL, and every waiting ticket is offered again from time to time.

mod memory;
mod redis;
pub mod store;
#[cfg(test)]
mod tests;

use std::time::Duration;

use turnstone_domain::{Error, PlayerId, Result, Timestamp};
use turnstone_storage::{Database, Redis, refuse_misconfigured_redis};

use crate::{pool::Pool, ticket::Entry};
pub use memory::MemoryQueue;
#[cfg(test)]
pub use memory::take_nearest;

/// How many neighbours in rating an offer looks at, each way. It exceeds a player's own tickets.
const NEIGHBOURS: usize = 64;
/// A pool that nobody has offered to for this long holds only leftovers, and is dropped.
const POOL_LIFETIME: Duration = Duration::from_mins(10);

pub enum Queue {
    Memory(MemoryQueue),
    Redis(Box<redis::RedisQueue>),
}

impl Queue {
    /// Fails if Redis refuses what the queue needs.
    pub async fn open(database: &Database, redis: Option<Redis>) -> Result<Self> {
        if let Some(redis) = &redis {
            refuse_misconfigured_redis(redis::RedisQueue::check(redis.clone()).await)?;
        }
        Ok(Self::new(redis, store::name(database).await?))
    }

    fn new(redis: Option<Redis>, name: String) -> Self {
        match redis {
            Some(redis) => Self::Redis(Box::new(redis::RedisQueue::new(redis, name))),
            None => Self::Memory(MemoryQueue::default()),
        }
    }

    /// In one step: takes out and returns the best partner, taking `entry` out too, or else makes
    /// sure that `entry` is in.
    pub async fn offer(
        &self,
        pool: Pool,
        entry: Entry,
        avoided: &[PlayerId],
        now: Timestamp,
    ) -> Result<Option<Entry>> {
        match self {
            Self::Memory(memory) => Ok(memory.offer(pool, entry, avoided, now)),
            Self::Redis(redis) => redis
                .offer(pool, entry, avoided, now, true)
                .await
                .map_err(Error::unavailable),
        }
    }

    /// As [`Queue::offer`], for a ticket that is not stored yet, and so must stay out.
    pub async fn take(&self, pool: Pool, entry: Entry, now: Timestamp) -> Result<Option<Entry>> {
        match self {
            Self::Memory(memory) => Ok(memory.take(pool, entry, now)),
            Self::Redis(redis) => redis
                .offer(pool, entry, &[], now, false)
                .await
                .map_err(Error::unavailable),
        }
    }

    /// Does its best. An entry that stays is turned down in SQL, and then dropped.
    pub async fn remove(&self, pool: Pool, entry: Entry) {
        match self {
            Self::Memory(memory) => memory.remove(pool, entry),
            Self::Redis(redis) => drop(redis.remove(pool, entry).await),
        }
    }

    /// True for one caller after the queue has started empty, so that it can be refilled.
    pub async fn was_emptied(&self) -> Result<bool> {
        match self {
            Self::Memory(memory) => Ok(memory.was_emptied()),
            Self::Redis(redis) => redis.was_emptied().await.map_err(Error::unavailable),
        }
    }
}
