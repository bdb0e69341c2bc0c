//! A player's address: verifying it, and what to send to it.

mod branding;
mod code_mails;
mod grpc;
mod mailer;
mod recovery;
mod reminders;
mod smtp;
mod store;

use std::sync::Arc;

use turnstone_api::internal::v1::SendMailRequest;
use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{Clock, EntryId, OrRefuse, PlayerId, Result, TokenHash};
use turnstone_peers::Directory;
use turnstone_storage::{Database, Read, Transaction};

use crate::codes::{self, RESET, VERIFY};
use crate::quota::{DAY, Quota};
use crate::{accounts::Accounts, passwords::Passwords, players::Players, site};
pub use mailer::Mailer;
pub use store::tables;

const VERIFYING: Quota = Quota::new(5, "verification mails a day", DAY);

#[derive(Clone)]
pub struct Email {
    pub database: Database,
    pub clock: Clock,
    pub directory: Directory,
    pub public_url: Arc<str>,
    pub mailer: Option<Arc<Mailer>>,
    pub players: Players,
    pub passwords: Passwords,
    pub accounts: Accounts,
}

impl Email {
    fn mailer(&self) -> Result<&Mailer> {
        let sentence = "This site sends no e-mail. Ask an admin.";
        let mailer = self.mailer.as_deref();
        mailer.or_refuse(ErrorReason::EmailOff, sentence)
    }

    /// Drops a mail whose address is no longer the player's.
    pub async fn deliver(&self, mail: SendMailRequest) -> Result<()> {
        let player = PlayerId::from_request(&mail.player_id)?;
        match store::settings(&self.database, player).await?.email == mail.address {
            true => self.send(mail).await,
            false => Ok(()),
        }
    }

    async fn send(&self, mail: SendMailRequest) -> Result<()> {
        let site = site::settings(&self.database).await?;
        self.mailer()?.send(mail, &site, &self.public_url).await
    }

    /// For what a player must learn, whichever reminders they want.
    pub async fn post_if_verified(
        &self,
        tx: &Transaction,
        player: PlayerId,
        subject: &str,
        body: String,
    ) -> Result<()> {
        let settings = self.settings(tx, player).await?;
        let Some(mailer) = self.mailer.as_ref().filter(|_| settings.verified) else {
            return Ok(());
        };
        let mail = SendMailRequest {
            player_id: player.to_string(),
            address: settings.address,
            subject: subject.into(),
            body,
            unsubscribe_url: String::new(),
            message_id: EntryId::generate().to_string(),
        };
        mailer.outbox.post_unnamed(tx, mail).await
    }

    async fn settings(&self, source: &impl Read, player: PlayerId) -> Result<v1::EmailSettings> {
        let stored = store::settings(source, player).await?;
        Ok(v1::EmailSettings {
            address: stored.email,
            verified: stored.is_email_verified,
            digests: stored.wants_digests,
            warnings: stored.wants_warnings,
            pending_address: stored.pending_email,
            available: self.mailer.is_some(),
        })
    }

    /// The caller has checked the password, if there is an address.
    async fn update_settings(
        &self,
        player: PlayerId,
        request: v1::UpdateEmailSettingsRequest,
    ) -> Result<v1::EmailSettings> {
        let this = self.clone();
        let update = move |tx| async move {
            store::set_reminders(&tx, player, &request).await?;
            if let Some(address) = request.address {
                this.set_address(&tx, player, address.trim()).await?;
            }
            this.settings(&tx, player).await
        };
        self.players.change(player, update).await
    }

    async fn set_address(&self, tx: &Transaction, player: PlayerId, address: &str) -> Result<()> {
        let old = self.settings(tx, player).await?;
        let now = self.clock.now();
        if !address.is_empty() {
            mailer::parse_address(address)?;
        }
        let keeps_verified = old.verified && !address.is_empty();
        let is_new = address != old.address;
        let pending = match keeps_verified && is_new {
            true => address,
            false => "",
        };
        let replaces = !keeps_verified && is_new;
        if replaces || pending != old.pending_address {
            // Otherwise the link that went to one address would verify another.
            codes::revoke(tx, player, VERIFY).await?;
            store::set_pending(tx, player, pending).await?;
        }
        if replaces {
            replace_address(tx, player, address).await?;
        }
        if address.is_empty() || keeps_verified && pending.is_empty() {
            return Ok(());
        }
        // By address too, so that many accounts cannot fill a stranger's mailbox.
        let recipient = TokenHash::of(address.to_ascii_lowercase().as_bytes()).key();
        VERIFYING.spend(tx, player, now).await?;
        VERIFYING.spend(tx, recipient, now).await?;
        self.post_code(tx, player, address.into(), VERIFY).await
    }

    async fn verify(&self, code: String) -> Result<()> {
        let now = self.clock.now();
        let player = codes::owner(&self.database, &code, VERIFY, now).await?;
        let verify = move |tx| async move {
            // The address may have changed since.
            codes::owner(&tx, &code, VERIFY, now).await?;
            let pending = store::settings(&tx, player).await?.pending_email;
            if !pending.is_empty() {
                replace_address(&tx, player, &pending).await?;
            }
            store::set_verified(&tx, player).await
        };
        self.players.change(player, verify).await
    }

    async fn unsubscribe(&self, code: &str) -> Result<()> {
        let found = store::unsubscribe(&self.database, codes::tidy(code)).await?;
        let sentence = "This link is for an address that is no longer in use.";
        let found = found.then_some(());
        found.or_refuse(ErrorReason::CodeNotFound, sentence)
    }
}

/// The links that went to the old one end.
async fn replace_address(tx: &Transaction, player: PlayerId, address: &str) -> Result<()> {
    store::set_address(tx, player, address).await?;
    codes::revoke(tx, player, RESET).await
}
