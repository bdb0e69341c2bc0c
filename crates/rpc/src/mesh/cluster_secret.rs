use std::{fmt, str::FromStr};

use http::{HeaderMap, HeaderValue};
use subtle::ConstantTimeEq;
use turnstone_domain::TokenHash;

const HEADER: &str = "x-turnstone-cluster-secret";

/// Whoever guesses it can act as any player, and nothing limits the guesses.
const SHORTEST: usize = 16;

/// One or more secrets, split by commas. The first is sent and all are accepted, which lets a
/// cluster change its secret one replica at a time.
#[derive(Clone)]
pub struct ClusterSecret {
    sent: HeaderValue,
    accepted: Vec<TokenHash>,
}

impl ClusterSecret {
    /// Whether a request says that it comes from inside the cluster.
    pub fn is_claimed(headers: &HeaderMap) -> bool {
        headers.contains_key(HEADER)
    }

    pub fn accepts(&self, headers: &HeaderMap) -> bool {
        let Some(offered) = headers
            .get(HEADER)
            .map(|value| TokenHash::of(value.as_bytes()))
        else {
            return false;
        };
        self.accepted
            .iter()
            .any(|hash| hash.0.ct_eq(&offered.0).into())
    }

    pub(super) fn attach(&self, headers: &mut HeaderMap) {
        headers.insert(HEADER, self.sent.clone());
    }
}

impl FromStr for ClusterSecret {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const RULE: &str = "a cluster secret is 16 or more printable ASCII characters without spaces, \
                            such as the output of `openssl rand -hex 32`; split several with commas";
        let secrets: Vec<_> = text.split(',').map(str::trim).collect();
        if secrets
            .iter()
            .any(|secret| secret.len() < SHORTEST || !secret.bytes().all(|b| b.is_ascii_graphic()))
        {
            return Err(RULE);
        }
        let mut sent: HeaderValue = secrets
            .first()
            .and_then(|first| first.parse().ok())
            .ok_or(RULE)?;
        sent.set_sensitive(true);
        Ok(Self {
            sent,
            accepted: secrets
                .iter()
                .map(|secret| TokenHash::of(secret.as_bytes()))
                .collect(),
        })
    }
}

impl fmt::Debug for ClusterSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ClusterSecret(..)")
    }
}
