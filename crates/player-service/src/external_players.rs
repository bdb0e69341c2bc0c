//! The players whom an integration signs in.

use std::time::Duration;

use turnstone_api::v1::{self, ErrorReason, get_external_player_request::Key as LookUp};
use turnstone_domain::{Actor, Clock, Error, PlayerId, PlayerKind, Result, text};
use turnstone_peers::Directory;
use turnstone_rpc::{Cursor, Key, Page, PageRequest};
use turnstone_storage::Database;

use crate::display_names::{self, DisplayName};
use crate::identities::{self, Identity};
use crate::players::{Players, Sanction};
use crate::tokens::{Limits, Tokens};
use crate::{account_status::AccountStatus, accounts::Accounts, audit};

const USUAL_LIFETIME: Duration = Duration::from_hours(1);
const LONGEST_LIFETIME: Duration = Duration::from_hours(24);

#[derive(Clone)]
pub struct ExternalPlayers {
    pub database: Database,
    pub clock: Clock,
    pub directory: Directory,
    pub players: Players,
    pub accounts: Accounts,
    pub tokens: Tokens,
    pub status: AccountStatus,
}

fn identity(key: Key, external_id: &str) -> Result<Identity> {
    Ok(Identity {
        issuer: key.integration.to_string(),
        subject: text::foreign_id("An external id", external_id, 1..=255)?,
    })
}

impl ExternalPlayers {
    pub async fn sign_in(
        &self,
        key: Key,
        request: v1::IssuePlayerTokenRequest,
    ) -> Result<v1::IssuePlayerTokenResponse> {
        let identity = identity(key, &request.external_id)?;
        let display_name = request
            .display_name
            .as_deref()
            .map(DisplayName::parse)
            .transpose()?;
        let now = self.clock.now();
        let mut limits =
            Limits::from_request(&request.scopes, request.lifetime, LONGEST_LIFETIME, now)?;
        let expires_at = *limits.expires_at.get_or_insert(now + USUAL_LIFETIME);

        let mut locks = vec![identity.lock_key()];
        locks.extend(
            display_name
                .iter()
                .map(|name| display_names::lock_key(name.as_str())),
        );
        let this = self.clone();
        let sign_in = move |tx| async move {
            let found = identities::account_of(&tx, &identity).await?;
            let mut change = found.is_none().then_some("created");
            let mut account = match found {
                Some(account) => account,
                None => {
                    let account = this
                        .accounts
                        .insert_numbered(&tx, "Player", PlayerKind::Human)
                        .await?;
                    identities::insert(&tx, account.id, &identity).await?;
                    account
                }
            };
            Sanction::Suspend.refuse(&tx, account.id, now).await?;
            let mut display_name_refusal = String::new();
            if let Some(name) = display_name {
                match name.clone().give(&tx, account.id, now).await {
                    Ok(false) => {}
                    Ok(true) => {
                        account.display_name = name.as_str().into();
                        this.players.announce_change(&tx, account.id.bits());
                        change.get_or_insert("renamed");
                    }
                    // Otherwise anyone could lock a user out by registering their name.
                    Err(error) if is_refusal_of_name(&error) => {
                        display_name_refusal = error.to_string()
                    }
                    Err(error) => return Err(error),
                }
            }
            if let Some(change) = change {
                audit::record(
                    &tx,
                    Actor::Key(key.id),
                    "IssuePlayerToken",
                    account.id,
                    change,
                    now,
                )
                .await?;
            }
            let secret = this.tokens.issue(&tx, account.id, key.id, limits).await?;
            Ok(v1::IssuePlayerTokenResponse {
                player: Some(v1::Player {
                    external_id: identity.subject,
                    ..account.into()
                }),
                token: secret.0,
                expire_time: Some(expires_at.into()),
                display_name_refusal,
            })
        };
        self.database.transaction(&locks, sign_in).await
    }

    pub async fn get(&self, key: Key, look_up: &LookUp) -> Result<v1::Player> {
        let id = match look_up {
            LookUp::PlayerId(id) => PlayerId::from_request(id)?,
            LookUp::ExternalId(id) => {
                let found = identities::account_of(&self.database, &identity(key, id)?).await?;
                found.ok_or_else(PlayerId::not_found)?.id
            }
        };
        identities::with_id(&self.database, key.integration.to_string(), id).await
    }

    pub async fn list(&self, key: Key, page: PageRequest) -> Result<Page<v1::Player>> {
        let players = identities::list(&self.database, key.integration.to_string(), &page).await?;
        let place = |last: &v1::Player| PlayerId::parse(&last.id).map(Cursor::at_id);
        Ok(page.finish(players, |last| place(last).unwrap_or_default()))
    }

    /// Refuses a player who is not the integration's.
    pub async fn own(&self, key: Key, player_id: &str) -> Result<PlayerId> {
        let id = PlayerId::from_request(player_id)?;
        self.directory.require_own(key, &[id]).await.map(|_| id)
    }

    pub async fn close(&self, key: Key, player_id: &str) -> Result<()> {
        let player = self.own(key, player_id).await?;
        self.status.close(player, String::new(), Some(key.id)).await
    }
}

fn is_refusal_of_name(error: &Error) -> bool {
    matches!(error.reason(), ErrorReason::NameTaken | ErrorReason::Muted)
}
