//! A new password for a player who has lost theirs.

use std::time::Duration;

use turnstone_domain::{PlayerId, Result};

use super::{Email, mailer, store};
use crate::codes::{self, RESET};
use crate::players::{self, Account, Name, account_known_as};
use crate::{accounts::Device, second_factors::Proof};
use crate::{identities, passwords::NewPassword, quota::Quota, tokens::Secret};

const RESETTING: Quota = Quota::new(3, "reset mails an hour", Duration::from_hours(1));

impl Email {
    /// Gives the same answer whether or not the player has an address.
    pub async fn request_password_reset(&self, name_or_address: &str) -> Result<()> {
        self.mailer()?;
        let players = match name_or_address.contains('@') {
            true => {
                store::owners_of(
                    &self.database,
                    mailer::parse_address(name_or_address)?.as_ref(),
                )
                .await?
            }
            false => {
                let account =
                    account_known_as(&self.database, &Name::parse(name_or_address)?).await?;
                account.iter().map(|account| account.id).collect()
            }
        };
        for player in players {
            self.mail_reset_link(player).await?;
        }
        Ok(())
    }

    async fn mail_reset_link(&self, id: PlayerId) -> Result<()> {
        let this = self.clone();
        let request = move |tx| async move {
            let settings = this.settings(&tx, id).await?;
            // A password would get round the provider, which may have shut the player out.
            if !settings.verified
                || identities::is_external(&tx, id).await?
                || !RESETTING.try_spend(&tx, id, this.clock.now()).await?
            {
                return Ok(());
            }
            this.post_code(&tx, id, settings.address, RESET).await
        };
        self.players.change(id, request).await
    }

    pub async fn reset_password(
        &self,
        code: String,
        password: NewPassword,
        proof: Proof,
        device: Device,
    ) -> Result<(Account, Secret)> {
        let now = self.clock.now();
        let player = codes::owner(&self.database, &code, RESET, now).await?;
        self.accounts.second_factors.require(player, proof).await?;
        let hash = self.passwords.hash(password).await?;
        let passwords = self.passwords.clone();
        let reset = self.players.change(player, move |tx| async move {
            codes::owner(&tx, &code, RESET, now).await?;
            passwords.replace(&tx, player, hash).await?;
            players::account(&tx, player).await
        });
        self.accounts.add_login(reset.await?, device).await
    }
}
