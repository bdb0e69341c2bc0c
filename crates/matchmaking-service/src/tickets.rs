//! What a player does with tickets.

use std::cmp::Reverse;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, PlayerId, RequestId, Result, TicketId, Timestamp};
use turnstone_peers::Way;
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::Lockable;

use crate::{
    Matchmaker,
    admission::Application,
    pool::Pool,
    store,
    ticket::{KEEP_ALIVE_SLACK, LIVE_TICKET_TIMEOUT, Status, Ticket, TicketKind},
};

/// The section of a list that follows the waiting tickets.
const CLOSED: i64 = 1;
const STARTING_RATING: i32 = 1500;

impl Matchmaker {
    pub async fn create(
        &self,
        player: PlayerId,
        ticket_kind: TicketKind,
        pool: Pool,
        request_id: Option<RequestId>,
    ) -> Result<Ticket> {
        let (rating, capacity) = tokio::join!(
            self.rating(player, pool),
            self.context.standing.require(Way::Matchmaking, player)
        );
        let ticket = Ticket::new(player, ticket_kind, pool, rating?, self.context.clock.now());
        let application = Application {
            ticket,
            request_id,
            capacity,
        };
        let stored = self
            .admissions
            .commit(vec![player.lock_key()], application)
            .await??;
        // From here on the ticket exists, so a failure only delays its match.
        if stored.status == Status::Waiting
            && let Err(error) = self.find_partner(pool, stored.entry).await
        {
            tracing::debug!(%error, "a new ticket waits for its next try");
        }
        Ok(self
            .read_and_keep_alive(player, stored.entry.id)
            .await
            .unwrap_or(stored))
    }

    /// While ladder-service is down, the rating on the player's last such ticket stands in.
    async fn rating(&self, player: PlayerId, pool: Pool) -> Result<i32> {
        if let Ok(rating) = self
            .context
            .lookups
            .rating(player, pool.variant, pool.speed())
            .await
        {
            return Ok(rating);
        }
        let earlier = store::closed(&self.context.database, player, store::LATEST, 100).await?;
        let similar = earlier
            .iter()
            .find(|t| t.pool.variant == pool.variant && t.pool.speed() == pool.speed());
        Ok(similar.map_or(STARTING_RATING, |ticket| ticket.entry.rating))
    }

    async fn owned(&self, player: PlayerId, id: TicketId) -> Result<Ticket> {
        let ticket = self
            .tickets
            .read(id)
            .await?
            .ok_or_else(TicketId::not_found)?;
        if ticket.entry.player != player {
            return Err(Error::new(
                ErrorReason::NotYourTicket,
                "This ticket is someone else's.",
            ));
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
        let now = self.context.clock.now();
        if ticket.needs_keeping_alive(now) {
            ticket.expires_at = now + LIVE_TICKET_TIMEOUT + KEEP_ALIVE_SLACK;
            store::keep_alive(&self.context.database, ticket.entry.id, ticket.expires_at).await?;
        }
        Ok(())
    }

    pub async fn list(&self, player: PlayerId, page: PageRequest) -> Result<Page<Ticket>> {
        let database = &self.context.database;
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
        let announce = self.watchers.ticket_announcement(id);
        let now = self.context.clock.now();
        let locks = [player.lock_key()];
        let cancelled = self
            .context
            .database
            .transaction(&locks, move |tx| async move {
                tx.after_commit(announce);
                store::close(&tx, &[id], None, now).await
            });
        cancelled.await?;
        self.drop_from_queue(&[ticket]).await;
        self.owned(player, id).await
    }
}
