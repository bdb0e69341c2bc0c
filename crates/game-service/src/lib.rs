//! The referee, game state and clocks. Internal to Turnstone.

mod chat;
mod creation;
mod deadlines;
mod game;
mod game_time;
mod games;
mod grpc;
mod listing;
mod notebook;
mod play;
mod present;
mod records;
mod referee;
mod reminders;
mod statistics;
mod subscriptions;
mod vacation;
mod watch;

use std::{sync::Arc, time::Duration};

use turnstone_api::{
    internal::v1::game_internal_service_server::GameInternalServiceServer,
    v1::{
        chat_service_server::ChatServiceServer, game_service_server::GameServiceServer,
        notebook_service_server::NotebookServiceServer, record_service_server::RecordServiceServer,
        result_service_server::ResultServiceServer, rules_service_server::RulesServiceServer,
        vacation_service_server::VacationServiceServer,
    },
};
use turnstone_peers::{Context, Outbox, Table, Tables};
use turnstone_rpc::mesh::Routes;
use turnstone_storage::{Migration, Schema};

use crate::{
    chat::Chat, creation::Creation, deadlines::Deadlines, game_time::GameTimeSource, games::Games,
    listing::Listing, notebook::Notebooks, play::Play, present::Presenter, records::Records,
    reminders::Reminders, statistics::Statistics, vacation::Vacations, watch::Watch,
};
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

const OUTBOX: &str = "game_outbox";

/// Every table, in the order of the export.
pub fn tables() -> Vec<Table> {
    let subjects = [
        games::store::tables(),
        chat::store::tables(),
        notebook::store::tables(),
        statistics::store::tables(),
        vacation::store::tables(),
        reminders::store::tables(),
        game_time::store::tables(),
        vec![Table::outbox(OUTBOX)],
    ];
    subjects.into_iter().flatten().collect()
}

/// Starts the service on a database that has [`SCHEMA`].
pub fn start(context: &Context, vacation_allowance: Duration, routes: &mut Routes) {
    let outbox = Outbox::start(context, OUTBOX);
    let time = Arc::new(GameTimeSource::new(context));
    let presenter = Arc::new(Presenter {
        directory: context.directory.clone(),
        time: time.clone(),
    });
    let games = Games::start(context, outbox.clone());
    let vacations = Arc::new(Vacations {
        database: context.database.clone(),
        clock: context.clock.clone(),
        directory: context.directory.clone(),
        time: time.clone(),
        games: games.clone(),
        default_allowance: vacation_allowance,
    });
    let deadlines = Arc::new(Deadlines {
        directory: context.directory.clone(),
        database: context.database.clone(),
        time: time.clone(),
        games: games.clone(),
        vacations: vacations.clone(),
    });
    let play = Arc::new(Play {
        database: context.database.clone(),
        time: time.clone(),
        games: games.clone(),
        vacations: vacations.clone(),
        deadlines: deadlines.clone(),
    });
    let reminders = Arc::new(Reminders {
        database: context.database.clone(),
        directory: context.directory.clone(),
        time: time.clone(),
        outbox,
    });
    deadlines.start_sweeps(&context.tasks);
    reminders.start_sweep(&context.tasks);

    routes.add(ChatServiceServer::new(Chat::start(context)));
    routes.add(NotebookServiceServer::new(Notebooks {
        database: context.database.clone(),
        play: play.clone(),
        presenter: presenter.clone(),
    }));
    routes.add(RecordServiceServer::new(Records::new(context)));
    routes.add(VacationServiceServer::from_arc(vacations.clone()));
    routes.add(ResultServiceServer::new(grpc::ResultHandler {
        statistics: Statistics {
            database: context.database.clone(),
            directory: context.directory.clone(),
        },
        games: games.clone(),
        presenter: presenter.clone(),
    }));
    routes.add(RulesServiceServer::new(grpc::RulesHandler));
    routes.add(GameServiceServer::new(grpc::GameHandler {
        games: games.clone(),
        play: play.clone(),
        listing: Listing {
            database: context.database.clone(),
            directory: context.directory.clone(),
        },
        watch: Arc::new(Watch {
            database: context.database.clone(),
            clock: context.clock.clone(),
            games: games.clone(),
            presenter: presenter.clone(),
        }),
        presenter,
    }));
    routes.add(GameInternalServiceServer::new(grpc::InternalHandler {
        database: context.database.clone(),
        directory: context.directory.clone(),
        creation: Creation::start(context, time.clone(), games.clone()),
        tables: Tables::start(context, tables()),
        time,
        games,
        play,
        vacations,
    }));
}
