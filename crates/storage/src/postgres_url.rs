//! Reads `--database-url` as libpq would. No error quotes the URL, since it may hold a password.

use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::{
    Config,
    config::{ChannelBinding, SslMode},
};

use crate::{Error, postgres_tls::Trust};

/// A later parameter of the same name replaces one of these.
const DEFAULTS: &str = concat!(
    "target_session_attrs=read-write&tcp_user_timeout=10000&keepalives_idle=5&keepalives_interval=2",
    "&application_name=turnstone-",
    env!("CARGO_PKG_VERSION")
);
/// Those that the driver reads as libpq does.
const PASSED_ON: [&str; 15] = [
    "application_name",
    "channel_binding",
    "dbname",
    "host",
    "hostaddr",
    "keepalives",
    "keepalives_idle",
    "keepalives_interval",
    "load_balance_hosts",
    "options",
    "password",
    "port",
    "sslnegotiation",
    "tcp_user_timeout",
    "user",
];

pub(crate) struct DatabaseUrl {
    /// One for each host. The driver would try them in turn, but times only TCP.
    pub hosts: Vec<Config>,
    /// For one host's whole handshake.
    pub connect_timeout: Duration,
    /// The first to try, and then one for a server that refuses that.
    pub ssl_modes: (SslMode, Option<SslMode>),
    pub trust: Trust,
}

#[derive(Default)]
struct Parameters {
    for_driver: String,
    connect_timeout: Option<Duration>,
    ssl_mode: Option<String>,
    root_certificate: Option<String>,
}

fn malformed() -> Error {
    Error::Setup("--database-url must look like postgres://USER:PASSWORD@HOST:5432/DATABASE".into())
}

fn refused(name: &str, why: &str) -> Error {
    // What stands where a name should may be part of a password.
    let is_name = name.len() < 40 && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    match is_name {
        true => Error::Setup(format!("the parameter {name} of --database-url {why}")),
        false => malformed(),
    }
}

impl Parameters {
    fn add(&mut self, name: &str, encoded: &str) -> Result<(), Error> {
        let value = percent_decode_str(encoded).decode_utf8_lossy();
        let one_of = |allowed: &[&str], why: &str| {
            let is_allowed = allowed.iter().any(|word| word.eq_ignore_ascii_case(&value));
            is_allowed.then_some(()).ok_or_else(|| refused(name, why))
        };
        let bad_value = || refused(name, "has a value that it cannot have");
        let driver_name = match name {
            "keepalives_count" => "keepalives_retries",
            "fallback_application_name" => return Ok(()),
            "connect_timeout" => {
                let seconds: i16 = value.parse().map_err(|_| bad_value())?;
                // libpq would wait for ever at 0, which rules a failover out.
                let limit = Duration::from_secs(seconds.unsigned_abs().into());
                self.connect_timeout = (seconds > 0).then_some(limit);
                return Ok(());
            }
            "sslmode" => {
                self.ssl_mode = Some(value.into());
                return Ok(());
            }
            "sslrootcert" => {
                self.root_certificate = Some(value.into()).filter(|path: &String| !path.is_empty());
                return Ok(());
            }
            "target_session_attrs" => {
                let why = "must be any, read-write or primary, since Turnstone writes";
                return one_of(&["any", "read-write", "primary"], why);
            }
            "gssencmode" => return one_of(&["disable", "prefer"], "must be disable or prefer"),
            "client_encoding" => {
                return one_of(&["utf8", "utf-8", "unicode", "auto"], "must be UTF8");
            }
            "sslsni" => return one_of(&["1"], "must be 1"),
            "sslcompression" => return one_of(&["0"], "must be 0"),
            _ if PASSED_ON.contains(&name) => name,
            _ => return Err(refused(name, "is not supported. Leave it out")),
        };
        let pair = format!("{driver_name}={encoded}");
        format!("postgres://?{pair}")
            .parse::<Config>()
            .map_err(|_| bad_value())?;
        self.for_driver += &format!("&{pair}");
        Ok(())
    }

    fn tls(&self, binds_channel: bool) -> Result<((SslMode, Option<SslMode>), Trust), Error> {
        let file = self.root_certificate.as_deref();
        let asks_for_system = file == Some("system");
        let usual = if asks_for_system {
            "verify-full"
        } else {
            "prefer"
        };
        let unchecked = if binds_channel {
            Trust::KeyHolder
        } else {
            Trust::Anyone
        };
        let required = (SslMode::Require, None);
        Ok(match (self.ssl_mode.as_deref().unwrap_or(usual), file) {
            // Anyone can get a public authority's certificate, so only its name proves anything.
            ("verify-full", Some("system") | None) | ("verify-ca", None) => {
                (required, Trust::system())
            }
            _ if asks_for_system => {
                return Err(refused(
                    "sslmode",
                    "must be verify-full with sslrootcert=system",
                ));
            }
            ("verify-full", Some(file)) => (required, Trust::file(file, true)?),
            ("verify-ca" | "require", Some(file)) => (required, Trust::file(file, false)?),
            ("require", None) => (required, unchecked),
            ("prefer", _) => ((SslMode::Prefer, Some(SslMode::Disable)), unchecked),
            ("allow", _) => ((SslMode::Disable, Some(SslMode::Require)), unchecked),
            ("disable", _) => ((SslMode::Disable, None), unchecked),
            _ => {
                let why = "must be disable, allow, prefer, require, verify-ca or verify-full";
                return Err(refused("sslmode", why));
            }
        })
    }
}

impl DatabaseUrl {
    pub fn parse(url: &str) -> Result<Self, Error> {
        let url = url.trim();
        let scheme = url.find("://").ok_or_else(malformed)?;
        let (login, rest) = url.split_at(url.find('@').map_or(scheme + 3, |at| at + 1));
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (hosts, database) = place.split_at(place.find('/').unwrap_or(place.len()));
        let mut parameters = Parameters::default();
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=').ok_or_else(malformed)?;
            parameters.add(name, value)?;
        }
        let more = &parameters.for_driver;
        let config = |host| format!("{login}{host}{database}?{DEFAULTS}{more}").parse::<Config>();
        let hosts: Result<Vec<_>, _> = hosts.split(',').map(config).collect();
        let hosts = hosts.map_err(|_| malformed())?;
        let binds_channel = |host: &Config| host.get_channel_binding() == ChannelBinding::Require;
        let (ssl_modes, trust) = parameters.tls(hosts.iter().any(binds_channel))?;
        let connect_timeout = parameters.connect_timeout.unwrap_or(Duration::from_secs(2));
        Ok(Self {
            hosts,
            connect_timeout,
            ssl_modes,
            trust,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_host_keeps_the_rest_of_the_url() {
        let url = DatabaseUrl::parse(
            "postgresql://me:a,b@one:1,[::1]:2/site?options=x%3D1,y&connect_timeout=7&keepalives=1\
             &keepalives_idle=30&keepalives_count=4&gssencmode=disable&client_encoding=UTF8\
             &target_session_attrs=any&application_name=club",
        )
        .unwrap();
        assert_eq!(url.connect_timeout, Duration::from_secs(7));
        assert_eq!(url.hosts.len(), 2);
        for (host, port) in url.hosts.iter().zip([1, 2]) {
            assert_eq!(host.get_ports(), [port]);
            assert_eq!(host.get_password(), Some(&b"a,b"[..]));
            assert_eq!(host.get_dbname(), Some("site"));
            assert_eq!(host.get_options(), Some("x=1,y"));
            assert_eq!(host.get_application_name(), Some("club"));
            assert_eq!(host.get_keepalives_idle(), Duration::from_secs(30));
            assert_eq!(host.get_keepalives_retries(), Some(4));
        }
    }

    #[test]
    fn a_refused_parameter_is_named_and_the_password_is_not() {
        for (query, named) in [
            ("pgbouncer=true", "pgbouncer"),
            ("sslcert=me.crt", "sslcert"),
            ("sslmode=hunter2", "sslmode"),
            ("sslmode=require&sslrootcert=system", "sslmode"),
            (
                "sslmode=verify-ca&sslrootcert=/no/such%20file",
                "/no/such file",
            ),
            ("gssencmode=require", "gssencmode"),
            ("client_encoding=LATIN1", "client_encoding"),
            ("target_session_attrs=standby", "target_session_attrs"),
            ("connect_timeout=soon", "connect_timeout"),
            ("keepalives_count=many", "keepalives_count"),
            ("hunter2", "must look like"),
        ] {
            let refusal = DatabaseUrl::parse(&format!("postgres://me:hunter2@db/site?{query}"));
            let refusal = refusal.err().unwrap().to_string();
            assert!(
                refusal.contains(named) && !refusal.contains("hunter2"),
                "{refusal}"
            );
        }
    }
}
