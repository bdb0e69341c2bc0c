//! Logins, and named tokens for bots and scripts.

mod store;

use std::{net::IpAddr, time::Duration};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use turnstone_api::{
    internal::v1::{LiveToken, SuspendedToken},
    v1::{CreateApiTokenRequest, ErrorReason},
};
use turnstone_background::{Backlog, Hint, Hints, Topic};
use turnstone_domain::{
    Clock, Error, KeyId, PlayerId, PlayerKind, Refuse, RequestId, Result, Timestamp, TokenHash,
    TokenId, TokenScopes, proto_duration, text, whole_seconds,
};
use turnstone_rpc::{Caller, Cursor, Page, PageRequest};
use turnstone_storage::{Database, Lockable, Transaction};

use crate::players::{Imposed, Sanction};
use crate::{addresses::Addresses, presence::Presence, site};
pub use store::{LOGIN_KEPT_UNUSED, Token, TokenFilter, is_login, last_use, require_token, tables};

const MOST_API_TOKENS: usize = 50;
const ISSUED_KEPT: i64 = 100;
const LONGEST_LIFETIME: Duration = Duration::from_hours(3653 * 24);
/// So that not every check of a token is a write.
const USE_NOTED_EVERY: Duration = Duration::from_hours(24);

/// A token as its owner holds it. It has no `Debug`, which keeps it out of logs.
pub struct Secret(pub String);

impl Secret {
    /// The prefix lets a scanner for leaked secrets recognise one.
    pub fn generate(prefix: &str) -> Self {
        let random = BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>());
        Self(format!("{prefix}_{random}"))
    }

    pub fn hash(&self) -> Vec<u8> {
        TokenHash::of(self.0.as_bytes()).0.into()
    }
}

/// What a token may do, and for how long. The default is no limit.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    scopes: TokenScopes,
    pub expires_at: Option<Timestamp>,
}

impl Limits {
    pub fn from_request(
        scopes: &[i32],
        lifetime: Option<prost_types::Duration>,
        longest: Duration,
        now: Timestamp,
    ) -> Result<Self> {
        let end = |lifetime| match whole_seconds(lifetime, Duration::from_secs(1)..=longest) {
            Some(lifetime) => Ok(now + lifetime),
            None => Err(Error::invalid_field(format!(
                "The lifetime is 1 to {} whole seconds.",
                longest.as_secs()
            ))),
        };
        Ok(Self {
            scopes: TokenScopes::from_request(scopes)?,
            expires_at: lifetime.map(end).transpose()?,
        })
    }
}

/// A new login.
fn generate(player_id: PlayerId, now: Timestamp) -> (Token, Secret) {
    let secret = Secret::generate("tst");
    let token = Token {
        id: TokenId::generate(),
        hash: secret.hash(),
        player_id,
        api_name: None,
        request_id: None,
        created_at: now,
        used_at: now,
        scopes: TokenScopes::default(),
        expires_at: None,
        key_id: None,
        user_agent: String::new(),
    };
    (token, secret)
}

/// A new token that is no login.
fn generate_named(
    player: PlayerId,
    name: String,
    limits: Limits,
    now: Timestamp,
) -> (Token, Secret) {
    let (login, secret) = generate(player, now);
    let token = Token {
        api_name: Some(name),
        used_at: Timestamp(0),
        scopes: limits.scopes,
        expires_at: limits.expires_at,
        ..login
    };
    (token, secret)
}

pub async fn add_login(
    tx: &Transaction,
    player: PlayerId,
    user_agent: String,
    now: Timestamp,
) -> Result<Secret> {
    let (token, secret) = generate(player, now);
    Token {
        user_agent,
        ..token
    }
    .insert(tx, "")
    .await?;
    Ok(secret)
}

/// Those that a call could use now. It does not count as a use.
pub async fn awake(
    database: &Database,
    hashes: Vec<Vec<u8>>,
    now: Timestamp,
) -> Result<Vec<TokenId>> {
    let live = store::live(database, hashes, now).await?.into_iter();
    let awake = live.filter(|token| token.suspended_until <= now);
    Ok(awake
        .filter_map(|token| TokenId::parse(&token.id))
        .collect())
}

#[derive(Clone)]
pub struct Tokens {
    pub database: Database,
    pub clock: Clock,
    pub hints: Hints,
    pub presence: Presence,
    pub addresses: Addresses,
}

impl Tokens {
    /// Those that are live, and those that sleep. It counts as a use, and as their players being here.
    pub async fn check(
        &self,
        hashes: Vec<Vec<u8>>,
        from: Option<IpAddr>,
    ) -> Result<(Vec<LiveToken>, Vec<SuspendedToken>)> {
        let now = self.clock.now();
        let found = store::live(&self.database, hashes, now).await?;
        let (live, asleep): (Vec<_>, Vec<_>) = found
            .into_iter()
            .partition(|token| token.suspended_until <= now);
        let to_note: Vec<_> = live
            .iter()
            .filter(|token| token.api_name.is_none() && now.since(token.used_at) >= USE_NOTED_EVERY)
            .map(|token| &*token.id)
            .collect();
        if !to_note.is_empty() {
            // The next check tries again, and this one still holds.
            let _ = store::note_use(&self.database, to_note, now).await;
        }
        let mut tokens = Vec::new();
        for token in live {
            if token.kind != PlayerKind::Guest {
                self.presence.note(token.folded_name, now);
                if let Some((player, address)) = PlayerId::parse(&token.player_id).zip(from) {
                    self.addresses.note(player, address);
                }
            }
            let is_unguarded = token.is_admin
                && site::settings(&self.database)
                    .await?
                    .admins_need_second_factor
                && !store::has_second_factor(&self.database, &token.player_id).await?;
            tokens.push(LiveToken {
                token_hash: token.hash,
                token_id: token.id,
                player_id: token.player_id,
                password_login: token.api_name.is_none(),
                admin: token.is_admin && !is_unguarded,
                admin_without_second_factor: is_unguarded,
                kind: token.kind.to_proto(),
                scopes: token.scopes.to_proto(),
                expires_in: token.expires_at.map(|time| proto_duration(time.since(now))),
            });
        }
        let suspended = asleep.into_iter().map(|token| SuspendedToken {
            token_hash: token.hash,
            suspension: Some(Sanction::Suspend.facts(Imposed {
                until: token.suspended_until,
                reason: token.suspension_reason,
                time_zone: token.time_zone,
            })),
        });
        Ok((tokens, suspended.collect()))
    }

    /// Logins whose use was never noted count as used now.
    pub async fn date_old(self) -> Result<Backlog> {
        let dated = store::date_old(&self.database, self.clock.now(), 1000).await?;
        Ok(Backlog::after(dated, 1000))
    }

    /// For an integration's player.
    pub async fn issue(
        &self,
        tx: &Transaction,
        player: PlayerId,
        key: KeyId,
        limits: Limits,
    ) -> Result<Secret> {
        let (mut token, secret) = generate_named(player, String::new(), limits, self.clock.now());
        token.key_id = Some(key);
        token.insert(tx, "").await?;
        self.revoke_in(tx, TokenFilter::UnnamedBeyondNewest(player, ISSUED_KEPT))
            .await?;
        Ok(secret)
    }

    pub async fn create_api_token(
        &self,
        caller: Caller,
        request: &CreateApiTokenRequest,
    ) -> Result<(Token, Secret)> {
        let player = caller.player;
        let now = self.clock.now();
        let name = text::line("An API token's name", &request.name, 1..=60)?;
        let limits =
            Limits::from_request(&request.scopes, request.lifetime, LONGEST_LIFETIME, now)?;
        let (mut token, secret) = generate_named(player, name, limits, now);
        token.request_id = RequestId::from_request(&request.request_id)?;
        let this = self.clone();
        let locks = [player.lock_key()];
        let create = move |tx| async move {
            store::require_token(&tx, caller).await?;
            let held = store::all_api_tokens(&tx, player).await?;
            let is_repeat =
                |held: &&Token| held.request_id.is_some() && held.request_id == token.request_id;
            match held.iter().find(is_repeat) {
                Some(first)
                    if (&first.api_name, first.scopes) != (&token.api_name, token.scopes) =>
                {
                    return Err(RequestId::reused());
                }
                Some(first) => {
                    this.revoke_in(&tx, TokenFilter::Api(player, first.id))
                        .await?;
                    token.id = first.id;
                    token.created_at = first.created_at;
                    token.expires_at = first.expires_at;
                }
                None if held.len() >= MOST_API_TOKENS => {
                    let sentence =
                        format!("You have {MOST_API_TOKENS} API tokens. Revoke one first.");
                    return ErrorReason::TooManyApiTokens.refuse(sentence);
                }
                None => {}
            }
            token.clone().insert(&tx, "").await?;
            Ok((token, secret))
        };
        self.database.transaction(&locks, create).await
    }

    pub async fn api_tokens(&self, player: PlayerId, page: PageRequest) -> Result<Page<Token>> {
        let tokens = store::api_tokens(&self.database, player, &page).await?;
        Ok(page.finish(tokens, |token| Cursor::at_id(token.id)))
    }

    pub async fn logins(&self, player: PlayerId, page: PageRequest) -> Result<Page<Token>> {
        let tokens = store::logins(&self.database, player, &page, self.clock.now()).await?;
        Ok(page.finish(tokens, |token| Cursor::at_id(token.id)))
    }

    /// Returns whether any token was there to revoke.
    pub async fn revoke(&self, which: TokenFilter) -> Result<bool> {
        let this = self.clone();
        let revoke = move |tx| async move { this.revoke_in(&tx, which).await };
        self.database.transaction(&[], revoke).await
    }

    /// Once `tx` commits, the gateways stop trusting them, and end their streams.
    pub async fn revoke_in(&self, tx: &Transaction, which: TokenFilter) -> Result<bool> {
        let hashes = store::delete(tx, which).await?;
        let found = !hashes.is_empty();
        self.announce(tx, Topic::RevokedToken, hashes);
        Ok(found)
    }

    /// Once `tx` commits, tells the gateways that the player's tokens are revoked, or have changed.
    pub async fn announce_all(&self, tx: &Transaction, id: PlayerId, topic: Topic) -> Result<()> {
        self.announce(tx, topic, store::hashes(tx, id).await?);
        Ok(())
    }

    fn announce(&self, tx: &Transaction, topic: Topic, hashes: Vec<Vec<u8>>) {
        let hints = self.hints.clone();
        tx.after_commit(move || {
            let hashes = hashes.iter().filter_map(|hash| TokenHash::from_bytes(hash));
            for key in hashes.map(TokenHash::key) {
                hints.publish(topic, Hint { key, item: key });
            }
        });
    }
}
