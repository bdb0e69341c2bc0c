//! Auto-match, the waiting room and challenges. Internal to Turnstone.

mod aborts;
mod admission;
mod challenges;
mod colors;
mod export;
mod game_starter;
mod grpc;
mod internal;
mod pairing;
mod pool;
mod present;
mod queue;
mod store;
mod subscriptions;
mod sweeps;
mod ticket;
mod tickets;
mod watchers;
mod window;

use std::sync::Arc;

use turnstone_api::{
    internal::v1::matchmaking_internal_service_server::MatchmakingInternalServiceServer,
    v1::{
        challenge_service_server::ChallengeServiceServer,
        matchmaking_service_server::MatchmakingServiceServer,
    },
};
use turnstone_background::{Batches, SharedTransactions};
use turnstone_domain::{Result, TicketId};
use turnstone_peers::{Context, Outbox};
use turnstone_rpc::mesh::Routes;
use turnstone_storage::{Migration, Redis, Schema};

use crate::{game_starter::GameStarter, pool::Pool, ticket::Ticket, watchers::Watchers};
pub use queue::request_refill;

pub use export::tables;
pub use subscriptions::subscribe;

pub const SCHEMA: Schema = Schema {
    service: "matchmaking",
    migrations: &[
        Migration {
            sql: include_str!("../migrations/1_tickets.sql"),
            oldest_reader: 1,
        },
        Migration {
            sql: include_str!("../migrations/2_held_tickets.sql"),
            oldest_reader: 1,
        },
    ],
};

#[derive(Clone)]
struct Matchmaker {
    context: Context,
    queue: Arc<queue::Queue>,
    watchers: Arc<Watchers>,
    outbox: Outbox,
    starter: GameStarter,
    admissions: SharedTransactions<admission::Application, Result<Ticket>>,
    pairings: SharedTransactions<pairing::Proposal, pairing::Verdict>,
    tickets: Batches<TicketId, Option<Ticket>>,
    waiting_counts: Batches<Pool, i32>,
}

/// Starts the service on a database that has [`SCHEMA`]. Without Redis, the queue is in memory.
pub fn start(context: &Context, redis: Option<Redis>, routes: &mut Routes) {
    let Context {
        database, tasks, ..
    } = context;
    let starter = GameStarter {
        clock: context.clock.clone(),
        watchers: Arc::new(Watchers::start(context)),
        outbox: Outbox::start(context, "matchmaking_outbox"),
    };
    let matchmaker = Matchmaker {
        context: context.clone(),
        queue: Arc::new(queue::Queue::new(redis)),
        watchers: starter.watchers.clone(),
        outbox: starter.outbox.clone(),
        admissions: SharedTransactions::start(
            tasks,
            database,
            context.clock.clone(),
            admission::admit_all,
        ),
        pairings: SharedTransactions::start(tasks, database, starter.clone(), pairing::pair_all),
        tickets: Batches::of_reads(tasks, database, store::tickets),
        waiting_counts: Batches::of_reads(tasks, database, store::count_waiting),
        starter,
    };
    matchmaker.start_sweeps();
    routes.add(ChallengeServiceServer::new(matchmaker.clone()));
    routes.add(MatchmakingInternalServiceServer::new(matchmaker.clone()));
    routes.add(MatchmakingServiceServer::new(matchmaker));
}
