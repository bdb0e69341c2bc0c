//! Ratings, their history, leaderboards and ladders. Internal to Turnstone.

mod blocks;
mod export;
mod grpc;
mod ladders;
mod leaderboard;
mod rating;
mod results;
mod store;
mod subscriptions;

use std::time::Duration;

use turnstone_api::{
    internal::v1::rating_internal_service_server::RatingInternalServiceServer,
    v1::rating_service_server::RatingServiceServer,
};
use turnstone_domain::Result;
use turnstone_peers::{Context, Outbox};
use turnstone_rpc::mesh::Routes;
use turnstone_storage::{Migration, Schema};

pub use export::tables;
pub use subscriptions::subscribe;

pub const SCHEMA: Schema = Schema {
    service: "ladder",
    migrations: &[
        Migration {
            sql: include_str!("../migrations/1_ratings.sql"),
            oldest_reader: 1,
        },
        Migration {
            sql: include_str!("../migrations/2_vacated_places.sql"),
            oldest_reader: 1,
        },
    ],
};

/// Starts the service on a database that has [`SCHEMA`].
pub async fn start(context: &Context, routes: &mut Routes) -> Result<()> {
    ladders::add_main_ones(&context.database).await?;
    serve(context, routes);
    Ok(())
}

/// Not async, or the caller's crate would compile the servers again.
fn serve(context: &Context, routes: &mut Routes) {
    context.tasks.sweep(
        "unlist idle ratings",
        Duration::from_secs(1),
        context,
        |context| async move {
            leaderboard::unlist_lapsed(&context.database, context.clock.now()).await
        },
    );
    let outbox = Outbox::start(context, "ladder_outbox");
    let ratings = grpc::Ratings {
        context: context.clone(),
        outbox: outbox.clone(),
    };
    routes.add(RatingServiceServer::new(ratings.clone()));
    routes.add(RatingInternalServiceServer::new(ratings));
    ladders::start(context, outbox, routes);
}
