//! Accounts, the community and the site's pages: a module for each subject. Internal to Turnstone.

mod accounts;
mod admins;
mod api_tokens;
mod audit;
mod bots;
mod changes;
mod closing;
mod code_mails;
mod codes;
mod countries;
mod email;
mod expiry;
mod export;
mod facts;
mod grpc;
mod guessing;
mod guests;
mod invitations;
mod mail;
mod markdown;
mod membership;
mod messages;
mod moderation;
mod name;
mod pages;
mod password;
mod presence;
mod profiles;
mod quota;
mod recovery;
mod relations;
mod reminders;
mod reports;
mod review;
mod search;
mod smtp;
mod store;
mod subscriptions;
mod token;

use std::{sync::Arc, time::Duration};

use turnstone_api::{
    internal::v1::player_internal_service_server::PlayerInternalServiceServer, v1,
};
use turnstone_background::{Hub, Topic};
use turnstone_domain::id_kind;
use turnstone_peers::{Context, Outbox};
use turnstone_rpc::mesh::Routes;
use turnstone_storage::{Migration, Schema};

pub use admins::set_admin;

pub use export::tables;
pub use subscriptions::subscribe;

pub const SCHEMA: Schema = Schema {
    service: "player",
    migrations: &[
        Migration {
            sql: include_str!("../migrations/1_accounts.sql"),
            oldest_reader: 1,
        },
        Migration {
            sql: include_str!("../migrations/2_expiry_and_pending_address.sql"),
            oldest_reader: 1,
        },
    ],
};

/// There is no `Debug`, since the SMTP URL may hold a password.
pub struct Settings {
    /// Without a final slash.
    pub public_url: Option<String>,
    pub smtp_url: Option<String>,
    pub mail_from: Option<String>,
}

#[derive(Clone)]
struct Players {
    context: Context,
    hash_pool: Arc<password::HashPool>,
    outbox: Outbox,
    /// Empty if it is not known, which makes each link a bare path.
    public_url: Arc<str>,
    mailer: Option<Arc<mail::Mailer>>,
    presence: Arc<presence::Presence>,
    inboxes: Arc<Hub<id_kind::Player, ()>>,
}

/// Starts the service on a database that has [`SCHEMA`].
pub async fn start(
    context: &Context,
    settings: Settings,
    routes: &mut Routes,
) -> anyhow::Result<()> {
    pages::add_shipped(context).await?;
    serve(context, settings, routes)
}

/// Not async, or the caller's crate would compile the servers again.
fn serve(context: &Context, settings: Settings, routes: &mut Routes) -> anyhow::Result<()> {
    let players = Players {
        context: context.clone(),
        hash_pool: Arc::new(password::HashPool::new()),
        outbox: Outbox::start(context, "player_outbox"),
        mailer: mail::Mailer::start(context, &settings)?.map(Arc::new),
        public_url: settings.public_url.unwrap_or_default().into(),
        presence: Arc::default(),
        inboxes: Arc::new(context.start_hub(Topic::Inbox, messages::versions)),
    };
    let tasks = &context.tasks;
    let minute = Duration::from_mins(1);

    tasks.sweep(
        "delete what has expired",
        minute,
        context,
        expiry::delete_expired,
    );
    tasks.sweep(
        "review accounts",
        Duration::from_secs(1),
        &players,
        Players::review_due,
    );
    tasks.sweep(
        "record who is here",
        Duration::from_millis(500),
        &players,
        Players::record_presence,
    );
    routes.add(v1::account_service_server::AccountServiceServer::new(
        players.clone(),
    ));
    routes.add(v1::admin_service_server::AdminServiceServer::new(
        players.clone(),
    ));
    routes.add(v1::email_service_server::EmailServiceServer::new(
        players.clone(),
    ));
    routes.add(v1::message_service_server::MessageServiceServer::new(
        players.clone(),
    ));
    routes.add(v1::player_service_server::PlayerServiceServer::new(
        players.clone(),
    ));
    routes.add(v1::profile_service_server::ProfileServiceServer::new(
        players.clone(),
    ));
    routes.add(v1::relation_service_server::RelationServiceServer::new(
        players.clone(),
    ));
    routes.add(v1::site_service_server::SiteServiceServer::new(
        players.clone(),
    ));
    routes.add(PlayerInternalServiceServer::new(players));
    Ok(())
}
