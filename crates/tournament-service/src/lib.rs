//! Tournaments that run themselves. Internal to Turnstone.

mod entering;
mod export;
mod formats;
mod grpc;
mod organising;
mod present;
mod rounds;
mod settings;
mod store;
mod subscriptions;
mod tables;
mod tournament;

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;
use turnstone_api::{
    internal::v1::tournament_internal_service_server::TournamentInternalServiceServer,
    v1::tournament_service_server::TournamentServiceServer,
};
use turnstone_background::{Hub, Topic};
use turnstone_domain::{Result, TournamentId, id_kind};
use turnstone_peers::{Context, Outbox};
use turnstone_rpc::mesh::Routes;
use turnstone_storage::{Migration, Schema};

pub use export::tables;
pub use subscriptions::subscribe;

pub const SCHEMA: Schema = Schema {
    service: "tournament",
    migrations: &[Migration {
        sql: include_str!("../migrations/1_tournaments.sql"),
        oldest_reader: 1,
    }],
};

/// In entrants and pairings.
const CACHED_ROWS: u64 = 100_000;

#[derive(Clone)]
struct Tournaments {
    context: Context,
    outbox: Outbox,
    watchers: Arc<Hub<id_kind::Tournament, ()>>,
    /// By id and version. Every watcher asks for the tables after each result.
    snapshots: Cache<(TournamentId, i32), Arc<store::Snapshot>>,
}

/// Starts the service on a database that has [`SCHEMA`].
pub async fn start(context: &Context, routes: &mut Routes) -> Result<()> {
    serve(context, routes).open_the_sites_own().await
}

/// Not async, or the caller's crate would compile the servers again.
fn serve(context: &Context, routes: &mut Routes) -> Tournaments {
    let snapshots = Cache::builder()
        .max_capacity(CACHED_ROWS)
        .weigher(|_, snapshot: &Arc<store::Snapshot>| {
            (1 + snapshot.entries.len() + snapshot.games.len()) as u32
        })
        .time_to_live(Duration::from_secs(10));
    let tournaments = Tournaments {
        context: context.clone(),
        outbox: Outbox::start(context, "tournament_outbox"),
        watchers: Arc::new(context.start_hub(Topic::Tournament, store::versions)),
        snapshots: snapshots.build(),
    };
    context.tasks.sweep(
        "advance tournaments",
        Duration::from_millis(250),
        &tournaments,
        Tournaments::advance_due,
    );
    routes.add(TournamentServiceServer::new(tournaments.clone()));
    routes.add(TournamentInternalServiceServer::new(tournaments.clone()));
    tournaments
}
