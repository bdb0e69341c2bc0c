//! Where players call from. An address is stored only as a hash, under a key of the site's own.

mod store;

use std::{
    collections::BTreeSet,
    net::IpAddr,
    sync::{Arc, Mutex},
    time::Duration,
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use hmac::{Hmac, KeyInit, Mac};
use moka::sync::Cache;
use sha2::Sha256;
use turnstone_background::Backlog;
use turnstone_domain::{Clock, Error, PlayerId, Result};
use turnstone_storage::{Database, lock};

pub use store::{sharing, tables};

const WRITTEN_EVERY: Duration = Duration::from_hours(24);
const MOST_REMEMBERED: u64 = 100_000;
const MOST_UNWRITTEN: usize = 5000;

#[derive(Clone)]
pub struct Addresses {
    database: Database,
    clock: Clock,
    keyed: Hmac<Sha256>,
    noted: Cache<(PlayerId, IpAddr), ()>,
    /// In order, so that two replicas cannot deadlock.
    unwritten: Arc<Mutex<BTreeSet<(PlayerId, String)>>>,
}

impl Addresses {
    pub async fn open(database: &Database, clock: &Clock) -> Result<Self> {
        let key = crate::secrets::secret(database, "addresses", rand::random::<[u8; 32]>().into())
            .await?;
        Ok(Self {
            database: database.clone(),
            clock: clock.clone(),
            keyed: Hmac::new_from_slice(&key).map_err(Error::fault)?,
            noted: Cache::builder()
                .max_capacity(MOST_REMEMBERED)
                .time_to_live(WRITTEN_EVERY)
                .build(),
            unwritten: Arc::default(),
        })
    }

    pub fn hash(&self, address: IpAddr) -> String {
        let hash = self
            .keyed
            .clone()
            .chain_update(address.to_string())
            .finalize()
            .into_bytes();
        BASE64_URL_SAFE_NO_PAD.encode(&hash[..16])
    }

    /// It waits for no database, since a move may be waiting for it.
    pub fn note(&self, player: PlayerId, address: IpAddr) {
        if self.noted.contains_key(&(player, address)) {
            return;
        }
        let mut unwritten = lock(&self.unwritten);
        if unwritten.len() < MOST_UNWRITTEN {
            unwritten.insert((player, self.hash(address)));
            self.noted.insert((player, address), ());
        }
    }

    pub async fn record(self) -> Result<Backlog> {
        let due = lock(&self.unwritten).clone();
        if !due.is_empty() {
            let rows = due.clone();
            let now = self.clock.now();
            let write = move |tx| async move { store::record(&tx, rows, now).await };
            self.database.transaction(&[], write).await?;
            lock(&self.unwritten).retain(|each| !due.contains(each));
        }
        Ok(Backlog::Cleared)
    }
}
