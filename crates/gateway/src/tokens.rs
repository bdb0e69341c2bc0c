//! Turns tokens into callers, and notices within 5 seconds when one is revoked.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use http::{HeaderMap, header::AUTHORIZATION};
use moka::sync::Cache;
use tokio::sync::watch;
use turnstone_api::{
    internal::v1::{CheckTokensRequest, LiveKey, LiveToken},
    v1::ErrorReason,
};
use turnstone_background::{Backlog, Hints, Tasks, Topic};
use turnstone_domain::{Error, Id, PlayerId, PlayerKind, Result, Scopes, TokenHash, TokenId};
use turnstone_rpc::{Caller, Key, Mesh};
use turnstone_storage::lock;

use crate::access::Credential;

const CACHED_TOKENS: u64 = 100_000;
/// How long one check vouches for a token, counted from when it was asked.
const TRUSTED_FOR: Duration = Duration::from_secs(3);
const CHECK_TIMEOUT: Duration = Duration::from_secs(8);
const RECHECK_STREAMS_EVERY: Duration = Duration::from_secs(1);
const RECHECK_TIMEOUT: Duration = Duration::from_secs(1);
const TOKENS_PER_CHECK: usize = 500;

#[derive(Clone, Copy)]
pub struct Identity {
    pub credential: Credential,
    hash: TokenHash,
    trusted_until: Instant,
}

impl Identity {
    fn of_token(token: LiveToken, checked_at: Instant) -> Result<Self> {
        let caller = Caller {
            player: PlayerId::from_request(&token.player_id)?,
            token: TokenId::from_request(&token.token_id)?,
            kind: PlayerKind::from_proto(token.kind),
            is_admin: token.admin && token.password_login,
        };
        let left = token.expires_in.and_then(|left| left.try_into().ok());
        Ok(Self {
            credential: match token.password_login {
                true if token.admin_without_second_factor => Credential::UnguardedAdmin(caller),
                true => Credential::Login(caller),
                false => Credential::Token(caller, Scopes::from_proto(&token.scopes)),
            },
            hash: TokenHash::from_bytes(&token.token_hash).ok_or_else(Caller::invalid)?,
            trusted_until: checked_at + TRUSTED_FOR.min(left.unwrap_or(TRUSTED_FOR)),
        })
    }

    fn of_key(live: LiveKey, checked_at: Instant) -> Result<Self> {
        let key = Key {
            id: Id::from_request(&live.key_id)?,
            integration: Id::from_request(&live.integration_id)?,
        };
        Ok(Self {
            credential: Credential::Key(key, Scopes::from_proto(&live.scopes)),
            hash: TokenHash::from_bytes(&live.token_hash).ok_or_else(Caller::invalid)?,
            trusted_until: checked_at + TRUSTED_FOR,
        })
    }

    fn is_trusted(&self) -> bool {
        Instant::now() < self.trusted_until
    }
}

/// A token that has open streams.
struct Streaming {
    identity: Identity,
    end: watch::Sender<Option<Error>>,
}

#[derive(Clone)]
pub struct Tokens {
    mesh: Mesh,
    cache: Cache<u128, Identity>,
    streaming: Arc<Mutex<HashMap<u128, Streaming>>>,
}

impl Tokens {
    pub fn start(mesh: Mesh, hints: &Hints, tasks: &Tasks) -> Self {
        let cache = Cache::builder()
            .max_capacity(CACHED_TOKENS)
            .time_to_live(TRUSTED_FOR)
            .build();
        let tokens = Self {
            mesh,
            cache,
            streaming: Arc::default(),
        };
        tasks.sweep(
            "recheck the tokens of streams",
            RECHECK_STREAMS_EVERY,
            &tokens,
            Self::recheck_streams,
        );
        let cache = tokens.cache.clone();
        hints.listen(Topic::ChangedToken, move |hint| cache.invalidate(&hint.key));
        let listener = tokens.clone();
        hints.listen(Topic::RevokedToken, move |hint| {
            listener.drop_token(hint.key, Caller::invalid())
        });
        tokens
    }

    /// `None` for a visitor.
    pub async fn identify(&self, headers: &HeaderMap, address: IpAddr) -> Result<Option<Identity>> {
        let Some(header) = headers.get(AUTHORIZATION) else {
            return Ok(None);
        };
        let (scheme, token) = header
            .as_bytes()
            .split_at_checked("Bearer ".len())
            .ok_or_else(Caller::invalid)?;
        if !scheme.eq_ignore_ascii_case(b"Bearer ") {
            return Err(Caller::invalid());
        }
        let hash = TokenHash::of(token.trim_ascii());
        let cached = self
            .cache
            .get(&hash.key())
            .filter(|known| known.hash == hash && known.is_trusted());
        match cached {
            Some(identity) => Ok(Some(identity)),
            None => {
                let mut known = Box::pin(self.check(&[hash], Some(address), CHECK_TIMEOUT))
                    .await
                    .map_err(Error::unavailable)?;
                let is_key = token.trim_ascii().starts_with(Key::PREFIX.as_bytes());
                let refusal = if is_key {
                    Key::invalid
                } else {
                    Caller::invalid
                };
                known.remove(&hash).ok_or_else(refusal)?.map(Some)
            }
        }
    }

    /// Asks player-service, and returns the tokens that are alive, and the refusals for suspended players' ones.
    async fn check(
        &self,
        hashes: &[TokenHash],
        address: Option<IpAddr>,
        timeout: Duration,
    ) -> Result<HashMap<TokenHash, Result<Identity>>> {
        let checked_at = Instant::now();
        let request = CheckTokensRequest {
            token_hashes: hashes.iter().map(|hash| hash.0.into()).collect(),
            address: address
                .map(|address| address.to_string())
                .unwrap_or_default(),
        };
        let reply = self.mesh.call_within(timeout, request).await?;
        let suspended = reply.suspended.into_iter().filter_map(|token| {
            let refusal = Error::sanctioned(ErrorReason::TokenInvalid, token.suspension?);
            Some((TokenHash::from_bytes(&token.token_hash)?, Err(refusal)))
        });
        let mut known: HashMap<_, _> = suspended.collect();
        let tokens = reply
            .tokens
            .into_iter()
            .map(|token| Identity::of_token(token, checked_at));
        let keys = reply
            .keys
            .into_iter()
            .map(|key| Identity::of_key(key, checked_at));
        for identity in tokens.chain(keys) {
            let identity = identity?;
            self.cache.insert(identity.hash.key(), identity);
            known.insert(identity.hash, Ok(identity));
        }
        Ok(known)
    }

    /// Resolves when the token is revoked, or can no longer be vouched for.
    pub fn until_dead(&self, identity: Identity) -> impl Future<Output = Error> + use<> {
        let mut streaming = lock(&self.streaming);
        let entry = streaming
            .entry(identity.hash.key())
            .or_insert_with(|| Streaming {
                identity,
                end: watch::Sender::new(None),
            });
        let mut end = entry.end.subscribe();
        async move {
            let error = end
                .wait_for(Option::is_some)
                .await
                .ok()
                .and_then(|error| error.clone());
            error.unwrap_or_else(|| Error::unavailable("the gateway has stopped"))
        }
    }

    fn drop_token(&self, key: u128, error: Error) {
        self.cache.invalidate(&key);
        if let Some(streaming) = lock(&self.streaming).remove(&key) {
            streaming.end.send_replace(Some(error));
        }
    }

    async fn recheck_streams(self) -> Result<Backlog> {
        let hashes: Vec<_> = {
            let mut streaming = lock(&self.streaming);
            streaming.retain(|_, token| !token.end.is_closed());
            streaming
                .values()
                .map(|token| token.identity.hash)
                .collect()
        };
        join_all(
            hashes
                .chunks(TOKENS_PER_CHECK)
                .map(|batch| self.recheck(batch)),
        )
        .await;
        Ok(Backlog::Cleared)
    }

    async fn recheck(&self, hashes: &[TokenHash]) {
        let checked = self.check(hashes, None, RECHECK_TIMEOUT).await;
        for hash in hashes {
            let mut streaming = lock(&self.streaming);
            let Some(token) = streaming.get_mut(&hash.key()) else {
                continue;
            };
            let error = match checked.as_ref().map(|known| known.get(hash)) {
                Ok(Some(Err(suspension))) => suspension.clone(),
                Ok(Some(Ok(identity))) => {
                    token.identity = *identity;
                    continue;
                }
                Ok(None) => Caller::invalid(),
                Err(_) if token.identity.is_trusted() => continue,
                Err(error) => Error::unavailable(error),
            };
            drop(streaming);
            self.drop_token(hash.key(), error);
        }
    }
}
