use std::{collections::HashMap, net::IpAddr, path::PathBuf};

use anyhow::{bail, ensure};
use clap::builder::BoolishValueParser;
use http::HeaderValue;
use ipnet::IpNet;
use turnstone_player_service::ProviderSettings;
use turnstone_rpc::{
    Role,
    mesh::{ClusterSecret, PeerAddress},
};

use crate::logging::LogFormat;

/// The settings of `turnstone serve`. There is no `Debug`, since several hold secrets.
#[derive(Clone, clap::Parser)]
pub struct Settings {
    /// The address to listen on. Port 0 picks a free one
    #[arg(
        long,
        env = "TURNSTONE_LISTEN",
        value_name = "ADDRESS",
        default_value = "127.0.0.1:8080"
    )]
    pub listen: String,

    /// The folder of the SQLite database, used when there is no --database-url
    #[arg(long, env = "TURNSTONE_DATA_DIR", value_name = "DIR", default_value = DEFAULT_DATA_DIR)]
    pub data_dir: PathBuf,

    /// Keep records in PostgreSQL: postgres://USER:PASSWORD@HOST:5432/DATABASE
    #[arg(
        long,
        env = "TURNSTONE_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    pub database_url: Option<String>,

    /// The most connections that this process opens to PostgreSQL
    #[arg(long, env = "TURNSTONE_DATABASE_CONNECTIONS", value_name = "N", default_value_t = 10,
        value_parser = clap::value_parser!(u16).range(2..))]
    pub database_connections: u16,

    /// Keep the auto-match queue in Redis, and wake watchers through it. Split a cluster's nodes with commas
    #[arg(
        long,
        env = "TURNSTONE_REDIS_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    pub redis_url: Option<String>,

    /// The services that this process runs
    #[arg(long, env = "TURNSTONE_SERVICES", value_name = "NAMES", value_delimiter = ',', default_values_t = Role::ALL)]
    pub services: Vec<Role>,

    /// Where a service runs that this process does not. Repeat it, or split with commas
    #[arg(long = "peer", env = "TURNSTONE_PEER", value_name = "SERVICE=URL", value_parser = parse_peers)]
    pub peers: Vec<Peers>,

    /// What services show each other: 16 characters or more. Of several, split by commas, the first is sent and all are accepted
    #[arg(
        long,
        env = "TURNSTONE_CLUSTER_SECRET",
        value_name = "TEXT",
        hide_env_values = true
    )]
    pub cluster_secret: Option<String>,

    /// Serve TLS with the certificate chain in this PEM file
    #[arg(
        long,
        env = "TURNSTONE_TLS_CERT",
        value_name = "FILE",
        requires = "tls_key"
    )]
    pub tls_cert: Option<PathBuf>,

    /// The PEM file with the private key of --tls-cert
    #[arg(
        long,
        env = "TURNSTONE_TLS_KEY",
        value_name = "FILE",
        requires = "tls_cert"
    )]
    pub tls_key: Option<PathBuf>,

    /// An address or network whose X-Forwarded-For is believed. Repeat it, or split with commas
    #[arg(long = "trusted-proxy", env = "TURNSTONE_TRUSTED_PROXY", value_name = "CIDR", value_delimiter = ',', value_parser = parse_network)]
    pub trusted_proxies: Vec<IpNet>,

    /// An origin whose pages may call the API, or * for all. Repeat it, or split with commas
    #[arg(long = "cors-origin", env = "TURNSTONE_CORS_ORIGIN", value_name = "ORIGIN", value_delimiter = ',',
        value_parser = turnstone_gateway::parse_origin)]
    pub cors_origins: Vec<HeaderValue>,

    /// An origin whose pages may show a board in a frame, or * for all. Repeat it, or split with commas
    #[arg(long = "embed-origin", env = "TURNSTONE_EMBED_ORIGIN", value_name = "ORIGIN", value_delimiter = ',',
        value_parser = turnstone_gateway::parse_origin)]
    pub embed_origins: Vec<HeaderValue>,

    /// A private network that webhooks and Web Push may reach. Repeat it, or split with commas
    #[arg(long = "webhook-network", env = "TURNSTONE_WEBHOOK_NETWORK", value_name = "CIDR", value_delimiter = ',', value_parser = parse_network)]
    pub webhook_networks: Vec<IpNet>,

    /// Let players log in through this OpenID Connect provider. It sends them back to --public-url/login/callback
    #[arg(
        long,
        env = "TURNSTONE_OIDC_ISSUER",
        value_name = "URL",
        requires = "oidc_client_id"
    )]
    pub oidc_issuer: Option<String>,

    /// What the provider knows this site by
    #[arg(
        long,
        env = "TURNSTONE_OIDC_CLIENT_ID",
        value_name = "ID",
        requires = "oidc_issuer"
    )]
    pub oidc_client_id: Option<String>,

    /// The site's secret at the provider, unless it is a public client
    #[arg(
        long,
        env = "TURNSTONE_OIDC_CLIENT_SECRET",
        value_name = "TEXT",
        hide_env_values = true
    )]
    pub oidc_client_secret: Option<String>,

    /// The provider's name on the button. Without it, the host of --oidc-issuer
    #[arg(
        long,
        env = "TURNSTONE_OIDC_NAME",
        value_name = "TEXT",
        requires = "oidc_issuer"
    )]
    pub oidc_name: Option<String>,

    /// Clocks stop while gateways get no answer at this address. With --trusted-proxy, it defaults to --public-url
    #[arg(long, env = "TURNSTONE_PROBE_URL", value_name = "URL", value_parser = turnstone_gateway::parse_probe_url)]
    pub probe_url: Option<tonic::transport::Endpoint>,

    /// The site's address, for the links in mail, invitations and the news feed
    #[arg(long, env = "TURNSTONE_PUBLIC_URL", value_name = "URL", value_parser = parse_public_url)]
    pub public_url: Option<String>,

    /// Send mail: smtps://USER:PASSWORD@HOST, smtp://USER:PASSWORD@HOST:587 (STARTTLS), or smtp://HOST
    #[arg(
        long,
        env = "TURNSTONE_SMTP_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    pub smtp_url: Option<String>,

    /// The sender of mail. Without it, turnstone@ the host of --public-url
    #[arg(long, env = "TURNSTONE_MAIL_FROM", value_name = "ADDRESS")]
    pub mail_from: Option<String>,

    /// A folder whose files take the place of the web client's own, read on each request
    #[arg(long, env = "TURNSTONE_WEB_DIR", value_name = "DIR")]
    pub web_dir: Option<PathBuf>,

    /// How many threads think for the built-in bots and for reviews, at a low priority
    #[arg(long, env = "TURNSTONE_BOT_THREADS", value_name = "N", default_value_t = 1,
        value_parser = clap::value_parser!(u16).range(1..=256))]
    pub bot_threads: u16,

    /// The days of vacation that each player has in a calendar year
    #[arg(long, env = "TURNSTONE_VACATION_DAYS", value_name = "N", default_value_t = 30,
        value_parser = clap::value_parser!(u16).range(..=300))]
    pub vacation_days: u16,

    /// Lift the limits on calls, streams and wrong passwords, for tests and benchmarks
    #[arg(long, env = "TURNSTONE_NO_RATE_LIMITS", value_parser = BoolishValueParser::new())]
    pub no_rate_limits: bool,

    /// Serve Prometheus metrics at /metrics on this address
    #[arg(long, env = "TURNSTONE_METRICS_LISTEN", value_name = "ADDRESS")]
    pub metrics_listen: Option<String>,

    /// The form of the log on stderr
    #[arg(
        long,
        env = "TURNSTONE_LOG_FORMAT",
        value_name = "FORMAT",
        default_value = "text"
    )]
    pub log_format: LogFormat,

    /// How much Turnstone logs: error, warn, info or debug
    #[arg(
        long,
        env = "TURNSTONE_LOG_LEVEL",
        value_name = "LEVEL",
        default_value = "info"
    )]
    pub log_level: tracing::Level,
}

pub const DEFAULT_DATA_DIR: &str = "turnstone-data";

/// The value of one `--peer`.
#[derive(Clone)]
pub struct Peers(Vec<(Role, PeerAddress)>);

/// Reads `game=URL,URL,player=URL`: a URL without a name belongs to the name before it.
fn parse_peers(text: &str) -> Result<Peers, String> {
    let mut peers = Vec::new();
    let mut role = None;
    for mut item in text.split([',', ' ', '\n']).filter(|item| !item.is_empty()) {
        if let Some((name, address)) = item.split_once('=') {
            (role, item) = (Some(name.parse()?), address);
        }
        peers.push((
            role.ok_or("a peer looks like game=http://game:8080")?,
            item.parse()?,
        ));
    }
    Ok(Peers(peers))
}

fn parse_public_url(text: &str) -> Result<String, &'static str> {
    let url = text.trim().parse::<http::Uri>().ok().filter(|url| {
        matches!(url.scheme_str(), Some("http" | "https"))
            && url.path() == "/"
            && url.query().is_none()
    });
    url.map(|url| url.to_string().trim_end_matches('/').to_owned())
        .ok_or("the URL must look like https://turnstone.example.org, without a path")
}

fn parse_network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    let network = text
        .parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| "it is an address or a network, such as 10.42.7.0/28")
}

impl Settings {
    pub fn runs(&self, role: Role) -> bool {
        self.services.contains(&role)
    }

    pub fn probe(&self) -> Option<tonic::transport::Endpoint> {
        let proxied = self
            .public_url
            .as_ref()
            .filter(|_| !self.trusted_proxies.is_empty());
        let implied = || turnstone_gateway::parse_probe_url(proxied?).ok();
        self.probe_url.clone().or_else(implied)
    }

    pub fn provider(&self) -> Option<ProviderSettings> {
        Some(ProviderSettings {
            issuer: self.oidc_issuer.clone()?,
            client_id: self.oidc_client_id.clone()?,
            client_secret: self.oidc_client_secret.clone(),
            name: self.oidc_name.clone(),
        })
    }

    pub fn needs_database(&self) -> bool {
        self.services
            .iter()
            .any(|role| !matches!(role, Role::Gateway | Role::Bot))
    }

    /// A peer for a service that runs here is left out, so one list of peers fits every process.
    pub fn peer_addresses(&self) -> HashMap<Role, Vec<PeerAddress>> {
        let mut addresses: HashMap<_, Vec<_>> = HashMap::new();
        for (role, address) in self.peers.iter().flat_map(|peers| &peers.0) {
            if !self.runs(*role) {
                addresses.entry(*role).or_default().push(address.clone());
            }
        }
        addresses
    }

    /// Parsed here and not by clap, whose complaint would quote the secret.
    pub fn cluster_secret(&self) -> anyhow::Result<Option<ClusterSecret>> {
        let Some(text) = &self.cluster_secret else {
            ensure!(
                self.runs(Role::Gateway) && self.peer_addresses().is_empty(),
                "services in separate processes need a secret. Give each the same --cluster-secret \
                 (or TURNSTONE_CLUSTER_SECRET), such as the output of `openssl rand -hex 32`"
            );
            return Ok(None);
        };
        match text.parse() {
            Ok(secret) => Ok(Some(secret)),
            Err(rule) => bail!("--cluster-secret is not valid: {rule}"),
        }
    }
}
