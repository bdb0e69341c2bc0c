//! Tournaments that run themselves. Internal to Turnstone.

mod entries;
mod formats;
mod grpc;
mod moderation;
mod organising;
mod pairings;
mod presenter;
mod rounds;
mod scoreboards;
mod settings;
mod snapshot;
mod subscriptions;
mod tournaments;

use std::{sync::Arc, time::Duration};

use turnstone_background::Topic;
use turnstone_domain::Result;
use turnstone_peers::{Context, Outbox, Table, Tables};
use turnstone_rpc::{
    mesh::Routes,
    services::{tournament_internal_service, tournament_service},
};
use turnstone_storage::{Migration, Schema};

use crate::{
    entries::Entries, organising::Organising, pairings::Pairings, presenter::Presenter,
    rounds::Rounds, scoreboards::Scoreboards, tournaments::Tournaments,
};

pub use subscriptions::subscribe;

pub const SCHEMA: Schema = Schema {
    service: "tournament",
    migrations: &[
        Migration::new(1, include_str!("../migrations/1_tournaments.sql")),
        Migration::new(1, include_str!("../migrations/2_refused_messages.sql")),
        Migration::new(1, include_str!("../migrations/3_integrations.sql")),
        Migration::new(
            1,
            include_str!("../migrations/4_by_integration_and_status.sql"),
        ),
        Migration::new(
            1,
            include_str!("../migrations/5_by_integration_and_request.sql"),
        ),
        Migration::new(1, include_str!("../migrations/6_breaks_and_join_codes.sql")),
    ],
};

const OUTBOX: &str = "tournament_outbox";

/// In the order of the export.
pub fn tables() -> Vec<Table> {
    let mut tables = tournaments::store::tables();
    tables.extend(entries::store::tables());
    tables.extend(pairings::store::tables());
    tables.push(Table::outbox(OUTBOX));
    tables
}

/// Starts the service on a database that has [`SCHEMA`].
pub async fn start(context: &Context, routes: &mut Routes) -> Result<()> {
    let tournaments = serve(context, routes);
    let add = Tournaments::create_site_series;
    context.after_rollout(tournaments, add).await
}

/// Not async, or the caller's crate would compile the handlers again.
fn serve(context: &Context, routes: &mut Routes) -> Tournaments {
    let outbox = Outbox::start(context, OUTBOX);
    let watchers = Arc::new(context.start_hub(Topic::Tournament, tournaments::store::versions));
    let tournaments = Tournaments {
        database: context.database.clone(),
        clock: context.clock.clone(),
        directory: context.directory.clone(),
        outbox: outbox.clone(),
        watchers: watchers.clone(),
    };
    let organising = Organising {
        database: context.database.clone(),
        clock: context.clock.clone(),
        directory: context.directory.clone(),
        standing: context.standing.clone(),
        outbox: outbox.clone(),
        tournaments: tournaments.clone(),
    };
    let entries = Entries {
        database: context.database.clone(),
        clock: context.clock.clone(),
        directory: context.directory.clone(),
        lookups: context.lookups.clone(),
        standing: context.standing.clone(),
        outbox: outbox.clone(),
        tournaments: tournaments.clone(),
    };
    let rounds = Rounds {
        database: context.database.clone(),
        clock: context.clock.clone(),
        standing: context.standing.clone(),
        outbox: outbox.clone(),
        tournaments: tournaments.clone(),
        entries: entries.clone(),
        organising: organising.clone(),
    };
    let rest = Duration::from_millis(250);
    context
        .tasks
        .sweep("advance tournaments", rest, &rounds, Rounds::advance_due);
    tournament_service::serve(
        routes,
        grpc::Handler {
            tournaments: tournaments.clone(),
            organising: organising.clone(),
            entries: entries.clone(),
            rounds,
            moderation: moderation::Moderation {
                database: context.database.clone(),
                clock: context.clock.clone(),
                outbox: outbox.clone(),
                tournaments: tournaments.clone(),
            },
            presenter: Presenter {
                database: context.database.clone(),
                directory: context.directory.clone(),
                site: context.site.clone(),
                watchers,
            },
            scoreboards: Scoreboards::new(context, outbox.clone()),
        },
    );
    let internal = grpc::internal::Handler {
        tables: Tables::start(context, tables()),
        tournaments: tournaments.clone(),
        organising,
        entries,
        pairings: Pairings {
            database: context.database.clone(),
            clock: context.clock.clone(),
            outbox,
            tournaments: tournaments.clone(),
        },
    };
    tournament_internal_service::serve(routes, internal);
    tournaments
}
