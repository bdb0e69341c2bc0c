//! A new password for a player who has lost theirs.

use std::time::Duration;

use turnstone_domain::{PlayerId, Result};
use turnstone_storage::Transaction;

use crate::{
    Players,
    codes::{self, RESET},
    name::Name,
    password::NewPassword,
    quota::Quota,
    store::{self, Account, Tokens},
    token::{Secret, announce_revoked},
};

const RESETTING: Quota = Quota {
    most: 3,
    period: Duration::from_hours(1),
    unit: "reset mails an hour",
};

impl Players {
    /// Gives the same answer whether or not the player has an address.
    pub async fn request_password_reset(&self, name: &str) -> Result<()> {
        self.mailer()?;
        let Some(Account { id, .. }) =
            store::account_named(&self.context.database, &Name::parse(name)?).await?
        else {
            return Ok(());
        };
        self.change(id, move |players, tx| async move {
            let settings = players.email_settings(&tx, id).await?;
            let now = players.context.clock.now();
            if !settings.verified || !RESETTING.try_spend(&tx, id, now).await? {
                return Ok(());
            }
            players.post_code(&tx, id, settings.address, RESET).await
        })
        .await
    }

    pub fn reset_url(&self, code: &str) -> String {
        format!("{}/reset-password?code={code}", self.public_url)
    }

    pub async fn reset_password(
        &self,
        code: String,
        password: NewPassword,
    ) -> Result<(Account, Secret)> {
        let now = self.context.clock.now();
        let player = codes::owner(&self.context.database, &code, RESET, now).await?;
        let hash = self.hash_pool.acquire().await?.hash(password).await?;
        let reset = self.change(player, move |players, tx| async move {
            codes::owner(&tx, &code, RESET, now).await?;
            players.replace_credentials(&tx, player, hash).await?;
            store::account(&tx, player).await
        });
        self.add_login(reset.await?).await
    }

    /// Whoever knew the old password may have made tokens, so all of them end.
    pub async fn replace_credentials(
        &self,
        tx: &Transaction,
        player: PlayerId,
        password_hash: String,
    ) -> Result<()> {
        store::set_password(tx, player, password_hash).await?;
        announce_revoked(
            tx,
            self.context.hints.clone(),
            store::delete_tokens(tx, Tokens::All(player)).await?,
        );
        Ok(())
    }
}
