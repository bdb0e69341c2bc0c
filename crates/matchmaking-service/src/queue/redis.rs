use redis::{RedisResult, Script};
use turnstone_domain::{PlayerId, TicketId, TimeControl, Timestamp};
use turnstone_rules_core::Variant;
use turnstone_storage::Redis;

use super::{NEIGHBOURS, POOL_LIFETIME};
use crate::{
    pool::Pool,
    ticket::{Entry, Ticket, TicketKind},
    window::Window,
};

pub struct RedisQueue {
    redis: Redis,
    offer: Script,
    /// Ends each key.
    name: String,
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
    pub fn new(redis: Redis, name: String) -> Self {
        Self {
            redis,
            name,
            offer: Script::new(include_str!("offer.lua")),
        }
    }

    /// Runs every command once, in a queue that no site uses.
    pub async fn check(redis: Redis) -> RedisResult<()> {
        let queue = Self::new(redis, "check".into());
        let pool = Pool {
            variant: Variant::HasamiClassic,
            time_control: TimeControl::DEFAULT,
            rated: false,
        };
        let now = Timestamp(0);
        let ticket = Ticket::new(PlayerId::from_bits(0), TicketKind::Human, pool, 0, now);
        queue.offer(pool, ticket.entry, &[], now, true).await?;
        queue.remove(pool, ticket.entry).await?;
        queue.was_emptied().await.map(drop)
    }

    fn key(&self, pool: Pool) -> String {
        format!("turnstone:queue:{{{pool}}}:{}", self.name)
    }

    pub async fn offer(
        &self,
        pool: Pool,
        entry: Entry,
        avoided: &[PlayerId],
        now: Timestamp,
        stays: bool,
    ) -> RedisResult<Option<Entry>> {
        let window = Window::of(pool.speed());
        let mut offer = self.offer.key(self.key(pool));
        offer
            .arg((
                member(entry),
                entry.rating,
                now.0,
                window.time_to_open.as_millis(),
            ))
            .arg((
                window.first_width,
                window.growth,
                NEIGHBOURS,
                POOL_LIFETIME.as_secs(),
                stays,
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
            .query(redis::cmd("ZREM").arg(self.key(pool)).arg(member(entry)))
            .await
    }

    pub async fn was_emptied(&self) -> RedisResult<bool> {
        // It exists for as long as Redis has kept its data.
        let marker = format!("turnstone:queue:filled:{}", self.name);
        self.redis
            .query(redis::cmd("SETNX").arg(marker).arg(1))
            .await
    }
}
