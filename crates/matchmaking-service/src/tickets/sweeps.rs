//! Timed work. Every replica does all of it, on the rows that it is first to claim.

use std::{collections::HashMap, time::Duration};

use turnstone_background::{Backlog, Tasks};
use turnstone_domain::Result;

use super::{SWEEP_BATCH, Tickets, store};
use crate::pool::Pool;

impl Tickets {
    pub(super) fn start_sweeps(&self, tasks: &Tasks) {
        let ms = Duration::from_millis;
        tasks.sweep("expire tickets", ms(500), self, Self::expire);
        tasks.sweep("measure the queue", ms(5000), self, Self::measure);
    }

    async fn expire(self) -> Result<Backlog> {
        let expired = store::due::expire(&self.database, self.clock.now(), SWEEP_BATCH).await?;
        for ticket in &expired {
            self.announcement(ticket.entry.id)();
        }
        self.drop_from_queue(&expired).await;
        Ok(Backlog::after(expired.len(), SWEEP_BATCH))
    }

    async fn measure(self) -> Result<Backlog> {
        let labels = Pool::presets()
            .map(Pool::metric_label)
            .chain(["custom:live".into(), "custom:slow".into()]);
        let mut totals: HashMap<String, (i64, Duration)> =
            labels.map(|label| (label, Default::default())).collect();
        for waiting in store::pools::depths(&self.database).await? {
            let (depth, longest_wait) = totals.entry(waiting.pool().metric_label()).or_default();
            *depth += i64::from(waiting.count);
            *longest_wait = self.clock.now().since(waiting.oldest).max(*longest_wait);
        }
        for (pool, (depth, longest_wait)) in totals {
            metrics::gauge!("turnstone_queue_depth", "pool" => pool.clone()).set(depth as f64);
            metrics::gauge!("turnstone_queue_longest_wait_seconds", "pool" => pool)
                .set(longest_wait);
        }
        // How far the replicas have fallen behind. Unlike the wait, more replicas bring this down.
        let oldest_try = store::due::earliest_next_try(&self.database).await?;
        let lag = oldest_try.map_or(Duration::ZERO, |due| self.clock.now().since(due));
        metrics::gauge!("turnstone_queue_lag_seconds").set(lag);
        Ok(Backlog::Cleared)
    }
}
