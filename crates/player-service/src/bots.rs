//! The accounts of the built-in bots.

use turnstone_domain::{PlayerId, PlayerKind, Result};

use crate::{
    Players,
    name::Name,
    store::{self, Account},
};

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
        let now = self.context.clock.now();
        let new_name = name.clone();
        let players = self.clone();
        let create = move |tx| async move {
            match store::insert_account(&tx, &account, &new_name, now).await? {
                true => players.update_listing(&tx, account.id).await,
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
