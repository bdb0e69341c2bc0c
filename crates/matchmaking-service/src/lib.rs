//! Auto-match. The queue proposes pairs, and SQL decides. Internal to Turnstone.

mod grpc;
mod pairing;
mod pool;
mod present;
mod queue;
mod store;
mod sweeps;
mod ticket;
mod tickets;
mod window;

use std::sync::Arc;

use turnstone_api::v1::matchmaking_service_server::MatchmakingServiceServer;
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
    watchers: Arc<Hub<id_kind::Ticket, ()>>,
    outbox: Outbox,
}

/// Starts the service on a database that has [`SCHEMA`]. Without Redis, the queue is in memory.
pub fn start(context: &Context, redis: Option<Redis>, routes: &mut Routes) {
    let database = context.database.clone();
    let matchmaker = Matchmaker {
        context: context.clone(),
        queue: Arc::new(queue::Queue::new(redis)),
        watchers: Arc::new(Hub::start(context, Topic::Ticket, move |ids| {
            store::versions(database.clone(), ids)
        })),
        outbox: Outbox::start(context, "matchmaking_outbox"),
    };
    matchmaker.start_sweeps();
    routes.add(MatchmakingServiceServer::new(matchmaker));
}
