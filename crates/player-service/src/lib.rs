//! Accounts, the community and the site's pages: a module for each subject. Internal to Turnstone.

mod account_status;
mod accounts;
mod addresses;
mod audit;
mod codes;
mod display_names;
mod email;
mod export;
mod external_players;
mod facts;
mod fair_play;
mod grpc;
mod identities;
mod invitations;
mod keys;
mod local_time;
mod membership;
mod messages;
mod moderation;
mod notices;
mod overviews;
mod pages;
mod passwords;
mod players;
mod presence;
mod profiles;
mod provider;
mod push;
mod quota;
mod relations;
mod renaming;
mod reports;
mod second_factors;
mod secrets;
mod sentences;
mod site;

mod settings;
mod subscriptions;
mod tokens;

use std::{sync::Arc, time::Duration};

use turnstone_background::Topic;
use turnstone_http_client::Networks;
use turnstone_peers::{Context, Outbox, Table, Tables};
use turnstone_rpc::{
    mesh::Routes,
    services::{
        account_service, admin_service, email_service, login_service, message_service,
        player_internal_service, player_service, profile_service, provider_service, push_service,
        relation_service, site_service,
    },
};
use turnstone_storage::{Migration, Schema};

use account_status::AccountStatus;
use addresses::Addresses;
pub use moderation::{remove_second_factor, set_admin};
use presence::Presence;

pub use keys::Keys;
pub use settings::{ProviderSettings, Settings};
pub use subscriptions::subscribe;

pub const SCHEMA: Schema = Schema {
    service: "player",
    migrations: &[
        Migration::new(1, include_str!("../migrations/1_accounts.sql")),
        Migration::new(
            1,
            include_str!("../migrations/2_expiry_and_pending_address.sql"),
        ),
        Migration::new(1, include_str!("../migrations/3_players_by_review.sql")),
        Migration::new(1, include_str!("../migrations/4_logins_by_use.sql")),
        Migration::new(1, include_str!("../migrations/5_integrations.sql")),
        Migration::new(1, include_str!("../migrations/6_players_by_look.sql")),
        Migration::new(
            1,
            include_str!("../migrations/7_players_by_display_look.sql"),
        ),
        Migration::new(1, include_str!("../migrations/8_tokens_by_expiry.sql")),
        Migration::new(1, include_str!("../migrations/9_challenge_variants.sql")),
        Migration::new(1, include_str!("../migrations/10_bots_to_list.sql")),
        Migration::new(1, include_str!("../migrations/11_moderation.sql")),
        Migration::new(
            1,
            include_str!("../migrations/12_site_reports_by_subject.sql"),
        ),
        Migration::new(
            1,
            include_str!("../migrations/13_site_audit_log_by_subject.sql"),
        ),
        Migration::new(
            1,
            include_str!("../migrations/14_players_by_suspension.sql"),
        ),
        Migration::new(1, include_str!("../migrations/15_players_by_mute.sql")),
        Migration::new(
            1,
            include_str!("../migrations/16_players_by_membership.sql"),
        ),
        Migration::new(1, include_str!("../migrations/17_players_admins.sql")),
        Migration::new(1, include_str!("../migrations/18_players_by_email.sql")),
        Migration::new(1, include_str!("../migrations/19_push.sql")),
    ],
};

const OUTBOX: &str = "player_outbox";

/// In the order of the export.
pub fn tables() -> Vec<Table> {
    let subjects = [
        players::tables(),
        renaming::tables(),
        identities::tables(),
        keys::tables(),
        tokens::tables(),
        push::tables(),
        second_factors::tables(),
        secrets::tables(),
        relations::tables(),
        messages::tables(),
        notices::tables(),
        invitations::tables(),
        reports::tables(),
        addresses::tables(),
        audit::tables(),
        fair_play::tables(),
        site::tables(),
        codes::tables(),
        email::tables(),
        membership::tables(),
        pages::tables(),
        passwords::tables(),
        presence::tables(),
        profiles::tables(),
        quota::tables(),
        vec![Table::outbox(OUTBOX)],
    ];
    subjects.into_iter().flatten().collect()
}

/// Starts the service on a database that has [`SCHEMA`].
pub async fn start(
    context: &Context,
    settings: Settings,
    routes: &mut Routes,
) -> anyhow::Result<()> {
    pages::add_shipped(&context.database, context.clock.now()).await?;
    let addresses = Addresses::open(&context.database, &context.clock).await?;
    serve(context, settings, addresses, routes)
}

/// Not async, or the caller's crate would compile the handlers again.
fn serve(
    context: &Context,
    settings: Settings,
    addresses: Addresses,
    routes: &mut Routes,
) -> anyhow::Result<()> {
    let Context {
        database,
        clock,
        hints,
        directory,
        tasks,
        ..
    } = context;
    let outbox = Outbox::start(context, OUTBOX);
    let mailer = email::Mailer::start(context, &settings)?.map(Arc::new);
    // Empty if it is not known, which makes each link a bare path.
    let public_url: Arc<str> = settings.public_url.unwrap_or_default().into();
    let tables = Tables::start(context, tables());

    let players = players::Players {
        database: database.clone(),
        clock: clock.clone(),
        hints: hints.clone(),
        outbox: outbox.clone(),
    };
    let networks = Networks::PublicAnd(settings.push_networks);
    let push = push::Push::new(context, players.clone(), public_url.clone(), networks);
    let presence = Presence {
        database: database.clone(),
        clock: clock.clone(),
        last_seen: Arc::default(),
    };
    let tokens = tokens::Tokens {
        database: database.clone(),
        clock: clock.clone(),
        hints: hints.clone(),
        presence: presence.clone(),
        addresses: addresses.clone(),
    };
    let second_factors = second_factors::SecondFactors {
        database: database.clone(),
        clock: clock.clone(),
        tokens: tokens.clone(),
    };
    let site = site::Site {
        database: database.clone(),
        clock: clock.clone(),
        hints: hints.clone(),
    };
    let sentences = sentences::Sentences {
        mesh: context.mesh.clone(),
        directory: directory.clone(),
    };
    let inboxes = Arc::new(context.start_hub(Topic::Inbox, messages::versions));
    let notices = notices::Notices {
        database: database.clone(),
        clock: clock.clone(),
        inboxes: inboxes.clone(),
        sentences: sentences.clone(),
    };
    let passwords = passwords::Passwords {
        database: database.clone(),
        clock: clock.clone(),
        hash_pool: Arc::new(passwords::HashPool::new()),
        tokens: tokens.clone(),
    };
    let profiles = profiles::Profiles {
        database: database.clone(),
        clock: clock.clone(),
        players: players.clone(),
    };
    let relations = relations::Relations {
        database: database.clone(),
        clock: clock.clone(),
        outbox: outbox.clone(),
        players: players.clone(),
        profiles: profiles.clone(),
    };
    let invitations = invitations::Invitations {
        database: database.clone(),
        clock: clock.clone(),
        outbox: outbox.clone(),
        public_url: public_url.clone(),
        players: players.clone(),
        profiles: profiles.clone(),
    };
    let accounts = accounts::Accounts {
        database: database.clone(),
        clock: clock.clone(),
        players: players.clone(),
        passwords: passwords.clone(),
        tokens: tokens.clone(),
        invitations: invitations.clone(),
        second_factors: second_factors.clone(),
    };
    let status = AccountStatus {
        database: database.clone(),
        clock: clock.clone(),
        outbox,
        lookups: context.lookups.clone(),
        tables: tables.clone(),
        players: players.clone(),
        passwords: passwords.clone(),
    };
    let keys = Keys {
        database: database.clone(),
        clock: clock.clone(),
    };
    let external = external_players::ExternalPlayers {
        database: database.clone(),
        clock: clock.clone(),
        directory: directory.clone(),
        players: players.clone(),
        accounts: accounts.clone(),
        tokens: tokens.clone(),
        status: status.clone(),
    };
    let client = settings
        .provider
        .map(|provider| provider::Client::new(provider, &public_url));
    let provider = provider::Provider {
        database: database.clone(),
        accounts: accounts.clone(),
        client: client.transpose()?.map(Arc::new),
    };
    let messages = messages::Messages {
        database: database.clone(),
        clock: clock.clone(),
        inboxes,
        notices: notices.clone(),
    };
    let facts = facts::Facts {
        database: database.clone(),
        clock: clock.clone(),
        can_mail: mailer.is_some(),
    };
    let email = email::Email {
        database: database.clone(),
        clock: clock.clone(),
        directory: directory.clone(),
        public_url: public_url.clone(),
        mailer,
        players: players.clone(),
        passwords: passwords.clone(),
        accounts: accounts.clone(),
    };
    let memberships = membership::Memberships {
        notices: notices.clone(),
        database: database.clone(),
        clock: clock.clone(),
        players: players.clone(),
    };
    let reports = reports::Reports {
        addresses: addresses.clone(),
        players: players.clone(),
        notices: notices.clone(),
        database: database.clone(),
        clock: clock.clone(),
        directory: directory.clone(),
    };
    let audit_log = audit::AuditLog {
        sentences,
        database: database.clone(),
        clock: clock.clone(),
        directory: directory.clone(),
    };
    let pages = pages::Pages {
        database: database.clone(),
        clock: clock.clone(),
        public_url: public_url.clone(),
    };
    // A rate needs to have seen its counter at zero.
    fair_play::reports_made().increment(0);
    let fair_play = fair_play::FairPlay {
        addresses: addresses.clone(),
        database: database.clone(),
        clock: clock.clone(),
        players: players.clone(),
    };
    let renaming = renaming::Renaming {
        clock: clock.clone(),
        players: players.clone(),
        notices: notices.clone(),
    };
    let overviews = overviews::Overviews {
        database: database.clone(),
        clock: clock.clone(),
        profiles: profiles.clone(),
        memberships: memberships.clone(),
    };
    let moderation = moderation::Moderation {
        notices,
        email: email.clone(),
        clock: clock.clone(),
        public_url,
        players,
        passwords: passwords.clone(),
        tokens: tokens.clone(),
        status: status.clone(),
    };
    let exporter = export::Exporter {
        mesh: context.mesh.clone(),
        tables,
    };

    let rest = Duration::from_mins(1);
    tasks.sweep("date old logins", rest, &tokens, tokens::Tokens::date_old);
    let rest = Duration::from_secs(1);
    tasks.sweep("review accounts", rest, &status, AccountStatus::review_due);
    let rest = Duration::from_millis(500);
    tasks.sweep("record who is here", rest, &presence, Presence::record);
    tasks.sweep("record addresses", rest, &addresses, Addresses::record);
    tasks.sweep(
        "count who is here",
        Duration::from_secs(15),
        &presence,
        Presence::measure,
    );

    account_service::serve(
        routes,
        grpc::account::Handler {
            memberships: memberships.clone(),
            reports: reports.clone(),
            passwords: passwords.clone(),
            status,
            exporter,
            external: external.clone(),
        },
    );
    admin_service::serve(
        routes,
        grpc::admin::Handler {
            moderation,
            overviews,
            renaming,
            second_factors: second_factors.clone(),
            site: site.clone(),
            memberships,
            pages: pages.clone(),
            reports: reports.clone(),
            audit_log: audit_log.clone(),
            keys: keys.clone(),
        },
    );
    email_service::serve(routes, email.clone());
    login_service::serve(
        routes,
        grpc::logins::Handler {
            tokens: tokens.clone(),
            passwords: passwords.clone(),
            second_factors,
        },
    );
    message_service::serve(routes, messages.clone());
    player_service::serve(
        routes,
        grpc::players::Handler {
            accounts: accounts.clone(),
            passwords,
            tokens: tokens.clone(),
            profiles: profiles.clone(),
            external,
        },
    );
    profile_service::serve(routes, profiles.clone());
    provider_service::serve(routes, provider);
    push_service::serve(routes, push.clone());
    relation_service::serve(
        routes,
        grpc::relations::Handler {
            relations: relations.clone(),
            invitations,
        },
    );
    site_service::serve(
        routes,
        grpc::site::Handler {
            pages,
            reports,
            profiles,
            quoting: reports::Quoting {
                database: database.clone(),
                mesh: context.mesh.clone(),
            },
            site,
            known_site: context.site.clone(),
        },
    );
    player_internal_service::serve(
        routes,
        grpc::internal::Handler {
            tokens,
            keys,
            facts,
            accounts,
            relations,
            audit_log,
            email,
            messages,
            fair_play,
            push,
        },
    );
    Ok(())
}
