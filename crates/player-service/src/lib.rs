//! Accounts and their tokens. Internal to Turnstone.

mod accounts;
mod admins;
mod api_tokens;
mod bots;
mod grpc;
mod guessing;
mod name;
mod password;
mod store;
mod token;

use std::{sync::Arc, time::Duration};

use turnstone_api::{
    internal::v1::player_internal_service_server::PlayerInternalServiceServer,
    v1::player_service_server::PlayerServiceServer,
};
use turnstone_service_kit::{Context, Outbox, mesh::Routes};
use turnstone_storage::{Migration, Schema};

pub use admins::set_admin;

pub const SCHEMA: Schema = Schema {
    service: "player",
    migrations: &[Migration {
        sql: include_str!("../migrations/1_accounts.sql"),
        oldest_reader: 1,
    }],
};

struct Players {
    context: Context,
    hashers: password::Hashers,
    outbox: Outbox,
}

/// Starts the service on a database that has [`SCHEMA`].
pub fn start(context: &Context, routes: &mut Routes) {
    let players = Arc::new(Players {
        context: context.clone(),
        hashers: password::Hashers::new(),
        outbox: Outbox::start(context, "player_outbox"),
    });
    context.tasks.sweep(
        "forget wrong passwords",
        Duration::from_secs(60),
        context,
        guessing::forget_old,
    );
    routes.add(PlayerServiceServer::from_arc(players.clone()));
    routes.add(PlayerInternalServiceServer::from_arc(players));
}
