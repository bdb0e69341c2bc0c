//! The referee, game state and clocks. Internal to Turnstone.

mod game;
mod game_time;
mod grpc;
mod listing;
mod play;
mod present;
mod referee;
mod store;
mod watch;

use std::{sync::Arc, time::Duration};

use turnstone_api::{
    internal::v1::game_internal_service_server::GameInternalServiceServer,
    v1::{game_service_server::GameServiceServer, rules_service_server::RulesServiceServer},
};
use turnstone_service_kit::{Context, Outbox, mesh::Routes};
use turnstone_storage::{Migration, Schema};

pub const SCHEMA: Schema = Schema {
    service: "game",
    migrations: &[Migration {
        sql: include_str!("../migrations/1_games.sql"),
        oldest_reader: 1,
    }],
};

#[derive(Clone)]
struct Games {
    context: Context,
    time: Arc<game_time::Timekeeper>,
    watchers: Arc<watch::Watchers>,
    outbox: Outbox,
}

/// Starts the service on a database that has [`SCHEMA`].
pub fn start(context: &Context, routes: &mut Routes) {
    let games = Games {
        context: context.clone(),
        time: Arc::new(game_time::Timekeeper::new(context)),
        watchers: Arc::new(watch::Watchers::start(context)),
        outbox: Outbox::start(context, "game_outbox"),
    };
    context.tasks.sweep(
        "end games on time",
        Duration::from_millis(200),
        &games,
        Games::end_overdue,
    );
    routes.add(RulesServiceServer::new(grpc::Rules));
    routes.add(GameServiceServer::new(games.clone()));
    routes.add(GameInternalServiceServer::new(games));
}
