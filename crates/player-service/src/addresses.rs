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
use turnstone_storage::{Database, Transaction, lock};

pub use store::tables;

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

    /// Those of `others` who have called from one of the player's latest addresses, stored yet or not.
    pub async fn sharing(
        &self,
        tx: &Transaction,
        player: PlayerId,
        others: &[PlayerId],
    ) -> Result<Vec<PlayerId>> {
        // Taken first, since an address leaves here only once it is stored.
        let own = self.unwritten_of(&[player]);
        let unwritten = self.unwritten_of(others);
        let mut hashes = store::latest_hashes(tx, player).await?;
        hashes.extend(own.into_iter().map(|(_, hash)| hash));
        let mut sharing = store::seen_at_any(tx, others, &hashes).await?;
        for (caller, hash) in unwritten {
            if hashes.contains(&hash) && !sharing.contains(&caller) {
                sharing.push(caller);
            }
        }
        Ok(sharing)
    }

    fn unwritten_of(&self, players: &[PlayerId]) -> Vec<(PlayerId, String)> {
        let unwritten = lock(&self.unwritten);
        let of = |&player| {
            let from_first = unwritten.range((player, String::new())..);
            from_first.take_while(move |(caller, _)| *caller == player)
        };
        players.iter().flat_map(of).cloned().collect()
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

#[cfg(test)]
mod tests {
    use turnstone_storage::params;
    use turnstone_test_stores::{BackEnd, TestDatabase, on_both_back_ends};

    use super::*;

    on_both_back_ends!(an_address_is_shared_from_the_first_call_on);

    async fn an_address_is_shared_from_the_first_call_on(back_end: BackEnd) {
        let database = TestDatabase::new(back_end, crate::SCHEMA).await;
        let addresses = Addresses::open(&database, &Clock::default()).await.unwrap();
        let [ada, bob, stranger] = std::array::from_fn(|_| PlayerId::generate());
        let sql = "INSERT INTO players (id, name, folded_name, kind, password_hash, created_at)
                   VALUES ($1, $1, $1, 'human', '', 0)";
        let rows = [ada, bob, stranger].map(|id| params![id]);
        let insert = move |tx: Transaction| async move { tx.run_each(sql, rows.into()).await };
        database.transaction(&[], insert).await.unwrap();
        let check = async || {
            for (player, other) in [(ada, bob), (bob, ada)] {
                let addresses = addresses.clone();
                let others = [stranger, other];
                let ask = move |tx| async move { addresses.sharing(&tx, player, &others).await };
                assert_eq!(database.transaction(&[], ask).await.unwrap(), [other]);
            }
        };

        let [home, elsewhere] = [1, 2].map(|last| IpAddr::from([192, 0, 2, last]));
        addresses.note(ada, home);
        addresses.clone().record().await.unwrap();
        addresses.note(bob, home);
        addresses.note(stranger, elsewhere);
        check().await;
        addresses.clone().record().await.unwrap();
        check().await;
    }
}
