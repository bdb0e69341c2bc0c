//! Rate limits and stream limits. Each gateway counts for itself.

use std::{
    collections::{HashMap, hash_map::Entry},
    hash::Hash,
    net::IpAddr,
    num::NonZero,
    sync::{Arc, Mutex},
    time::Duration,
};

use governor::{DefaultDirectRateLimiter, Quota, clock::Clock};
use moka::sync::Cache;
use turnstone_api::v1::{ErrorReason, SignIn};
use turnstone_domain::{Error, PlayerId, Refuse, Result, TokenId};
use turnstone_rpc::Caller;
use turnstone_storage::lock;

const REMEMBERED_KEYS: u64 = 100_000;
const STREAMS_PER_PLAYER: usize = 200;
const STREAMS_PER_VISITING_ADDRESS: usize = 1000;

pub struct Limits {
    by_address: RateLimit<IpAddr>,
    by_token: RateLimit<TokenId>,
    logins: RateLimit<IpAddr>,
    registrations: RateLimit<IpAddr>,
    open_streams: OpenStreams,
}

impl Limits {
    /// The bursts let several classes behind one address register and log in within a minute.
    pub fn new() -> Self {
        Self {
            by_address: RateLimit::new("2,000 calls a second from one address", 2000 * 60, 10_000),
            by_token: RateLimit::new("200 calls a second with one token", 200 * 60, 2000),
            logins: RateLimit::new("60 logins a minute from one address", 60, 300),
            registrations: RateLimit::new("6 registrations a minute from one address", 6, 150),
            open_streams: Arc::default(),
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

    pub fn admit_token(&self, token: TokenId) -> Result<()> {
        self.by_token.admit(token)
    }

    pub fn open_stream(&self, caller: Option<Caller>, address: IpAddr) -> Result<StreamSlot> {
        let (owner, most) = match caller {
            Some(caller) => (Owner::Player(caller.player), STREAMS_PER_PLAYER),
            None => (Owner::Visitor(address), STREAMS_PER_VISITING_ADDRESS),
        };
        let mut open_streams = lock(&self.open_streams);
        let count = open_streams.entry(owner).or_default();
        if *count >= most {
            let sentence = format!("You have {most} open streams. Close one first.");
            return ErrorReason::TooManyStreams.refuse(sentence);
        }
        *count += 1;
        Ok(StreamSlot {
            owner,
            open_streams: self.open_streams.clone(),
        })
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
enum Owner {
    Player(PlayerId),
    Visitor(IpAddr),
}

type OpenStreams = Arc<Mutex<HashMap<Owner, usize>>>;

/// Counts as one open stream until it is dropped.
pub struct StreamSlot {
    owner: Owner,
    open_streams: OpenStreams,
}

impl Drop for StreamSlot {
    fn drop(&mut self) {
        if let Entry::Occupied(mut count) = lock(&self.open_streams).entry(self.owner) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}
