//! Timed work. Every replica does all of it, on the rows that it is first to claim.

use std::{collections::HashMap, time::Duration};

use futures_util::{StreamExt, stream};
use turnstone_background::Backlog;
use turnstone_domain::Result;
use turnstone_peers::Way;
use turnstone_storage::DueRows;

use crate::{Matchmaker, challenges, pool::Pool, store, ticket::Ticket};

const BATCH: i64 = 256;
const OFFERS_AT_ONCE: usize = 64;
/// How often a live and a slow ticket are offered again, with their wider windows.
const RETRY_EVERY: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(15)];
const HISTORY_KEPT: Duration = Duration::from_hours(30 * 24);

impl Matchmaker {
    pub fn start_sweeps(&self) {
        let tasks = &self.context.tasks;
        tasks.sweep(
            "pair waiting tickets",
            Duration::from_millis(250),
            self,
            Self::retry_due,
        );
        tasks.sweep(
            "expire tickets",
            Duration::from_millis(500),
            self,
            Self::expire,
        );
        tasks.sweep(
            "delete old tickets and challenges",
            Duration::from_secs(60),
            self,
            Self::delete_old,
        );
        tasks.sweep(
            "expire challenges",
            Duration::from_millis(500),
            self,
            Self::expire_challenges,
        );
        tasks.sweep(
            "measure the queue",
            Duration::from_secs(5),
            self,
            Self::measure,
        );
    }

    async fn retry_due(self) -> Result<Backlog> {
        let database = &self.context.database;
        let now = self.context.clock.now();
        // This also fails while Redis is down, which leaves the due tickets due.
        if self.queue.was_emptied().await? {
            while store::try_by(database, now, BATCH).await? > 0 {}
        }
        let due = store::claim_due(database, now, RETRY_EVERY, BATCH).await?;
        let backlog = Backlog::after(due.len(), BATCH);
        let offers = stream::iter(due).map(|ticket| self.retry(ticket));
        let results: Vec<_> = offers.buffer_unordered(OFFERS_AT_ONCE).collect().await;
        results
            .into_iter()
            .collect::<Result<()>>()
            .map(|()| backlog)
    }

    async fn retry(&self, ticket: Ticket) -> Result<()> {
        let context = &self.context;
        let now = self.context.clock.now();
        if let Some(time) = ticket.held_until {
            let is_free = time <= now
                && context
                    .standing
                    .of(Way::Matchmaking, ticket.entry.player, None)
                    .await?
                    .restriction
                    .is_none()
                && store::release(&context.database, ticket.entry.id, now).await?;
            if !is_free {
                return Ok(());
            }
        }
        self.find_partner(ticket.pool, ticket.entry).await
    }

    async fn expire(self) -> Result<Backlog> {
        let expired =
            store::expire(&self.context.database, self.context.clock.now(), BATCH).await?;
        for ticket in &expired {
            self.watchers.ticket_announcement(ticket.entry.id)();
        }
        self.drop_from_queue(&expired).await;
        Ok(Backlog::after(expired.len(), BATCH))
    }

    async fn delete_old(self) -> Result<Backlog> {
        let before = self.context.clock.now() - HISTORY_KEPT;
        let mut most = 0;
        for (table, condition) in [
            ("tickets", "closed_at < $1"),
            ("challenges", "closed_at > 0 AND closed_at < $1"),
            ("aborts", "ended_at < $1"),
        ] {
            let old = DueRows::new(table, condition, before, BATCH);
            most = most.max(old.delete(&self.context.database).await?);
        }
        Ok(Backlog::after(most, BATCH))
    }

    async fn expire_challenges(self) -> Result<Backlog> {
        let expired =
            challenges::store::expire(&self.context.database, self.context.clock.now(), BATCH)
                .await?;
        expired
            .iter()
            .for_each(|challenge| self.watchers.challenge_announcement(challenge)());
        Ok(Backlog::after(expired.len(), BATCH))
    }

    async fn measure(self) -> Result<Backlog> {
        let labels = Pool::presets()
            .map(Pool::metric_label)
            .chain(["custom:live".into(), "custom:slow".into()]);
        let mut totals: HashMap<String, (i64, Duration)> =
            labels.map(|label| (label, Default::default())).collect();
        for (pool, depth, oldest) in store::pool_depths(&self.context.database).await? {
            let total = totals.entry(pool.metric_label()).or_default();
            *total = (
                total.0 + depth,
                total.1.max(self.context.clock.now().since(oldest)),
            );
        }
        for (pool, (depth, longest_wait)) in totals {
            metrics::gauge!("turnstone_queue_depth", "pool" => pool.clone()).set(depth as f64);
            metrics::gauge!("turnstone_queue_longest_wait_seconds", "pool" => pool)
                .set(longest_wait);
        }
        // How far the replicas have fallen behind. Unlike the wait, more replicas bring this down.
        let oldest_try = store::earliest_next_try(&self.context.database).await?;
        let lag = oldest_try.map_or(Duration::ZERO, |due| self.context.clock.now().since(due));
        metrics::gauge!("turnstone_queue_lag_seconds").set(lag);
        Ok(Backlog::Cleared)
    }
}
