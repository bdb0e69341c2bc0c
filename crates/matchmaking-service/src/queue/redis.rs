use redis::{RedisResult, Script};
use turnstone_domain::{PlayerId, TicketId, Timestamp};
use turnstone_storage::Redis;

use super::{NEIGHBOURS, POOL_LIFETIME};
use crate::{
    pool::Pool,
    ticket::{Entry, TicketKind},
    window,
};

/// Exists for as long as Redis has kept its data.
const FILLED_KEY: &str = "turnstone:queue:filled";

pub struct RedisQueue {
    redis: Redis,
    offer: Script,
}

fn key(pool: Pool) -> String {
    format!("turnstone:queue:{{{pool}}}")
}

/// The time is padded, so that members of one rating sort by age.
fn member(entry: Entry) -> String {
    format!(
        "{:015}:{}:{}:{}",
        entry.created_at.0,
        entry.id,
        entry.ticket_kind.letter(),
        entry.player
    )
}

/// Reads the script's reply: a rating, and then a member.
fn parse_entry(text: &str) -> Option<Entry> {
    let mut parts = text.split(':');
    Some(Entry {
        rating: parts.next()?.parse().ok()?,
        created_at: Timestamp(parts.next()?.parse().ok()?),
        id: TicketId::parse(parts.next()?)?,
        ticket_kind: TicketKind::parse(parts.next()?)?,
        player: PlayerId::parse(parts.next()?)?,
    })
}

impl RedisQueue {
    pub fn new(redis: Redis) -> Self {
        Self {
            redis,
            offer: Script::new(include_str!("offer.lua")),
        }
    }

    pub async fn offer(
        &self,
        pool: Pool,
        entry: Entry,
        avoided: &[PlayerId],
        now: Timestamp,
    ) -> RedisResult<Option<Entry>> {
        let mut offer = self.offer.key(key(pool));
        offer
            .arg((
                member(entry),
                entry.rating,
                now.0,
                window::time_to_open(pool.speed()).as_millis(),
            ))
            .arg((
                window::FIRST_WIDTH,
                window::GROWTH,
                NEIGHBOURS,
                POOL_LIFETIME.as_secs(),
            ))
            .arg(avoided.iter().map(ToString::to_string).collect::<Vec<_>>());
        let partner: Option<String> = self
            .redis
            .run(|mut connection| async move { offer.invoke_async(&mut connection).await })
            .await?;
        Ok(partner.as_deref().and_then(parse_entry))
    }

    pub async fn remove(&self, pool: Pool, entry: Entry) -> RedisResult<()> {
        self.redis
            .query(redis::cmd("ZREM").arg(key(pool)).arg(member(entry)))
            .await
    }

    pub async fn mark_emptied(&self) -> RedisResult<()> {
        self.redis.query(redis::cmd("DEL").arg(FILLED_KEY)).await
    }

    pub async fn was_emptied(&self) -> RedisResult<bool> {
        self.redis
            .query(redis::cmd("SETNX").arg(FILLED_KEY).arg(1))
            .await
    }
}
