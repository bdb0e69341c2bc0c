//! The referee, game state and clocks. Internal to Turnstone.

mod chat;
mod closing;
mod creation;
mod deadlines;
mod export;
mod game;
mod game_time;
mod grpc;
mod listing;
mod notebook;
mod play;
mod present;
mod publisher;
mod recent;
mod records;
mod referee;
mod reminders;
mod results;
mod statistics;
mod store;
mod subscriptions;
mod vacation;
mod watch;

use std::{sync::Arc, time::Duration};

use tokio::sync::Semaphore;
use turnstone_api::{
    internal::v1::game_internal_service_server::GameInternalServiceServer,
    v1::{
        chat_service_server::ChatServiceServer, game_service_server::GameServiceServer,
        notebook_service_server::NotebookServiceServer, record_service_server::RecordServiceServer,
        result_service_server::ResultServiceServer, rules_service_server::RulesServiceServer,
        vacation_service_server::VacationServiceServer,
    },
};
use turnstone_background::SharedTransactions;
use turnstone_peers::{Context, Outbox};
use turnstone_rpc::mesh::Routes;
use turnstone_storage::{Migration, Schema};

const RECORD_READERS: usize = 8;

pub use export::tables;
pub use subscriptions::subscribe;

pub const SCHEMA: Schema = Schema {
    service: "game",
    migrations: &[
        Migration {
            sql: include_str!("../migrations/1_games.sql"),
            oldest_reader: 1,
        },
        Migration {
            sql: include_str!("../migrations/2_first_moves_and_new_year.sql"),
            oldest_reader: 1,
        },
    ],
};

#[derive(Clone)]
struct Games {
    context: Context,
    time: Arc<game_time::GameTimeSource>,
    watchers: Arc<watch::Watchers>,
    recent: recent::RecentGames,
    publisher: publisher::Publisher,
    creations: SharedTransactions<game::Game, ()>,
    outbox: Outbox,
    /// What each calendar year brings, unless a tier says otherwise.
    vacation_allowance: Duration,
    record_readers: Arc<Semaphore>,
}

/// Starts the service on a database that has [`SCHEMA`].
pub fn start(context: &Context, vacation_allowance: Duration, routes: &mut Routes) {
    let publisher = publisher::Publisher {
        recent: recent::RecentGames::new(),
        watchers: Arc::new(watch::Watchers::start(context)),
    };
    let Context {
        database, tasks, ..
    } = context;
    let games = Games {
        context: context.clone(),
        time: Arc::new(game_time::GameTimeSource::new(context)),
        watchers: publisher.watchers.clone(),
        recent: publisher.recent.clone(),
        creations: SharedTransactions::start(
            tasks,
            database,
            publisher.clone(),
            creation::insert_all,
        ),
        publisher,
        outbox: Outbox::start(context, "game_outbox"),
        vacation_allowance,
        record_readers: Arc::new(Semaphore::new(RECORD_READERS)),
    };
    context.tasks.sweep(
        "end games on time",
        Duration::from_millis(200),
        &games,
        Games::end_overdue,
    );
    context.tasks.sweep(
        "end vacations",
        Duration::from_millis(250),
        &games,
        Games::review_vacations,
    );
    context.tasks.sweep(
        "remind players",
        Duration::from_secs(1),
        &games,
        Games::remind_due,
    );
    routes.add(ChatServiceServer::new(games.clone()));
    routes.add(NotebookServiceServer::new(games.clone()));
    routes.add(RecordServiceServer::new(games.clone()));
    routes.add(VacationServiceServer::new(games.clone()));
    routes.add(ResultServiceServer::new(games.clone()));
    routes.add(RulesServiceServer::new(grpc::Rules));
    routes.add(GameServiceServer::new(games.clone()));
    routes.add(GameInternalServiceServer::new(games));
}
