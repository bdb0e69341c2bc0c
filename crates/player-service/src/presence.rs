//! Who is here. Gateways check a token in use every few seconds. Each replica notes whose it was, and
//! writes a player down at most twice a minute, in batches.

mod store;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use turnstone_background::Backlog;
use turnstone_domain::{Clock, Result, Timestamp};
use turnstone_storage::{Database, lock};

pub use store::{HERE_FOR, forget, tables};

const WRITE_EVERY: Duration = Duration::from_secs(30);
const MOST_REMEMBERED: usize = 500_000;

#[derive(Clone)]
pub struct Presence {
    pub database: Database,
    pub clock: Clock,
    /// By folded name.
    pub last_seen: Arc<Mutex<HashMap<String, LastSeen>>>,
}

#[derive(Default)]
pub struct LastSeen {
    unwritten: Option<Timestamp>,
    written_at: Timestamp,
}

impl Presence {
    pub fn note(&self, folded_name: String, now: Timestamp) {
        let mut last_seen = lock(&self.last_seen);
        if last_seen.len() < MOST_REMEMBERED {
            last_seen.entry(folded_name).or_default().unwritten = Some(now);
        }
    }

    /// Those to write now, grouped by the second in which they were last seen.
    fn take_due(&self, now: Timestamp) -> HashMap<Timestamp, Vec<String>> {
        let mut due: HashMap<_, Vec<_>> = HashMap::new();
        lock(&self.last_seen).retain(|name, last_seen| {
            if now.since(last_seen.written_at) < WRITE_EVERY {
                return true;
            }
            last_seen.written_at = now;
            let Some(seen) = last_seen.unwritten.take() else {
                return false;
            };
            let second = Timestamp(seen.0 / 1000 * 1000);
            due.entry(second).or_default().push(name.clone());
            true
        });
        due
    }

    pub async fn measure(self) -> Result<Backlog> {
        let here = store::count(&self.database, self.clock.now()).await?;
        metrics::gauge!("turnstone_players_here").set(here);
        Ok(Backlog::Cleared)
    }

    pub async fn record(self) -> Result<Backlog> {
        for (seen_at, names) in self.take_due(self.clock.now()) {
            let write = move |tx| async move { store::record(&tx, names, seen_at).await };
            self.database.transaction(&[], write).await?;
        }
        Ok(Backlog::Cleared)
    }
}
