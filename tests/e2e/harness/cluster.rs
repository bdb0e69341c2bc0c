use std::process::Command;

use turnstone_test_stores::{PostgresServer, RedisServer, free_port};

use super::{Binary, Player, Proxy, eventually, plain_http::authority, turnstone};

pub const SECRET: &str = "a-secret-for-tests";

/// One process for each replica of each service, on PostgreSQL and Redis.
pub struct Cluster {
    pub replicas: Vec<(&'static str, Binary)>,
    /// Empty, or one in front of PostgreSQL and of each replica that is not a gateway.
    pub proxies: Vec<Proxy>,
    pub postgres: PostgresServer,
    pub redis: RedisServer,
}

impl Cluster {
    pub const ONE_OF_EACH: &str = "gateway player game ladder matchmaking";

    /// `roles` has a word for each replica.
    pub async fn start(roles: &'static str) -> Self {
        Self::start_with(roles, false, |_| ()).await
    }

    pub async fn start_with(
        roles: &'static str,
        is_proxied: bool,
        mut adjust: impl FnMut(&mut Command),
    ) -> Self {
        let postgres = PostgresServer::start();
        let redis = RedisServer::start();
        let mut proxies = Vec::new();
        let mut reach = |address: &str| {
            proxies.extend(is_proxied.then(|| Proxy::start(vec![address.to_owned()])));
            proxies
                .last()
                .map_or(address.to_owned(), |proxy: &Proxy| proxy.address.clone())
        };
        let direct_url = postgres.url();
        let postgres_address = direct_url.split(['@', '/']).nth(3).unwrap();
        let database_url = direct_url.replace(postgres_address, &reach(postgres_address));
        let places: Vec<_> = roles
            .split(' ')
            .map(|role| (role, format!("127.0.0.1:{}", free_port())))
            .collect();
        let services = places.iter().filter(|(role, _)| *role != "gateway");
        let peers: Vec<_> = services
            .map(|(roles, address)| {
                format!(
                    "--peer={}=http://{}",
                    roles.trim_start_matches("gateway,"),
                    reach(address)
                )
            })
            .collect();

        // All at once, so that they race for the migrations and come up in any order.
        let launch = |(role, address): &(&'static str, String)| {
            let mut command = turnstone();
            command
                .args(["serve", "--services", role, "--listen", address])
                .args(&peers);
            command
                .env("TURNSTONE_DATABASE_URL", &database_url)
                .env("TURNSTONE_REDIS_URL", redis.url());
            command.env("TURNSTONE_CLUSTER_SECRET", SECRET);
            adjust(&mut command);
            (*role, Binary::launch(command))
        };
        let mut replicas: Vec<_> = places.iter().map(launch).collect();
        tokio::task::block_in_place(|| {
            replicas
                .iter_mut()
                .for_each(|(_, binary)| binary.await_ready_line())
        });
        Self {
            replicas,
            proxies,
            postgres,
            redis,
        }
    }

    pub fn replica(&mut self, role: &str, number: usize) -> &mut Binary {
        self.replicas
            .iter_mut()
            .filter(|(own, _)| *own == role)
            .nth(number)
            .map(|(_, binary)| binary)
            .unwrap()
    }

    pub fn urls(&self, role: &str) -> Vec<String> {
        self.replicas
            .iter()
            .filter(|(own, _)| *own == role)
            .map(|(_, binary)| binary.url.clone())
            .collect()
    }

    /// One address for all the gateways.
    pub fn load_balancer(&self) -> Proxy {
        Proxy::start(
            self.urls("gateway")
                .iter()
                .map(|url| authority(url).to_owned())
                .collect(),
        )
    }

    pub async fn register<const N: usize>(&self, names: [&str; N]) -> [Player; N] {
        Player::register_all(&self.urls("gateway")[0], names).await
    }

    pub async fn await_readiness(&self, role: &str, expected: bool) {
        let url = &self.urls(role)[0];
        eventually("readiness changes", async || {
            (super::is_serving(url, "").await == Some(expected)).then_some(())
        })
        .await;
    }
}
