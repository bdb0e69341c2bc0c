//! Named tokens for bots and scripts.

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, PlayerId, RequestId, Result, TokenId, text};
use turnstone_rpc::{Caller, Cursor, Page, PageRequest};
use turnstone_storage::Lockable;

use crate::{
    Players,
    store::{self, ApiToken, Tokens},
    token::{Secret, announce_revoked},
};

const MOST_API_TOKENS: usize = 50;

impl Players {
    pub async fn create_api_token(
        &self,
        caller: Caller,
        name: &str,
        request_id: Option<RequestId>,
    ) -> Result<(ApiToken, Secret)> {
        let player = caller.player;
        let name = text::line("An API token's name", name, 1..=60)?;
        let mut token = ApiToken {
            id: TokenId::generate(),
            name,
            request_id,
            created_at: self.context.clock.now(),
        };
        let hints = self.context.hints.clone();
        let locks = [player.lock_key()];
        let created =
            self.context
                .database
                .transaction(&locks, move |tx| async move {
                    store::require_token(&tx, caller).await?;
                    let held = store::all_api_tokens(&tx, player).await?;
                    let is_full = held.len() >= MOST_API_TOKENS;
                    match held.into_iter().find(|held| {
                        held.request_id.is_some() && held.request_id == token.request_id
                    }) {
                        Some(first) if first.name != token.name => return Err(RequestId::reused()),
                        Some(first) => {
                            announce_revoked(
                                &tx,
                                hints,
                                store::delete_tokens(&tx, Tokens::Api(player, first.id)).await?,
                            );
                            token = first;
                        }
                        None if is_full => {
                            let sentence =
                                format!("You have {MOST_API_TOKENS} API tokens. Revoke one first.");
                            return Err(Error::new(ErrorReason::TooManyApiTokens, sentence));
                        }
                        None => {}
                    }
                    let secret = Secret::generate();
                    store::insert_api_token(&tx, player, &token, secret.hash()).await?;
                    Ok((token, secret))
                });
        created.await
    }

    pub async fn list_api_tokens(
        &self,
        player: PlayerId,
        page: PageRequest,
    ) -> Result<Page<ApiToken>> {
        let before = page.before_id();
        let tokens =
            store::api_tokens_before(&self.context.database, player, before, page.limit()).await?;
        Ok(page.finish(tokens, |token| Cursor::at_id(token.id)))
    }
}
