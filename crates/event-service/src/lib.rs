//! The event feed, and webhooks. Internal to Turnstone.

mod appending;
mod deliveries;
mod event_types;
mod feed;
mod grpc;
mod subscriptions;
mod webhooks;

use std::{sync::Arc, time::Duration};

use ipnet::IpNet;
use turnstone_background::Topic;
use turnstone_http_client::{HttpClient, Networks};
use turnstone_peers::{Context, Outbox, Table, Tables};
use turnstone_rpc::{
    mesh::Routes,
    services::{event_internal_service, event_service},
};
use turnstone_storage::{Migration, Schema};

use crate::{appending::Appending, deliveries::Deliveries, feed::Feed, webhooks::Webhooks};
pub use subscriptions::subscribe;

pub const SCHEMA: Schema = Schema {
    service: "event",
    migrations: &[Migration::new(
        1,
        include_str!("../migrations/1_events.sql"),
    )],
};
const OUTBOX: &str = "event_outbox";

pub struct Settings {
    /// Without a final slash.
    pub public_url: Option<String>,
    /// The private networks that webhooks may reach.
    pub webhook_networks: Vec<IpNet>,
}

pub fn tables() -> Vec<Table> {
    let subjects = [
        feed::store::tables(),
        appending::store::tables(),
        webhooks::store::tables(),
        deliveries::store::tables(),
        vec![Table::outbox(OUTBOX)],
    ];
    subjects.into_iter().flatten().collect()
}

/// Starts the service on a database that has [`SCHEMA`].
pub fn start(context: &Context, settings: Settings, routes: &mut Routes) {
    let http = HttpClient::new(Networks::PublicAnd(settings.webhook_networks));
    let feed = Feed {
        database: context.database.clone(),
        clock: context.clock.clone(),
        directory: context.directory.clone(),
        hub: Arc::new(context.start_hub(Topic::Feed, feed::store::versions)),
        source: settings
            .public_url
            .as_deref()
            .unwrap_or("urn:turnstone")
            .into(),
    };
    let outbox = Outbox::start(context, OUTBOX);
    // A rate needs to have seen its counter at zero.
    for is_delivered in [true, false] {
        deliveries::attempts(is_delivered).increment(0);
    }
    let deliveries = Deliveries {
        database: context.database.clone(),
        clock: context.clock.clone(),
        mesh: context.mesh.clone(),
        tasks: context.tasks.clone(),
        outbox: outbox.clone(),
        http: http.clone(),
        feed: feed.clone(),
    };
    let webhooks = Webhooks {
        database: context.database.clone(),
        clock: context.clock.clone(),
        outbox,
        http,
    };

    Tables::start(context, tables());
    let tasks = &context.tasks;
    tasks.sweep(
        "drop old events",
        Duration::from_secs(5),
        &feed,
        Feed::drop_old,
    );
    let rest = Duration::from_millis(200);
    tasks.sweep(
        "post to webhooks",
        rest,
        &deliveries,
        Deliveries::start_due_lanes,
    );

    let handler = grpc::Handler {
        appending: Appending::start(&feed),
        feed,
        webhooks,
        deliveries,
    };
    event_service::serve(routes, handler.clone());
    event_internal_service::serve(routes, handler);
}
