//! A player's address: verifying it, and what to send to it.

use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{Error, OrRefuse, PlayerId, Result};
use turnstone_storage::{Read, Row, Transaction, params};

use crate::{
    Players,
    codes::{self, RESET, VERIFY},
    mail,
    quota::{DAY, Quota},
};

const VERIFYING: Quota = Quota {
    most: 5,
    period: DAY,
    unit: "verification mails a day",
};

/// The links that went to the old one end.
async fn replace_address(tx: &Transaction, player: PlayerId, address: &str) -> Result<()> {
    let sql = "UPDATE players SET email = $2, pending_email = '', is_email_verified = 0, unsubscribe_code = $3 WHERE id = $1";
    tx.execute(sql, params![player, address, codes::generate()])
        .await?;
    codes::revoke(tx, player, RESET).await
}

impl Players {
    pub async fn email_settings(
        &self,
        source: &impl Read,
        player: PlayerId,
    ) -> Result<v1::EmailSettings> {
        let sql = "SELECT email, is_email_verified, wants_digests, wants_warnings, pending_email FROM players WHERE id = $1";
        let available = self.mailer.is_some();
        let read = |row: &mut Row| {
            Ok::<_, Error>(v1::EmailSettings {
                address: row.take()?,
                verified: row.take()?,
                digests: row.take()?,
                warnings: row.take()?,
                pending_address: row.take()?,
                available,
            })
        };
        source
            .first(sql, params![player], read)
            .await?
            .ok_or_else(PlayerId::not_found)
    }

    /// The caller has checked the password, if there is an address.
    pub async fn update_email_settings(
        &self,
        player: PlayerId,
        request: v1::UpdateEmailSettingsRequest,
    ) -> Result<v1::EmailSettings> {
        self.change(player, move |players, tx| async move {
            let sql = "UPDATE players SET wants_digests = COALESCE($2, wants_digests), wants_warnings = COALESCE($3, wants_warnings) WHERE id = $1";
            tx.execute(sql, params![player, request.digests, request.warnings]).await?;
            if let Some(address) = request.address {
                players.set_address(&tx, player, address.trim()).await?;
            }
            players.email_settings(&tx, player).await
        })
        .await
    }

    async fn set_address(&self, tx: &Transaction, player: PlayerId, address: &str) -> Result<()> {
        let old = self.email_settings(tx, player).await?;
        let now = self.context.clock.now();
        if !address.is_empty() {
            mail::parse_address(address)?;
        }
        let keeps_verified = old.verified && !address.is_empty();
        let pending = if keeps_verified && address != old.address {
            address
        } else {
            ""
        };
        let replaces = !keeps_verified && address != old.address;
        if replaces || pending != old.pending_address {
            // Otherwise the link that went to one address would verify another.
            codes::revoke(tx, player, VERIFY).await?;
            tx.execute(
                "UPDATE players SET pending_email = $2 WHERE id = $1",
                params![player, pending],
            )
            .await?;
        }
        if replaces {
            replace_address(tx, player, address).await?;
        }
        if address.is_empty() || keeps_verified && pending.is_empty() {
            return Ok(());
        }
        // By address too, so that many accounts cannot fill a stranger's mailbox.
        let recipient =
            turnstone_domain::TokenHash::of(address.to_ascii_lowercase().as_bytes()).key();
        VERIFYING.spend(tx, player, now).await?;
        VERIFYING.spend(tx, recipient, now).await?;
        self.post_code(tx, player, address.into(), VERIFY).await
    }

    pub async fn verify_email(&self, code: String) -> Result<()> {
        let now = self.context.clock.now();
        let player = codes::owner(&self.context.database, &code, VERIFY, now).await?;
        self.change(player, move |players, tx| async move {
            // The address may have changed since.
            codes::owner(&tx, &code, VERIFY, now).await?;
            let pending = players.email_settings(&tx, player).await?.pending_address;
            if !pending.is_empty() {
                replace_address(&tx, player, &pending).await?;
            }
            Ok(tx
                .execute(
                    "UPDATE players SET is_email_verified = 1 WHERE id = $1",
                    params![player],
                )
                .await
                .map(drop)?)
        })
        .await
    }

    pub async fn unsubscribe(&self, code: &str) -> Result<()> {
        let sql = "UPDATE players SET wants_digests = 0, wants_warnings = 0 WHERE unsubscribe_code = $1 RETURNING id";
        let changed = self
            .context
            .database
            .write(sql, params![codes::tidy(code)])
            .await?;
        changed.first().map(drop).or_refuse(
            ErrorReason::CodeNotFound,
            "This link is for an address that is no longer in use.",
        )
    }
}
