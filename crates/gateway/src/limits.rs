//! Limits on rates, streams, connections and the memory for bodies. Each gateway counts for itself.

use std::{hash::Hash, net::IpAddr, num::NonZero, sync::Arc, time::Duration};

use governor::{DefaultDirectRateLimiter, Quota, clock::Clock};
use moka::sync::Cache;
use turnstone_api::v1::{ErrorReason, SignIn};
use turnstone_domain::{Error, KeyId, PlayerId, Refuse, Result, TokenId};
use turnstone_rpc::Principal;

use crate::{
    budget::{Budget, Share},
    turns::Turns,
};

const REMEMBERED_KEYS: u64 = 100_000;
const STREAMS_PER_PLAYER: usize = 200;
const STREAMS_PER_KEY: usize = 1000;
const STREAMS_PER_VISITING_ADDRESS: usize = 1000;
/// Each holds a batch of games or rows in memory.
const HEAVY_STREAMS_PER_ADDRESS: usize = 32;

/// A class of 200 takes up to six each, and then there are the visitors' streams.
const CONNECTIONS_PER_ADDRESS: usize = 2500;
const BODY_BYTES_PER_ADDRESS: usize = 8 << 20;
const BYTES_OF_LARGE_BODIES: usize = 64 << 20;
/// What a request costs before its body. A body within this, such as a move, is not large.
const SMALL_REQUEST: usize = 4 << 10;

pub struct Limits {
    by_address: RateLimit<IpAddr>,
    by_token: RateLimit<TokenId>,
    by_key: RateLimit<KeyId>,
    logins: RateLimit<IpAddr>,
    registrations: RateLimit<IpAddr>,
    open_streams: Budget<Owner>,
    heavy_streams: Budget<IpAddr>,
    connections: Budget<IpAddr>,
    bodies: Budget<IpAddr>,
    large_bodies: Budget<()>,
    pub turns: Turns,
}

impl Limits {
    /// The bursts let several classes behind one address register and log in within a minute.
    pub fn new() -> Self {
        Self {
            by_address: RateLimit::new("2,000 calls a second from one address", 2000 * 60, 10_000),
            by_token: RateLimit::new("200 calls a second with one token", 200 * 60, 2000),
            by_key: RateLimit::new("1,000 calls a second with one service key", 1000 * 60, 5000),
            logins: RateLimit::new("60 logins a minute from one address", 60, 300),
            registrations: RateLimit::new("6 registrations a minute from one address", 6, 150),
            open_streams: Budget::default(),
            heavy_streams: Budget::default(),
            turns: Turns::new(),
            connections: Budget::default(),
            bodies: Budget::default(),
            large_bodies: Budget::default(),
        }
    }

    pub fn admit_address(&self, address: IpAddr, sign_in: SignIn) -> Result<()> {
        self.by_address.admit(address)?;
        match sign_in {
            SignIn::Unspecified => Ok(()),
            SignIn::Login => self.logins.admit(address),
            SignIn::Register => self.registrations.admit(address),
        }
    }

    pub fn admit_principal(&self, principal: Principal) -> Result<()> {
        match principal {
            Principal::Player(caller) => self.by_token.admit(caller.token),
            Principal::Key(key) => self.by_key.admit(key.id),
        }
    }

    pub fn open_stream(&self, caller: Option<Principal>, address: IpAddr) -> Result<StreamSlot> {
        let (owner, most) = match caller {
            Some(Principal::Player(caller)) => (Owner::Player(caller.player), STREAMS_PER_PLAYER),
            Some(Principal::Key(key)) => (Owner::Key(key.id), STREAMS_PER_KEY),
            None => (Owner::Visitor(address), STREAMS_PER_VISITING_ADDRESS),
        };
        let mut slot = self.open_streams.share(owner);
        if !slot.grow(1, most) {
            let sentence = format!("You have {most} open streams. Close one first.");
            return ErrorReason::TooManyStreams.refuse(sentence);
        }
        Ok(slot)
    }

    pub fn open_heavy_stream(&self, address: IpAddr) -> Result<Share<IpAddr>> {
        let mut slot = self.heavy_streams.share(address);
        if !slot.grow(1, HEAVY_STREAMS_PER_ADDRESS) {
            let sentence = format!(
                "Your address has {HEAVY_STREAMS_PER_ADDRESS} exports or reviews under way. Let one finish first."
            );
            return ErrorReason::TooManyStreams.refuse(sentence);
        }
        Ok(slot)
    }

    pub fn open_connection(&self, address: IpAddr) -> Option<Share<IpAddr>> {
        let mut slot = self.connections.share(address);
        slot.grow(1, CONNECTIONS_PER_ADDRESS).then_some(slot)
    }

    pub fn room_for_body(&self, address: IpAddr) -> Result<BodyRoom> {
        let mut room = BodyRoom {
            own: self.bodies.share(address),
            large: self.large_bodies.share(()),
            length: 0,
        };
        room.take_own(SMALL_REQUEST).map(|()| room)
    }
}

/// The memory for one request's body, until it is dropped.
pub struct BodyRoom {
    own: Share<IpAddr>,
    large: Share<()>,
    length: usize,
}

impl BodyRoom {
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        self.length += bytes;
        if self.length <= SMALL_REQUEST {
            return Ok(());
        }
        self.take_own(bytes)?;
        self.large
            .grow(bytes, BYTES_OF_LARGE_BODIES)
            .then_some(())
            .ok_or_else(Error::overloaded)
    }

    fn take_own(&mut self, bytes: usize) -> Result<()> {
        let limit = "8 MiB of requests under way from one address";
        let fits = self.own.grow(bytes, BODY_BYTES_PER_ADDRESS);
        fits.then_some(())
            .ok_or_else(|| Error::rate_limited(limit, Duration::from_secs(1)))
    }
}

struct RateLimit<K> {
    name: &'static str,
    quota: Quota,
    /// Unlike governor's own keyed store, this has a bound.
    buckets: Cache<K, Arc<DefaultDirectRateLimiter>>,
}

impl<K: Hash + Eq + Send + Sync + 'static> RateLimit<K> {
    fn new(name: &'static str, per_minute: u32, burst: u32) -> Self {
        let at_least_one = |count| NonZero::new(count).unwrap_or(NonZero::<u32>::MIN);
        let quota = Quota::per_minute(at_least_one(per_minute)).allow_burst(at_least_one(burst));
        // A bucket that has been idle this long is full again, so forgetting it changes nothing.
        let refill = quota.burst_size_replenished_in() + Duration::from_secs(1);
        Self {
            name,
            quota,
            buckets: Cache::builder()
                .max_capacity(REMEMBERED_KEYS)
                .time_to_idle(refill)
                .build(),
        }
    }

    fn admit(&self, key: K) -> Result<()> {
        let bucket = self.buckets.get_with(key, || {
            Arc::new(DefaultDirectRateLimiter::direct(self.quota))
        });
        bucket.check().map_err(|until| {
            Error::rate_limited(self.name, until.wait_time_from(bucket.clock().now()))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Player(PlayerId),
    Key(KeyId),
    Visitor(IpAddr),
}

/// Counts as one open stream until it is dropped.
pub type StreamSlot = Share<Owner>;

#[cfg(test)]
mod tests {
    use turnstone_domain::{Id, PlayerKind};
    use turnstone_rpc::{Caller, Key};

    use super::*;

    #[test]
    fn each_key_has_a_rate_of_its_own() {
        let limits = Limits::new();
        let key = || {
            Principal::Key(Key {
                id: Id::generate(),
                integration: Id::NEWEST,
            })
        };
        let player = Principal::Player(Caller::without_token(Id::NEWEST, PlayerKind::Human));
        for (principal, burst, limit) in [
            (key(), 5000, "service key"),
            (key(), 5000, "service key"),
            (player, 2000, "token"),
        ] {
            let mut calls =
                (0..100_000).map(|admitted| (admitted, limits.admit_principal(principal)));
            let (admitted, refusal) = calls.find(|(_, answer)| answer.is_err()).unwrap();
            assert!(admitted >= burst && refusal.unwrap_err().to_string().contains(limit));
        }
    }
}
