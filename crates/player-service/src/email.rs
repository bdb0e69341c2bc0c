//! A player's address: verifying it, and what to send to it.

use turnstone_api::v1::{self, ErrorReason};
use turnstone_service_kit::{Error, OrRefuse, PlayerId, Result};
use turnstone_storage::{Read, Row, Transaction, params};

use crate::{
    Players,
    codes::{self, RESET, VERIFY},
    mail::{self, Mail},
    quota::{DAY, Quota},
    store,
};

const VERIFYING: Quota = Quota {
    most: 5,
    period: DAY,
    unit: "verification mails a day",
};

impl Players {
    pub async fn email_settings(
        &self,
        source: &impl Read,
        player: PlayerId,
    ) -> Result<v1::EmailSettings> {
        let (sql, available) = (
            "SELECT email, is_email_verified, wants_digests, wants_warnings FROM players WHERE id = $1",
            self.mailer.is_some(),
        );
        let read = |row: &mut Row| {
            Ok::<_, Error>(v1::EmailSettings {
                address: row.take()?,
                verified: row.take()?,
                digests: row.take()?,
                warnings: row.take()?,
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
        let (old, now) = (
            self.email_settings(tx, player).await?,
            self.context.clock.now(),
        );
        if !address.is_empty() {
            mail::parse_address(address)?;
        }
        if old.address != address {
            let sql = "UPDATE players SET email = $2, is_email_verified = 0, unsubscribe_code = $3 WHERE id = $1";
            tx.execute(sql, params![player, address, codes::generate()])
                .await?;
            codes::revoke(tx, player, VERIFY).await?;
            codes::revoke(tx, player, RESET).await?;
        }
        if address.is_empty() || old.address == address && old.verified {
            return Ok(());
        }
        // By address too, so that many accounts cannot fill a stranger's mailbox.
        let recipient =
            turnstone_service_kit::TokenHash::of(address.to_ascii_lowercase().as_bytes()).key();
        VERIFYING.spend(tx, player, now).await?;
        VERIFYING.spend(tx, recipient, now).await?;
        let (code, name) = (
            codes::issue(tx, player, VERIFY, now, 7 * DAY).await?,
            store::account(tx, player).await?.name,
        );
        let body = format!(
            "To use this address for the player {name}, open this link within 7 days:\n\n{}/verify-email?code={code}\n\n\
             If that is not you, do nothing.\n",
            self.public_url
        );
        self.mailer()?
            .post(
                tx,
                Mail {
                    to: player,
                    address: address.into(),
                    subject: "Confirm your address",
                    body,
                    unsubscribe_url: String::new(),
                },
            )
            .await
    }

    pub async fn verify_email(&self, code: String) -> Result<()> {
        let now = self.context.clock.now();
        let player = codes::owner(&self.context.database, &code, VERIFY, now).await?;
        self.change(player, move |_, tx| async move {
            // The address may have changed since.
            codes::owner(&tx, &code, VERIFY, now).await?;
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
