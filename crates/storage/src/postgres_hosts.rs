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
use tokio_postgres::{Client, Config, Error};
use tokio_postgres_rustls::MakeRustlsConnect;
use tokio_util::sync::CancellationToken;

use crate::lock;

/// For one host's whole handshake, while another is left to try.
pub(crate) const TIME_FOR_A_HOST: Duration = Duration::from_secs(2);

/// A URL for each of the hosts in `url`. The driver would try them in turn, but times only TCP.
pub(crate) fn split(url: &str) -> Vec<String> {
    let Some(scheme) = url.find("://") else {
        return vec![url.to_owned()];
    };
    let (before, rest) = url.split_at(url.find('@').map_or(scheme + 3, |at| at + 1));
    let (hosts, after) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    hosts
        .split(',')
        .map(|host| format!("{before}{host}{after}"))
        .collect()
}

#[derive(Clone)]
pub(crate) struct Hosts(Arc<Inner>);

struct Inner {
    configs: Vec<Config>,
    tls: MakeRustlsConnect,
    /// The one that last took a connection. It is tried first.
    primary: AtomicUsize,
    /// Ends every open connection.
    connections: Mutex<CancellationToken>,
    search: tokio::sync::Mutex<()>,
}

impl Hosts {
    pub(crate) fn new(configs: Vec<Config>, tls: MakeRustlsConnect) -> Self {
        Self(Arc::new(Inner {
            configs,
            tls,
            primary: AtomicUsize::new(0),
            connections: Mutex::default(),
            search: tokio::sync::Mutex::new(()),
        }))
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
            if let Ok(Ok(_)) = timeout(TIME_FOR_A_HOST, self.connect_to(host)).await {
                return;
            }
        }
    }

    fn in_turn(&self) -> Vec<usize> {
        let primary = self.0.primary.load(Relaxed);
        (primary..self.0.configs.len()).chain(0..primary).collect()
    }

    async fn connect_to(&self, host: usize) -> Result<(Client, JoinHandle<()>), Error> {
        let (client, connection) = self.0.configs[host].connect(self.0.tls.clone()).await?;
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
    fn connect(&self, _: &Config) -> BoxFuture<'_, Result<(Client, JoinHandle<()>), Error>> {
        Box::pin(async {
            let mut hosts = self.in_turn();
            let last = hosts.pop().unwrap_or(0);
            let mut refusal = None;
            for host in hosts {
                match timeout(TIME_FOR_A_HOST, self.connect_to(host)).await {
                    Ok(Ok(connected)) => return Ok(connected),
                    // Such as a wrong password, which says more than that a standby is read-only.
                    Ok(Err(error)) if error.code().is_some() => refusal = Some(error),
                    _ => {}
                }
            }
            self.connect_to(last)
                .await
                .map_err(|error| refusal.unwrap_or(error))
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_host_keeps_the_rest_of_the_url() {
        assert_eq!(
            super::split("postgres://me:a,b@one:1,[::1]:2/site?options=x,y"),
            [
                "postgres://me:a,b@one:1/site?options=x,y",
                "postgres://me:a,b@[::1]:2/site?options=x,y"
            ]
        );
        assert_eq!(super::split("host=one user=me"), ["host=one user=me"]);
    }
}
