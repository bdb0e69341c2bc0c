//! Tickets that exist: reading, cancelling and expiring them. `auto_match` makes them.

pub mod store;

use std::{cmp::Reverse, collections::HashMap, sync::Arc, time::Duration};

use futures_util::future::join_all;
use turnstone_api::v1::ErrorReason;
use turnstone_background::{Backlog, Hub, Tasks, Topic};
use turnstone_domain::{Clock, GameId, PlayerId, Refuse, Result, TicketId, Timestamp, id_kind};
use turnstone_peers::Context;
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::{Batches, Database, Lockable, Transaction};

use crate::{
    pool::Pool,
    queue::Queue,
    ticket::{KEEP_ALIVE_SLACK, LIVE_TICKET_TIMEOUT, Status, Ticket},
};

/// How long closed tickets stay, as do closed challenges and aborts.
pub const HISTORY_KEPT: Duration = Duration::from_hours(30 * 24);
pub const SWEEP_BATCH: i64 = 256;
/// The section of a list that follows the waiting tickets.
const CLOSED: i64 = 1;

#[derive(Clone)]
pub struct Tickets {
    database: Database,
    clock: Clock,
    queue: Arc<Queue>,
    reads: Batches<TicketId, Option<Ticket>>,
    pub watchers: Arc<Hub<id_kind::Ticket, ()>>,
}

impl Tickets {
    pub fn start(context: &Context, queue: Arc<Queue>) -> Self {
        let tickets = Self {
            database: context.database.clone(),
            clock: context.clock.clone(),
            queue,
            reads: Batches::of_calls(&context.database, store::tickets),
            watchers: Arc::new(context.start_hub(Topic::Ticket, store::versions)),
        };
        tickets.start_sweeps(&context.tasks);
        tickets
    }

    /// A commit hook that wakes the ticket's streams.
    fn announcement(&self, id: TicketId) -> impl FnOnce() + Send + use<> {
        self.watchers.announcement(id, id)
    }

    /// Matches each ticket that still waits to its game, or cancels it if it has none.
    pub async fn close(
        &self,
        tx: &Transaction,
        ends: Vec<(TicketId, Option<GameId>)>,
    ) -> Result<()> {
        for &(id, _) in &ends {
            tx.after_commit(self.announcement(id));
        }
        store::close(tx, ends, self.clock.now()).await
    }

    pub async fn drop_from_queue(&self, closed: &[Ticket]) {
        join_all(closed.iter().map(|t| self.queue.remove(t.pool, t.entry))).await;
    }

    async fn owned(&self, player: PlayerId, id: TicketId) -> Result<Ticket> {
        let ticket = self.reads.call(id).await?.ok_or_else(TicketId::not_found)?;
        if ticket.entry.player != player {
            return ErrorReason::NotYourTicket.refuse("This ticket is someone else's.");
        }
        Ok(ticket)
    }

    /// Reading a live ticket shows that its player is still there.
    pub async fn read_and_keep_alive(&self, player: PlayerId, id: TicketId) -> Result<Ticket> {
        let mut ticket = self.owned(player, id).await?;
        self.keep_alive(&mut ticket).await?;
        Ok(ticket)
    }

    async fn keep_alive(&self, ticket: &mut Ticket) -> Result<()> {
        let now = self.clock.now();
        if ticket.needs_keeping_alive(now) {
            ticket.expires_at = now + LIVE_TICKET_TIMEOUT + KEEP_ALIVE_SLACK;
            store::keep_alive(&self.database, ticket.entry.id, ticket.expires_at).await?;
        }
        Ok(())
    }

    pub async fn list(&self, player: PlayerId, page: PageRequest) -> Result<Page<Ticket>> {
        let database = &self.database;
        let mut tickets = Vec::new();
        let mut before = store::LATEST;
        match &page.after {
            Some(cursor) if cursor.section == CLOSED => {
                before = (Timestamp(cursor.key), cursor.id())
            }
            _ => {
                tickets = store::waiting(database, &[player]).await?;
                tickets.retain(|ticket| ticket.entry.id < page.before_id());
                tickets.sort_by_key(|ticket| Reverse(ticket.entry.id));
            }
        }
        let closed = store::closed(database, player, before, page.limit()).await?;
        // One that closed between the two reads is listed once, as closed.
        tickets.retain(|waiting| {
            closed
                .iter()
                .all(|ticket| ticket.entry.id != waiting.entry.id)
        });
        for ticket in &mut tickets {
            self.keep_alive(ticket).await?;
        }
        tickets.extend(closed);
        Ok(page.finish(tickets, |ticket| match ticket.closed_at {
            Some(time) => Cursor::new(CLOSED, time.0, ticket.entry.id),
            None => Cursor::at_id(ticket.entry.id),
        }))
    }

    /// Returns the ticket as it ended up, which is matched if a pairing got there first.
    pub async fn cancel(&self, player: PlayerId, id: TicketId) -> Result<Ticket> {
        let ticket = self.owned(player, id).await?;
        if ticket.status != Status::Waiting {
            return Ok(ticket);
        }
        let tickets = self.clone();
        let cancel = move |tx| async move { tickets.close(&tx, vec![(id, None)]).await };
        let locks = [player.lock_key()];
        self.database.transaction(&locks, cancel).await?;
        self.drop_from_queue(&[ticket]).await;
        self.owned(player, id).await
    }

    fn start_sweeps(&self, tasks: &Tasks) {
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
        let labels = Pool::presets(
            turnstone_rules_core::Variant::ALL,
            &turnstone_domain::TimeControl::USUAL,
        )
        .into_iter()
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
