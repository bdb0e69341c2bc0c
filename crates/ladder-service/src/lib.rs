//! Ratings, their history, leaderboards, ladders and puzzles. Internal to Turnstone.

mod blocks;
mod glicko;
mod grpc;
mod ladders;
mod leaderboards;
mod puzzles;
mod ratings;
mod subscriptions;

use turnstone_domain::Result;
use turnstone_peers::{Context, Outbox, Table, Tables};
use turnstone_rpc::{
    mesh::Routes,
    services::{
        ladder_internal_service, ladder_service, puzzle_service, rating_internal_service,
        rating_service,
    },
};
use turnstone_storage::{Migration, Schema};

use grpc::{LadderInternalHandler, RatingHandler};
use ladders::Ladders;
use leaderboards::Leaderboards;
use ratings::{Ratings, StartingLevels};

pub use puzzles::add_puzzle;
pub use subscriptions::subscribe;

pub const SCHEMA: Schema = Schema {
    service: "ladder",
    migrations: &[
        Migration::new(1, include_str!("../migrations/1_ratings.sql")),
        Migration::new(1, include_str!("../migrations/2_vacated_places.sql")),
        Migration::new(
            1,
            include_str!("../migrations/3_games_by_vacated_place.sql"),
        ),
        Migration::new(1, include_str!("../migrations/4_bots.sql")),
        Migration::new(1, include_str!("../migrations/5_bot_leaderboard.sql")),
        Migration::new(1, include_str!("../migrations/6_bots_by_lapse.sql")),
        Migration::new(1, include_str!("../migrations/7_puzzles.sql")),
    ],
};

const OUTBOX: &str = "ladder_outbox";

/// Every table, in the order of a player's export.
pub fn tables() -> Vec<Table> {
    let mut tables = ratings::store::tables();
    tables.extend(leaderboards::store::tables());
    tables.extend(puzzles::store::tables());
    tables.extend(ladders::store::tables());
    tables.extend(blocks::store::tables());
    tables.push(Table::outbox(OUTBOX));
    tables
}

/// Starts the service on a database that has [`SCHEMA`].
pub async fn start(context: &Context, routes: &mut Routes) -> Result<()> {
    let database = context.database.clone();
    let add = ladders::add_main_ladders;
    context.after_rollout(database, add).await?;
    serve(context, routes);
    Ok(())
}

/// Not async, or the caller's crate would compile the handlers again.
fn serve(context: &Context, routes: &mut Routes) {
    let leaderboards = Leaderboards::start(context);
    let outbox = Outbox::start(context, OUTBOX);
    let ratings = RatingHandler {
        ratings: Ratings {
            database: context.database.clone(),
            outbox: Some(outbox.clone()),
        },
        starting_levels: StartingLevels {
            database: context.database.clone(),
            mesh: context.mesh.clone(),
            outbox: outbox.clone(),
        },
        leaderboards,
        mining: puzzles::Mining::start(context),
        directory: context.directory.clone(),
        clock: context.clock.clone(),
    };
    rating_service::serve(routes, ratings.clone());
    rating_internal_service::serve(routes, ratings);

    puzzle_service::serve(routes, puzzles::Puzzles::new(context));
    let ladders = Ladders::start(context, outbox);
    ladder_service::serve(routes, ladders.clone());
    ladder_internal_service::serve(
        routes,
        LadderInternalHandler {
            ladders,
            tables: Tables::start(context, tables()),
        },
    );
}
