//! Finds the primary among a URL's hosts, and leaves one that has hung or turned read-only.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use deadpool_postgres::Connect;
use futures_util::future::BoxFuture;
use tokio::{task::JoinHandle, time::timeout};
use tokio_postgres::{Client, Config, Error, config::SslMode, error::SqlState};
use tokio_postgres_rustls::MakeRustlsConnect;
use tokio_util::sync::CancellationToken;

use crate::{lock, postgres_session, postgres_url::DatabaseUrl};

type Connected = (Client, JoinHandle<()>);

#[derive(Clone)]
pub(crate) struct Hosts(Arc<Inner>);

struct Inner {
    configs: Vec<Config>,
    /// For one host's whole handshake, while another is left to try.
    time_for_a_host: Duration,
    ssl_modes: (SslMode, Option<SslMode>),
    tls: MakeRustlsConnect,
    /// The one that last took a connection. It is tried first.
    primary: AtomicUsize,
    /// Ends every open connection.
    connections: Mutex<CancellationToken>,
    search: tokio::sync::Mutex<()>,
}

/// A pooler refuses settings at the start of a connection, and an old server those that it lacks.
fn refuses_settings(error: &Error) -> bool {
    error.as_db_error().is_some_and(|refusal| {
        refusal.message().contains("options") || *refusal.code() == SqlState::UNDEFINED_OBJECT
    })
}

impl Hosts {
    pub(crate) fn new(url: DatabaseUrl) -> Result<Self, rustls::Error> {
        Ok(Self(Arc::new(Inner {
            configs: url.hosts,
            time_for_a_host: url.connect_timeout,
            ssl_modes: url.ssl_modes,
            tls: url.trust.connector()?,
            primary: AtomicUsize::new(0),
            connections: Mutex::default(),
            search: tokio::sync::Mutex::new(()),
        })))
    }

    /// For trying them all. The last has 3 seconds more.
    pub(crate) fn time_to_connect(&self) -> Duration {
        Duration::from_secs(3) + self.0.time_for_a_host * self.0.configs.len() as u32
    }

    /// Statements that are under way fail, and the pool connects afresh.
    pub(crate) fn disconnect(&self) {
        std::mem::take(&mut *lock(&self.0.connections)).cancel();
    }

    /// Leaves a primary that gives no answer, but only for another that takes writes. One that is
    /// merely slow would gather the connections that were left behind.
    pub(crate) async fn fail_over(self) {
        let Ok(_only_search) = self.0.search.try_lock() else {
            return;
        };
        for host in self.in_turn().into_iter().skip(1) {
            if let Ok(Ok(_)) = timeout(self.0.time_for_a_host, self.connect_to(host, "")).await {
                return;
            }
        }
    }

    fn in_turn(&self) -> Vec<usize> {
        let primary = self.0.primary.load(Relaxed);
        (primary..self.0.configs.len()).chain(0..primary).collect()
    }

    /// `settings` are like `-c name=value`. The connection does without them if they are refused.
    pub(crate) async fn connect_with(&self, settings: &str) -> Result<Connected, Error> {
        let mut hosts = self.in_turn();
        let last = hosts.pop().unwrap_or(0);
        let mut refusal = None;
        for host in hosts {
            match timeout(self.0.time_for_a_host, self.connect_to(host, settings)).await {
                Ok(Ok(connected)) => return Ok(connected),
                // Such as a wrong password, which says more than that a standby is read-only.
                Ok(Err(error)) if error.code().is_some() => refusal = Some(error),
                _ => {}
            }
        }
        self.connect_to(last, settings)
            .await
            .map_err(|error| refusal.unwrap_or(error))
    }

    async fn connect_to(&self, host: usize, settings: &str) -> Result<Connected, Error> {
        let mut settings = Some(settings).filter(|settings| !settings.is_empty());
        let (mut ssl_mode, mut other_ssl_mode) = self.0.ssl_modes;
        let mut first_refusal = None;
        let (client, connection) = loop {
            let mut config = self.0.configs[host].clone();
            if let Some(settings) = settings {
                config.options(format!(
                    "{} {settings}",
                    config.get_options().unwrap_or_default()
                ));
            }
            let error = match config.ssl_mode(ssl_mode).connect(self.0.tls.clone()).await {
                Ok(connected) => break connected,
                Err(error) => error,
            };
            if refuses_settings(&error) && settings.take().is_some() {
                continue;
            }
            // No line of pg_hba.conf fits, which one may with or without TLS.
            let fits_no_rule = error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION);
            match other_ssl_mode.take().filter(|_| fits_no_rule) {
                Some(other) => (ssl_mode, first_refusal) = (other, Some(error)),
                None => return Err(first_refusal.filter(|_| fits_no_rule).unwrap_or(error)),
            }
        };
        if self.0.primary.swap(host, Relaxed) != host {
            tracing::info!("the primary is now host {} of --database-url", host + 1);
            self.disconnect();
        }
        let running = lock(&self.0.connections)
            .clone()
            .run_until_cancelled_owned(connection);
        let task = tokio::spawn(async {
            if let Some(Err(error)) = running.await {
                tracing::debug!(%error, "a connection to PostgreSQL broke");
            }
        });
        Ok((client, task))
    }
}

impl Connect for Hosts {
    fn connect(&self, _: &Config) -> BoxFuture<'_, Result<Connected, Error>> {
        Box::pin(self.connect_with(&postgres_session::AT_CONNECTION))
    }
}
