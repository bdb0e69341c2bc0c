//! Asking for a game by ticket, and seeing who else waits.

mod admission;
mod grpc;
mod intake;
mod present;

use std::{sync::Arc, time::Duration};

use turnstone_api::v1;
use turnstone_domain::{Clock, PlayerId, PlayerKind, Result};
use turnstone_peers::{Context, Lookups, Outbox};
use turnstone_rpc::Caller;
use turnstone_rules_core::Variant;
use turnstone_storage::{Batches, Database, Lockable};

use crate::{
    challenges::GameStarter,
    pairing::Pairing,
    pool::Pool,
    queue::Queue,
    ticket::{Status, Ticket, TicketKind},
    tickets::{Tickets, store::pools},
};
use intake::{Intake, TicketRequest};
/// How long a human who allows bots is kept for other humans.
const HEAD_START: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct AutoMatch {
    database: Database,
    clock: Clock,
    lookups: Lookups,
    site: turnstone_peers::Site,
    outbox: Outbox,
    tickets: Tickets,
    pairing: Pairing,
    intake: Batches<TicketRequest, Result<Ticket>>,
    waiting: Batches<Pool, pools::Waiting>,
}

impl AutoMatch {
    pub fn start(
        context: &Context,
        outbox: Outbox,
        queue: Arc<Queue>,
        starter: &GameStarter,
    ) -> Self {
        let database = &context.database;
        let pairing = Pairing::start(context, queue.clone(), starter);
        let intake = Arc::new(Intake {
            database: database.clone(),
            clock: context.clock.clone(),
            lookups: context.lookups.clone(),
            standing: context.standing.clone(),
            queue,
            starter: starter.clone(),
            pairing: pairing.clone(),
        });
        Self {
            database: database.clone(),
            clock: context.clock.clone(),
            lookups: context.lookups.clone(),
            site: context.site.clone(),
            outbox,
            tickets: starter.tickets.clone(),
            pairing,
            intake: Batches::of_calls(&intake, Intake::take_in),
            waiting: Batches::of_calls(database, pools::waiting),
        }
    }

    async fn create(&self, request: TicketRequest) -> Result<Ticket> {
        let player = request.player;
        let stored = self
            .intake
            .commit(vec![player.lock_key()], request)
            .await??;
        if stored.status != Status::Waiting {
            return Ok(stored);
        }
        // From here on the ticket exists, so a failure only delays its match.
        let has_paired = self.pairing.find_partner(stored.pool, stored.entry).await;
        match has_paired {
            Ok(false) if !stored.needs_keeping_alive(self.clock.now()) => return Ok(stored),
            Ok(_) => {}
            Err(error) => tracing::debug!(%error, "a new ticket waits for its next try"),
        }
        let latest = self.tickets.read_and_keep_alive(player, stored.entry.id);
        Ok(latest.await.unwrap_or(stored))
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
        let settings = self.site.settings().await;
        let mut variants = settings.variants();
        variants.retain(|&variant| wanted.is_none_or(|wanted| wanted == variant));
        for pool in Pool::presets(&variants, &settings.time_controls()) {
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
