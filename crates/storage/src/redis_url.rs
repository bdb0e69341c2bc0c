//! Reads `--redis-url`.

use redis::{ConnectionInfo, IntoConnectionInfo, ProtocolVersion};

use crate::Error;

pub(crate) struct RedisUrl {
    /// One server, some of a cluster's nodes, or Sentinels.
    pub addresses: Vec<ConnectionInfo>,
    /// What the Sentinels call the primary, if they are Sentinels.
    pub primary_name: Option<String>,
}

impl RedisUrl {
    pub fn parse(text: &str) -> Result<Self, Error> {
        // The error leaves the URL out, since it may hold a password.
        Self::read(text.trim()).ok_or_else(|| {
            Error::Setup(
                "--redis-url must look like redis://:PASSWORD@HOST:6379, or rediss://HOST:6379 for TLS, or \
                 redis+sentinel://:PASSWORD@HOST:26379,HOST:26379/NAME. Write / ? # % in a password as %2F %3F %23 %25"
                    .into(),
            )
        })
    }

    fn read(text: &str) -> Option<Self> {
        let mut urls: Vec<String> = Vec::new();
        let mut primary_name = None;
        if let Some((scheme, rest)) = text.split_once("+sentinel://") {
            let (login, rest) = rest.split_at(rest.rfind('@').map_or(0, |at| at + 1));
            let (hosts, name) = rest.split_once('/').filter(|(_, name)| !name.is_empty())?;
            urls.extend(
                hosts
                    .split(',')
                    .map(|host| format!("{scheme}://{login}{host}")),
            );
            primary_name = Some(name.to_owned());
        } else {
            // A comma that starts no URL is in a password.
            for part in text.split(',') {
                match urls.last_mut().filter(|_| !part.contains("://")) {
                    Some(url) => *url = format!("{url},{part}"),
                    None => urls.push(part.to_owned()),
                }
            }
        }
        let addresses = urls.iter().map(|url| {
            let address = url.trim().into_connection_info().ok()?;
            // RESP3 lets one connection both subscribe and send commands, on a cluster too.
            let settings = address.redis_settings().clone();
            Some(address.set_redis_settings(settings.set_protocol(ProtocolVersion::RESP3)))
        });
        Some(Self {
            addresses: addresses.collect::<Option<_>>()?,
            primary_name,
        })
    }
}
