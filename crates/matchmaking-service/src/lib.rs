//! Auto-match, the waiting room and challenges. Internal to Turnstone.

mod aborts;
mod auto_match;
mod challenges;
mod colors;
mod grpc;
mod matches;
mod offers;
mod pairing;
mod pool;
mod queue;
#[cfg(test)]
mod simulation;
mod subscriptions;
mod ticket;
mod tickets;
mod window;

use std::sync::Arc;

use turnstone_peers::{Context, Outbox, Table, Tables};
use turnstone_rpc::{
    mesh::Routes,
    services::{challenge_service, matchmaking_internal_service, matchmaking_service},
};
use turnstone_storage::{Migration, Redis, Schema};

use crate::{
    aborts::Aborts, auto_match::AutoMatch, challenges::Challenges, grpc::Internal, offers::Offers,
    queue::Queue, tickets::Tickets,
};

pub use subscriptions::subscribe;

const OUTBOX: &str = "matchmaking_outbox";

pub const SCHEMA: Schema = Schema {
    service: "matchmaking",
    migrations: &[
        Migration::new(1, include_str!("../migrations/1_tickets.sql")),
        Migration::new(1, include_str!("../migrations/2_held_tickets.sql")),
        Migration::new(1, include_str!("../migrations/3_unlisted_challenges.sql")),
    ],
};

/// Every table of [`SCHEMA`], in the order of the export.
pub fn tables() -> Vec<Table> {
    let mut tables = tickets::store::tables();
    tables.extend(challenges::store::tables());
    tables.extend(colors::store::tables());
    tables.extend(aborts::store::tables());
    tables.extend(queue::store::tables());
    tables.push(Table::outbox(OUTBOX));
    tables
}

/// Starts the service on a database that has [`SCHEMA`]. Without Redis, the queue is in memory.
pub async fn start(
    context: &Context,
    redis: Option<Redis>,
    routes: &mut Routes,
) -> turnstone_domain::Result<()> {
    serve(
        context,
        Arc::new(Queue::open(&context.database, redis).await?),
        routes,
    );
    Ok(())
}

/// Not async, or the caller's crate would compile the handlers again.
fn serve(context: &Context, queue: Arc<Queue>, routes: &mut Routes) {
    let outbox = Outbox::start(context, OUTBOX);

    let tickets = Tickets::start(context, queue.clone());
    let challenges = Challenges::start(context, &outbox, &tickets);
    let auto_match = AutoMatch::start(context, outbox, queue, &challenges.starter);
    let internal = Internal {
        tables: Tables::start(context, tables()),
        aborts: Aborts {
            database: context.database.clone(),
            clock: context.clock.clone(),
        },
        challenges: challenges.clone(),
        offers: Offers {
            database: context.database.clone(),
            lookups: context.lookups.clone(),
            tickets,
            challenges: challenges.clone(),
        },
    };
    challenge_service::serve(routes, challenges);
    matchmaking_internal_service::serve(routes, internal);
    matchmaking_service::serve(routes, auto_match);
}
