//! The referee, game state and clocks. Internal to Turnstone.

mod alerts;
mod annulments;
mod attendance;
mod census;
mod chat;
mod creation;
mod deadlines;
mod descriptions;
mod engine_help;
mod external_games;
mod game;
mod game_time;
mod games;
mod grpc;
mod listing;
mod live_games;
mod notebook;
mod openings;
mod play;
mod present;
mod records;
mod referee;
mod reminders;
mod reservations;
mod statistics;
mod subscriptions;
mod vacation;
mod watch;

use std::{sync::Arc, time::Duration};

use turnstone_domain::Result;
use turnstone_peers::{Context, Outbox, Table, Tables};
use turnstone_rpc::{
    mesh::Routes,
    services::{
        chat_service, game_internal_service, game_service, notebook_service, record_service,
        result_service, rules_service, vacation_service,
    },
};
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
        Migration::new(1, include_str!("../migrations/1_games.sql")),
        Migration::new(
            1,
            include_str!("../migrations/2_first_moves_and_new_year.sql"),
        ),
        Migration::new(1, include_str!("../migrations/3_vacations_by_year.sql")),
        Migration::new(1, include_str!("../migrations/4_external_games.sql")),
        Migration::new(1, include_str!("../migrations/5_move_times.sql")),
        Migration::new(1, include_str!("../migrations/6_weekends.sql")),
        Migration::new(1, include_str!("../migrations/7_unread_chats.sql")),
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
        external_games::store::tables(),
        reservations::store::tables(),
        game_time::store::tables(),
        vec![Table::outbox(OUTBOX)],
    ];
    subjects.into_iter().flatten().collect()
}

/// Starts the service on a database that has [`SCHEMA`].
pub async fn start(
    context: &Context,
    vacation_allowance: Duration,
    routes: &mut Routes,
) -> Result<()> {
    let time = Arc::new(GameTimeSource::start(context).await?);
    let outbox = Outbox::start(context, OUTBOX);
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
        directory: context.directory.clone(),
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
    let annulments = annulments::Annulments {
        database: context.database.clone(),
        clock: context.clock.clone(),
        directory: context.directory.clone(),
        games: games.clone(),
    };
    deadlines.start_sweeps(&context.tasks);
    reminders.start_sweep(&context.tasks);
    let census = census::Census {
        database: context.database.clone(),
        time: time.clone(),
    };
    census.start(&context.tasks);

    chat_service::serve(routes, Chat::start(context));
    notebook_service::serve(
        routes,
        Notebooks {
            database: context.database.clone(),
            play: play.clone(),
            presenter: presenter.clone(),
        },
    );
    record_service::serve(routes, Records::new(context));
    vacation_service::serve(routes, Vacations::clone(&vacations));
    result_service::serve(
        routes,
        grpc::ResultHandler {
            annulments: annulments.clone(),
            statistics: Statistics {
                database: context.database.clone(),
                directory: context.directory.clone(),
            },
            games: games.clone(),
            presenter: presenter.clone(),
        },
    );
    rules_service::serve(routes, grpc::RulesHandler);
    game_service::serve(
        routes,
        grpc::GameHandler {
            games: games.clone(),
            play: play.clone(),
            attendance: attendance::Attendance::new(context),
            live_games: live_games::LiveGames {
                database: context.database.clone(),
                directory: context.directory.clone(),
                time: time.clone(),
                last_reading: Default::default(),
            },
            listing: Listing {
                database: context.database.clone(),
                directory: context.directory.clone(),
            },
            external: external_games::ExternalGames {
                database: context.database.clone(),
                directory: context.directory.clone(),
                standing: context.standing.clone(),
                time: time.clone(),
                games: games.clone(),
            },
            watch: Arc::new(Watch {
                database: context.database.clone(),
                clock: context.clock.clone(),
                games: games.clone(),
                presenter: presenter.clone(),
            }),
            presenter,
        },
    );
    game_internal_service::serve(
        routes,
        grpc::InternalHandler {
            database: context.database.clone(),
            directory: context.directory.clone(),
            annulments,
            creation: Creation::start(context, games.clone()),
            reservations: reservations::Reservations {
                database: context.database.clone(),
                clock: context.clock.clone(),
            },
            tables: Tables::start(context, tables()),
            time,
            games,
            play,
            vacations,
        },
    );
    Ok(())
}
