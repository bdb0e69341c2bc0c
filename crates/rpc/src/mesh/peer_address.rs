use std::{io, net::SocketAddr, str::FromStr};

use http::Uri;

/// Where replicas of a service listen: `http://HOST:PORT`, `https://HOST:PORT` or `HOST:PORT`. Each
/// address that the host resolves to is one replica.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PeerAddress {
    pub(super) host: String,
    pub(super) port: u16,
    pub(super) uses_tls: bool,
}

impl PeerAddress {
    pub(super) async fn resolve(&self) -> io::Result<Vec<SocketAddr>> {
        Ok(tokio::net::lookup_host((self.host.as_str(), self.port))
            .await?
            .collect())
    }
}

impl FromStr for PeerAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || format!("{text:?} is not an address such as http://game:8080");
        let uri: Uri = text.trim().parse().map_err(|_| malformed())?;
        let (uses_tls, usual_port) = match uri.scheme_str() {
            None => (false, 8080),
            Some("http") => (false, 80),
            Some("https") => (true, 443),
            Some(_) => return Err(malformed()),
        };
        let host = uri
            .host()
            .filter(|_| uri.path().len() <= 1)
            .ok_or_else(malformed)?;
        let has_port = uri
            .authority()
            .is_some_and(|authority| authority.as_str() != host);
        let port = if has_port {
            uri.port_u16().ok_or_else(malformed)?
        } else {
            usual_port
        };
        Ok(Self {
            host: host.trim_matches(['[', ']']).to_owned(),
            port,
            uses_tls,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_is_a_url_or_a_name() {
        for (text, host, port, uses_tls) in [
            ("http://10.0.0.1:81/", "10.0.0.1", 81, false),
            (
                "https://game.turnstone.svc",
                "game.turnstone.svc",
                443,
                true,
            ),
            ("game", "game", 8080, false),
            ("[::1]:9", "::1", 9, false),
        ] {
            assert_eq!(
                text.parse(),
                Ok(PeerAddress {
                    host: host.into(),
                    port,
                    uses_tls
                })
            );
        }
        for text in [
            "",
            "ftp://game",
            "http://game/path",
            "http://game:99999",
            "two words",
        ] {
            assert!(text.parse::<PeerAddress>().is_err(), "{text}");
        }
    }
}
