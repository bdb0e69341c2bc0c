//! The mails whose link holds a code. It is made as the mail leaves, so that only its hash is ever stored.

use std::time::Duration;

use turnstone_api::internal::v1::{SendCodeRequest, SendMailRequest};
use turnstone_domain::{EntryId, PlayerId, Result};
use turnstone_storage::{Lockable, Transaction};

use super::Email;
use crate::codes::{self, RESET, VERIFY};
use crate::{players, quota::DAY};

impl Email {
    pub async fn post_code(
        &self,
        tx: &Transaction,
        player: PlayerId,
        address: String,
        purpose: &str,
    ) -> Result<()> {
        let request = SendCodeRequest {
            player_id: player.to_string(),
            address,
            resets_password: purpose == RESET,
        };
        self.mailer()?.outbox.post_unnamed(tx, request).await
    }

    pub async fn deliver_code(&self, request: SendCodeRequest) -> Result<()> {
        self.mailer()?;
        let database = &self.database;
        let player = PlayerId::from_request(&request.player_id)?;
        let Some(code) = self.issue_if_wanted(player, request.clone()).await? else {
            return Ok(());
        };
        let name = players::account(database, player).await?.name;
        let (subject, body) = match request.resets_password {
            true => (
                "Reset your password",
                format!(
                    "To choose a new password for {name}, open this link within an hour:\n\n{}\n\n\
                     If you did not ask for this, do nothing.\n",
                    codes::reset_url(&self.public_url, &code)
                ),
            ),
            false => (
                "Confirm your address",
                format!(
                    "To use this address for the player {name}, open this link within 7 days:\n\n\
                     {}/verify-email?code={code}\n\nIf that is not you, do nothing.\n",
                    self.public_url
                ),
            ),
        };
        let mail = SendMailRequest {
            player_id: request.player_id,
            address: request.address,
            subject: subject.into(),
            body,
            unsubscribe_url: String::new(),
            // Each try has its own link, so no mailbox may take one for a copy of another.
            message_id: EntryId::generate().to_string(),
        };
        let sent = self.send(mail).await;
        if sent.is_err() {
            codes::discard(database, &code).await?;
        }
        sent
    }

    /// `None` if the address has changed since the mail was asked for.
    async fn issue_if_wanted(
        &self,
        player: PlayerId,
        request: SendCodeRequest,
    ) -> Result<Option<String>> {
        let this = self.clone();
        let locks = [player.lock_key()];
        let now = self.clock.now();
        let issue = move |tx| async move {
            let settings = this.settings(&tx, player).await?;
            let (address, purpose, lifetime) = match (request.resets_password, settings.verified) {
                (true, true) => (settings.address, RESET, Duration::from_hours(1)),
                (true, false) => return Ok(None),
                (false, true) => (settings.pending_address, VERIFY, 7 * DAY),
                (false, false) => (settings.address, VERIFY, 7 * DAY),
            };
            if address != request.address {
                return Ok(None);
            }
            let code = codes::issue(&tx, player, purpose, now + lifetime).await?;
            Ok(Some(code))
        };
        self.database.transaction(&locks, issue).await
    }
}
