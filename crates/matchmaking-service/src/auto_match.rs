//! Asking for a game by ticket, and seeing who else waits.

mod admission;
mod grpc;
mod present;

use std::time::Duration;

use turnstone_api::v1;
use turnstone_domain::{Clock, PlayerId, PlayerKind, RequestId, Result};
use turnstone_peers::{Context, Lookups, Outbox, StandingCheck, Way};
use turnstone_rpc::Caller;
use turnstone_rules_core::Variant;
use turnstone_storage::{Batches, Database, Lockable};

use crate::{
    pairing::Pairing,
    pool::Pool,
    ticket::{Status, Ticket, TicketKind},
    tickets::{
        Tickets,
        store::{self, pools},
    },
};
use admission::{NewTicket, admit_all};

const STARTING_RATING: i32 = 1500;
/// How long a human who allows bots is kept for other humans.
const HEAD_START: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct AutoMatch {
    database: Database,
    clock: Clock,
    lookups: Lookups,
    standing: StandingCheck,
    outbox: Outbox,
    tickets: Tickets,
    pairing: Pairing,
    admissions: Batches<NewTicket, Result<Ticket>>,
    waiting_counts: Batches<Pool, i32>,
}

impl AutoMatch {
    pub fn start(context: &Context, outbox: Outbox, tickets: Tickets, pairing: Pairing) -> Self {
        let database = &context.database;
        let clock = &context.clock;
        Self {
            database: database.clone(),
            clock: clock.clone(),
            lookups: context.lookups.clone(),
            standing: context.standing.clone(),
            outbox,
            tickets,
            pairing,
            admissions: Batches::of_transactions(database, clock.clone(), admit_all),
            waiting_counts: Batches::of_calls(database, pools::count_waiting),
        }
    }

    async fn create(
        &self,
        player: PlayerId,
        ticket_kind: TicketKind,
        pool: Pool,
        request_id: Option<RequestId>,
    ) -> Result<Ticket> {
        let (rating, capacity) = tokio::join!(
            self.rating(player, pool),
            self.standing.require(Way::Matchmaking, player)
        );
        let ticket = Ticket::new(player, ticket_kind, pool, rating?, self.clock.now());
        let new = NewTicket {
            ticket,
            request_id,
            capacity,
        };
        let locks = vec![player.lock_key()];
        let stored = self.admissions.commit(locks, new).await??;
        // From here on the ticket exists, so a failure only delays its match.
        if stored.status == Status::Waiting
            && let Err(error) = self.pairing.find_partner(pool, stored.entry).await
        {
            tracing::debug!(%error, "a new ticket waits for its next try");
        }
        let latest = self.tickets.read_and_keep_alive(player, stored.entry.id);
        Ok(latest.await.unwrap_or(stored))
    }

    /// While ladder-service is down, the rating on the player's last such ticket stands in.
    async fn rating(&self, player: PlayerId, pool: Pool) -> Result<i32> {
        let current = self.lookups.rating(player, pool.variant, pool.speed());
        if let Ok(rating) = current.await {
            return Ok(rating);
        }
        let earlier = store::closed(&self.database, player, store::LATEST, 100).await?;
        let similar = earlier
            .iter()
            .find(|t| t.pool.variant == pool.variant && t.pool.speed() == pool.speed());
        Ok(similar.map_or(STARTING_RATING, |ticket| ticket.entry.rating))
    }

    /// Those whom the player cannot be paired with, the player among them.
    async fn avoided_by(&self, player: PlayerId) -> Result<Vec<PlayerId>> {
        let mut avoided = self.lookups.ignored_either_way(player, None).await?;
        avoided.push(player);
        Ok(avoided)
    }

    /// The preset pools, each with how many wait there whom the viewer could meet.
    async fn pools(
        &self,
        viewer: Option<Caller>,
        wanted: Option<Variant>,
    ) -> Result<Vec<v1::Pool>> {
        let mut shown = Vec::new();
        let (kind, avoided) = match viewer {
            Some(caller) => (caller.kind, self.avoided_by(caller.player).await?),
            None => (PlayerKind::Human, Vec::new()),
        };
        let ticket_kind = if kind == PlayerKind::Bot {
            TicketKind::Bot
        } else {
            TicketKind::Human
        };
        for pool in Pool::presets().filter(|pool| wanted.is_none_or(|v| v == pool.variant)) {
            let count = match pool.rated && kind == PlayerKind::Guest {
                true => 0,
                false => {
                    pools::count_opponents(&self.database, pool, ticket_kind, &avoided).await?
                }
            };
            shown.push(pool.to_proto(count));
        }
        Ok(shown)
    }

    async fn pools_wanting_bots(&self) -> Result<Vec<v1::Pool>> {
        let open = pools::open_to_bots(&self.database, self.clock.now() - HEAD_START).await?;
        let shown = open.iter().map(|depth| depth.pool().to_proto(depth.count));
        Ok(shown.collect())
    }
}
