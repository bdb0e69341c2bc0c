//! Logins, and named tokens for bots and scripts.

mod store;

use std::time::Duration;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use turnstone_api::{internal::v1::LiveToken, v1::ErrorReason};
use turnstone_background::{Backlog, Hint, Hints, Topic};
use turnstone_domain::{
    Clock, PlayerId, PlayerKind, Refuse, RequestId, Result, Timestamp, TokenHash, TokenId, text,
};
use turnstone_rpc::{Caller, Cursor, Page, PageRequest};
use turnstone_storage::{Database, Lockable, Transaction};

use crate::presence::Presence;
pub use store::{LOGIN_KEPT_UNUSED, Token, TokenFilter, last_use, tables};

const MOST_API_TOKENS: usize = 50;
/// So that not every check of a token is a write.
const USE_NOTED_EVERY: Duration = Duration::from_hours(24);

/// A token as its owner holds it. It has no `Debug`, which keeps it out of logs.
pub struct Secret(pub String);

/// A new login.
fn generate(player_id: PlayerId, now: Timestamp) -> (Token, Secret) {
    let random = BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>());
    // The prefix lets a scanner for leaked secrets recognise one.
    let secret = format!("tst_{random}");
    let token = Token {
        id: TokenId::generate(),
        hash: TokenHash::of(secret.as_bytes()).0.into(),
        player_id,
        api_name: None,
        request_id: None,
        created_at: now,
        used_at: now,
    };
    (token, Secret(secret))
}

pub async fn add_login(tx: &Transaction, player: PlayerId, now: Timestamp) -> Result<Secret> {
    let (token, secret) = generate(player, now);
    token.insert(tx, "").await?;
    Ok(secret)
}

#[derive(Clone)]
pub struct Tokens {
    pub database: Database,
    pub clock: Clock,
    pub hints: Hints,
    pub presence: Presence,
}

impl Tokens {
    /// Those that are live. It counts as a use, and as their players being here.
    pub async fn check(&self, hashes: Vec<Vec<u8>>) -> Result<Vec<LiveToken>> {
        let now = self.clock.now();
        let live = store::live(&self.database, hashes, now).await?;
        let to_note: Vec<_> = live
            .iter()
            .filter(|token| token.api_name.is_none() && now.since(token.used_at) >= USE_NOTED_EVERY)
            .map(|token| &*token.id)
            .collect();
        if !to_note.is_empty() {
            // The next check tries again, and this one still holds.
            let _ = store::note_use(&self.database, to_note, now).await;
        }
        let tokens = live.into_iter().map(|token| {
            if token.kind != PlayerKind::Guest {
                self.presence.note(token.folded_name, now);
            }
            LiveToken {
                token_hash: token.hash,
                token_id: token.id,
                player_id: token.player_id,
                password_login: token.api_name.is_none(),
                admin: token.is_admin,
                kind: token.kind.to_proto(),
            }
        });
        Ok(tokens.collect())
    }

    /// Logins whose use was never noted count as used now.
    pub async fn date_old(self) -> Result<Backlog> {
        let dated = store::date_old(&self.database, self.clock.now(), 1000).await?;
        Ok(Backlog::after(dated, 1000))
    }

    pub async fn create_api_token(
        &self,
        caller: Caller,
        name: &str,
        request_id: Option<RequestId>,
    ) -> Result<(Token, Secret)> {
        let player = caller.player;
        let (mut token, secret) = generate(player, self.clock.now());
        token.api_name = Some(text::line("An API token's name", name, 1..=60)?);
        token.request_id = request_id;
        token.used_at = Timestamp(0);
        let this = self.clone();
        let locks = [player.lock_key()];
        let create = move |tx| async move {
            store::require_token(&tx, caller).await?;
            let held = store::all_api_tokens(&tx, player).await?;
            let is_repeat =
                |held: &&Token| held.request_id.is_some() && held.request_id == token.request_id;
            match held.iter().find(is_repeat) {
                Some(first) if first.api_name != token.api_name => return Err(RequestId::reused()),
                Some(first) => {
                    this.revoke_in(&tx, TokenFilter::Api(player, first.id))
                        .await?;
                    token.id = first.id;
                    token.created_at = first.created_at;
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
