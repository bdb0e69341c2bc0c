//! Who is here. Gateways check a token in use every few seconds. Each replica notes whose it was, and
//! writes a player down at most twice a minute, in batches.

use std::{collections::HashMap, sync::Mutex, time::Duration};

use turnstone_api::v1;
use turnstone_background::Backlog;
use turnstone_domain::{Result, Timestamp};
use turnstone_rpc::{Page, PageRequest};
use turnstone_storage::{Read, Transaction, Value, lock, params};

use crate::{Players, profiles};

pub const HERE_FOR: Duration = Duration::from_mins(5);
const WRITE_EVERY: Duration = Duration::from_secs(30);
const MOST_REMEMBERED: usize = 500_000;
const MOST_COUNTED: i64 = 10_000;

/// By folded name.
#[derive(Default)]
pub struct Presence(Mutex<HashMap<String, LastSeen>>);

#[derive(Default)]
struct LastSeen {
    unwritten: Option<Timestamp>,
    written_at: Timestamp,
}

impl Presence {
    pub fn note(&self, folded_name: String, now: Timestamp) {
        let mut sightings = lock(&self.0);
        if sightings.len() < MOST_REMEMBERED {
            sightings.entry(folded_name).or_default().unwritten = Some(now);
        }
    }

    /// Those to write now, grouped by the second in which they were last seen.
    fn take_due(&self, now: Timestamp) -> HashMap<Timestamp, Vec<String>> {
        let mut due: HashMap<_, Vec<_>> = HashMap::new();
        lock(&self.0).retain(|name, sighting| {
            if now.since(sighting.written_at) < WRITE_EVERY {
                return true;
            }
            sighting.written_at = now;
            let seen = sighting.unwritten.take();
            seen.inspect(|seen| {
                due.entry(Timestamp(seen.0 / 1000 * 1000))
                    .or_default()
                    .push(name.clone())
            })
            .is_some()
        });
        due
    }
}

impl Players {
    pub async fn record_presence(self) -> Result<Backlog> {
        for (seen_at, names) in self.presence.take_due(self.context.clock.now()) {
            let write = move |tx: Transaction| async move {
                // In the order of the names, so that two replicas cannot deadlock.
                let sql = "INSERT INTO player_presence AS old (id, seen_at)
                           SELECT folded_name, $2 FROM players WHERE folded_name = ANY($1) ORDER BY folded_name
                           ON CONFLICT (id) DO UPDATE SET seen_at = $2 WHERE old.seen_at < $2";
                tx.execute(sql, params![Value::list(names), seen_at]).await
            };
            self.context.database.transaction(&[], write).await?;
        }
        Ok(Backlog::Cleared)
    }

    /// A page, and how many are here in all.
    pub async fn players_here(&self, page: PageRequest) -> Result<(Page<v1::Profile>, i32)> {
        const HERE: &str = "presence.id > $1 AND seen_at + 0 > $2 AND hides_presence = 0";
        let since = self.context.clock.now() - HERE_FOR;
        let found = self
            .profiles(
                &format!("WHERE {HERE} ORDER BY presence.id LIMIT $3"),
                params![page.after_name(), since, page.limit()],
            )
            .await?;
        let count = format!(
            "SELECT COUNT(*) FROM (SELECT seen_at FROM player_presence AS presence CROSS JOIN players
                                   WHERE folded_name = presence.id AND {HERE} LIMIT $3) AS limited"
        );
        Ok((
            page.finish(found, profiles::place),
            self.context
                .database
                .value(&count, params!["", since, MOST_COUNTED])
                .await?,
        ))
    }
}
