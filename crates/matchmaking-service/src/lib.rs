//! Auto-match, the waiting room and challenges. Internal to Turnstone.

mod aborts;
mod challenges;
mod colors;
mod grpc;
mod internal;
mod pairing;
mod pool;
mod present;
mod queue;
mod seating;
mod store;
mod sweeps;
mod ticket;
mod tickets;
mod window;

use std::sync::Arc;

use turnstone_api::{
    internal::v1::matchmaking_internal_service_server::MatchmakingInternalServiceServer,
    v1::{
        challenge_service_server::ChallengeServiceServer,
        matchmaking_service_server::MatchmakingServiceServer,
    },
};
use turnstone_service_kit::{Context, Hub, Outbox, Topic, id_kind, mesh::Routes};
use turnstone_storage::{Migration, Redis, Schema};

pub use queue::request_refill;

pub const SCHEMA: Schema = Schema {
    service: "matchmaking",
    migrations: &[Migration {
        sql: include_str!("../migrations/1_tickets.sql"),
        oldest_reader: 1,
    }],
};

#[derive(Clone)]
struct Matchmaker {
    context: Context,
    queue: Arc<queue::Queue>,
    ticket_watchers: Arc<Hub<id_kind::Ticket, ()>>,
    challenge_watchers: Arc<Hub<id_kind::Player, ()>>,
    outbox: Outbox,
}

/// Starts the service on a database that has [`SCHEMA`]. Without Redis, the queue is in memory.
pub fn start(context: &Context, redis: Option<Redis>, routes: &mut Routes) {
    let clock = context.clock.clone();
    let matchmaker = Matchmaker {
        context: context.clone(),
        queue: Arc::new(queue::Queue::new(redis)),
        ticket_watchers: Arc::new(Hub::start(context, Topic::Ticket, store::versions)),
        challenge_watchers: Arc::new(Hub::start(
            context,
            Topic::PlayersChallenges,
            move |database, players| {
                challenges::store::fingerprints(database, players, clock.now() - challenges::RECENT)
            },
        )),
        outbox: Outbox::start(context, "matchmaking_outbox"),
    };
    matchmaker.start_sweeps();
    routes.add(ChallengeServiceServer::new(matchmaker.clone()));
    routes.add(MatchmakingInternalServiceServer::new(matchmaker.clone()));
    routes.add(MatchmakingServiceServer::new(matchmaker));
}
