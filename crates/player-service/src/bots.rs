//! The accounts of programs.

use turnstone_api::internal::v1::SetListingRequest;
use turnstone_service_kit::{Outbox, PlayerId, PlayerKind, Result};
use turnstone_storage::Transaction;

use crate::{
    Players,
    name::Name,
    store::{self, Account},
};

const SET_LISTING: &str = "/turnstone.internal.v1.RatingInternalService/SetListing";

pub async fn keep_off_leaderboards(outbox: &Outbox, tx: &Transaction, bot: PlayerId) -> Result<()> {
    let request = SetListingRequest {
        player_id: bot.to_string(),
        version: i64::MAX,
        listed: false,
    };
    outbox
        .post(tx, format!("unlist {bot}"), SET_LISTING, request)
        .await
}

impl Players {
    /// A built-in bot has no password.
    pub async fn ensure_bot(&self, name: Name) -> Result<PlayerId> {
        let account = Account {
            id: PlayerId::generate(),
            name: name.as_str().into(),
            kind: PlayerKind::Bot,
            password_hash: String::new(),
            request_id: None,
        };
        let (now, new_name, outbox) = (self.context.clock.now(), name.clone(), self.outbox.clone());
        let create = move |tx| async move {
            match store::insert_account(&tx, &account, &new_name, now).await? {
                true => keep_off_leaderboards(&outbox, &tx, account.id).await,
                false => Ok(()),
            }
        };
        self.context.database.transaction(&[], create).await?;
        Ok(store::account_named(&self.context.database, &name)
            .await?
            .ok_or_else(PlayerId::not_found)?
            .id)
    }
}
