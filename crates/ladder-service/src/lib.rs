//! Ratings, their history and leaderboards. Internal to Turnstone.

mod grpc;
mod rating;
mod results;
mod store;

use std::time::Duration;

use turnstone_api::{
    internal::v1::ladder_internal_service_server::LadderInternalServiceServer,
    v1::rating_service_server::RatingServiceServer,
};
use turnstone_service_kit::{Context, mesh::Routes};
use turnstone_storage::{Migration, Schema};

pub const SCHEMA: Schema = Schema {
    service: "ladder",
    migrations: &[Migration {
        sql: include_str!("../migrations/1_ratings.sql"),
        oldest_reader: 1,
    }],
};

/// Starts the service on a database that has [`SCHEMA`].
pub fn start(context: &Context, routes: &mut Routes) {
    context.tasks.sweep(
        "unlist idle ratings",
        Duration::from_secs(60),
        context,
        store::unlist_lapsed,
    );
    routes.add(RatingServiceServer::new(grpc::Ratings(context.clone())));
    routes.add(LadderInternalServiceServer::new(grpc::Ratings(
        context.clone(),
    )));
}
