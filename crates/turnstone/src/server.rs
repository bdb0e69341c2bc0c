//! Wires the stores, the services and the gateway of one process together.

mod dispatcher;
mod health;
mod listener;
mod metric_help;
mod prometheus;
pub mod stores;
mod tls;

use std::{sync::Arc, time::Duration};

use tokio_util::{sync::CancellationToken, task::TaskTracker};
use turnstone_background::{Hints, Tasks};
use turnstone_domain::Clock;
use turnstone_gateway::Gateway;
use turnstone_peers::{
    Context, Directory, FeedDemand, Lookups, Site, StandingCheck, events::Subscriptions,
};
use turnstone_rpc::{
    Mesh, Role,
    mesh::{ClusterSecret, Peer, Routes},
};
use turnstone_storage::Redis;

use crate::Settings;
use dispatcher::Dispatcher;
use health::Health;
use listener::Listener;

/// Long enough for every peer to probe this replica once more, and send its calls elsewhere.
const NOTICE_TO_PEERS: Duration = Duration::from_secs(1);
const TIME_TO_FINISH_CALLS: Duration = Duration::from_secs(6);

/// Dropping it stops it abruptly.
pub struct Server {
    url: String,
    health: Health,
    has_peers: bool,
    closing: CancellationToken,
    connections: TaskTracker,
    tasks: StopOnDrop,
    database: Option<turnstone_storage::Database>,
}

struct StopOnDrop(Tasks);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Server {
    /// Returns once calls are answered. While PostgreSQL is out of reach, it answers only the health
    /// check, and waits.
    pub async fn start(mut settings: Settings, clock: Clock) -> anyhow::Result<Self> {
        let secret = settings.cluster_secret()?;
        // Before `public_url` gets its stand-in for mail.
        let gateway_settings = gateway_settings(&settings);
        let tasks = StopOnDrop(Tasks::default());
        let closing = CancellationToken::new();
        let listener = Listener::bind(&settings, secret.is_some()).await?;
        let health = Health::new(&settings.services).await;
        if let Some(address) = &settings.metrics_listen {
            prometheus::serve(address, health.clone(), &tasks.0).await?;
        }
        let redis = settings.redis_url.as_deref().map(Redis::open).transpose()?;
        if let Some(redis) = &redis {
            turnstone_storage::refuse_misconfigured_redis(redis.check().await)?;
        }
        let database = settings
            .needs_database()
            .then(|| stores::open(&settings))
            .transpose()?;

        let mesh = connect_peers(&settings, secret.as_ref(), &tasks.0);

        let dispatcher = Dispatcher::new(
            mesh.clone(),
            health.clone(),
            secret.clone(),
            closing.clone(),
        );
        let url = listener.url()?;
        if (settings.smtp_url.is_some() || settings.oidc_issuer.is_some())
            && settings.public_url.is_none()
        {
            tracing::warn!(
                "links in mail, and a provider's logins, lead to {url}; to change that, set --public-url"
            );
            settings.public_url = Some(url.clone());
        }
        if settings.oidc_client_secret.is_some() && settings.oidc_issuer.is_none() {
            tracing::warn!("--oidc-client-secret has no effect without --oidc-issuer");
        }
        let connections = listener.serve(dispatcher.clone(), &tasks.0, closing.clone());

        let hints = match &redis {
            Some(redis) => Hints::through_redis(redis.clone(), &tasks.0),
            None => Hints::in_process(settings.database_url.is_none()),
        };
        let mut routes = Routes::default();
        health.serve(&mut routes);
        let has_feed = settings.runs(Role::Event) || mesh.has_peer(Role::Event);
        let feed_demand = (has_feed && database.is_some()).then(FeedDemand::unknown);
        let site = Site::new(&hints);
        if let Some(database) = database.clone() {
            stores::migrate(&database, &settings.services).await?;
            let directory = Directory::new(mesh.clone(), clock.clone(), &hints);
            let lookups = Lookups::start(&mesh);
            let context = Context {
                standing: StandingCheck {
                    directory: directory.clone(),
                    lookups: lookups.clone(),
                    mesh: mesh.clone(),
                    clock: clock.clone(),
                    site: site.clone(),
                },
                site: site.clone(),
                subscriptions: Arc::new(subscriptions()),
                feed_demand: feed_demand.clone().unwrap_or_default(),
                database,
                clock,
                mesh: mesh.clone(),
                hints: hints.clone(),
                tasks: tasks.0.clone(),
                directory,
                lookups,
            };
            start_services(&settings, &context, redis, &mut routes).await?;
        }
        if settings.runs(Role::Bot) {
            turnstone_bot_service::start(
                &mesh,
                &tasks.0,
                settings.bot_threads.into(),
                &mut routes,
            )?;
        }
        mesh.serve(routes);
        if database.is_some() || settings.runs(Role::Gateway) {
            site.follow(&mesh, &tasks.0);
        }
        if let Some(demand) = feed_demand {
            demand.follow(&mesh, &tasks.0).await;
        }
        for role in &settings.services {
            metrics::gauge!("turnstone_service_up", "service" => role.name()).set(1);
        }

        let gateway = match settings.runs(Role::Gateway) {
            true => Some(
                Gateway::start(
                    gateway_settings,
                    mesh,
                    site,
                    &hints,
                    &tasks.0,
                    closing.clone(),
                )
                .await,
            ),
            false => None,
        };
        dispatcher.open(gateway);
        health.follow(database.clone(), &tasks.0).await;
        Ok(Self {
            url,
            health,
            has_peers: secret.is_some(),
            closing,
            connections,
            tasks,
            database,
        })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Fails readiness, ends the streams, and lets running calls finish.
    pub async fn stop(self) {
        self.health.leave().await;
        if self.has_peers {
            tokio::time::sleep(NOTICE_TO_PEERS).await;
        }
        self.closing.cancel();
        self.connections.close();
        let _ = tokio::time::timeout(TIME_TO_FINISH_CALLS, self.connections.wait()).await;
        drop(self.tasks);
        if let Some(database) = self.database
            && let Err(error) = database.checkpoint().await
        {
            tracing::warn!(%error, "the latest records stay in turnstone.db-wal");
        }
    }
}

fn connect_peers(settings: &Settings, secret: Option<&ClusterSecret>, tasks: &Tasks) -> Mesh {
    let peers = settings.peer_addresses().into_iter();
    Mesh::new(
        peers
            .filter_map(|(role, addresses)| {
                Some((role, Peer::start(addresses, secret?.clone(), tasks)))
            })
            .collect(),
    )
}

/// Of every service, wherever it runs: the publisher's outbox holds the subscribers' messages.
fn subscriptions() -> Subscriptions {
    let mut events = Subscriptions::default();
    turnstone_player_service::subscribe(&mut events);
    turnstone_game_service::subscribe(&mut events);
    turnstone_ladder_service::subscribe(&mut events);
    turnstone_matchmaking_service::subscribe(&mut events);
    turnstone_tournament_service::subscribe(&mut events);
    turnstone_event_service::subscribe(&mut events);
    events
}

async fn start_services(
    settings: &Settings,
    context: &Context,
    redis: Option<Redis>,
    routes: &mut Routes,
) -> anyhow::Result<()> {
    for role in Role::ALL.into_iter().filter(|&role| settings.runs(role)) {
        match role {
            Role::Gateway | Role::Bot => {}
            Role::Tournament => turnstone_tournament_service::start(context, routes).await?,

            Role::Player => {
                let site = turnstone_player_service::Settings {
                    public_url: settings.public_url.clone(),
                    smtp_url: settings.smtp_url.clone(),
                    mail_from: settings.mail_from.clone(),
                    provider: settings.provider(),
                    push_networks: settings.webhook_networks.clone(),
                };
                turnstone_player_service::start(context, site, routes).await?
            }
            Role::Game => {
                let vacation = Duration::from_hours(24 * u64::from(settings.vacation_days));
                turnstone_game_service::start(context, vacation, routes).await?
            }
            Role::Event => {
                let site = turnstone_event_service::Settings {
                    public_url: settings.public_url.clone(),
                    webhook_networks: settings.webhook_networks.clone(),
                };
                turnstone_event_service::start(context, site, routes)
            }
            Role::Ladder => turnstone_ladder_service::start(context, routes).await?,
            Role::Matchmaking => {
                turnstone_matchmaking_service::start(context, redis.clone(), routes).await?
            }
        }
    }
    Ok(())
}

fn gateway_settings(settings: &Settings) -> turnstone_gateway::Settings {
    turnstone_gateway::Settings {
        rate_limits: !settings.no_rate_limits,
        trusted_proxies: settings.trusted_proxies.clone(),
        cors_origins: settings.cors_origins.clone(),
        probe: settings.probe(),
        public_url: settings.public_url.clone(),
        web: turnstone_gateway::WebSettings {
            overrides: settings.web_dir.clone(),
            embed_origins: settings.embed_origins.clone(),
        },
    }
}
