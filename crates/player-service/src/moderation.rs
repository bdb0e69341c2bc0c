//! What an admin can do to an account.

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{BUILT_IN_BOT_PREFIX, Error, PlayerId, PlayerKind, Result, Timestamp, text};
use turnstone_storage::{Read, Transaction, params};

use crate::{Players, audit, codes, quota::DAY, store, token::announce_revoked};

#[derive(Clone, Copy)]
pub enum Sanction {
    Suspend,
    Mute,
}

impl Sanction {
    fn column(self) -> &'static str {
        match self {
            Self::Suspend => "suspended_until",
            Self::Mute => "muted_until",
        }
    }

    async fn end(self, source: &impl Read, player: PlayerId) -> Result<Timestamp> {
        let sql = format!("SELECT {} FROM players WHERE id = $1", self.column());
        Ok(source.value(&sql, params![player]).await?)
    }

    async fn refuse(self, source: &impl Read, player: PlayerId, now: Timestamp) -> Result<()> {
        let until = self.end(source, player).await?;
        let (reason, done) = match self {
            _ if until <= now => return Ok(()),
            Self::Suspend => (ErrorReason::AccountSuspended, "suspended this account"),
            Self::Mute => (ErrorReason::Muted, "muted you"),
        };
        Err(Error::new(
            reason,
            format!("An admin has {done} until {}.", until.to_rfc3339()),
        ))
    }
}

pub async fn refuse_muted(source: &impl Read, player: PlayerId, now: Timestamp) -> Result<()> {
    Sanction::Mute.refuse(source, player, now).await
}

pub async fn refuse_suspended(source: &impl Read, player: PlayerId, now: Timestamp) -> Result<()> {
    Sanction::Suspend.refuse(source, player, now).await
}

/// Otherwise one admin could lock the others out, or take their accounts.
async fn refuse_admin(tx: &Transaction, player: PlayerId) -> Result<()> {
    match tx
        .value(
            "SELECT is_admin FROM players WHERE id = $1",
            params![player],
        )
        .await?
    {
        true => Err(Error::invalid_field(
            "This player is an admin. The operator must run `turnstone admin revoke` first.",
        )),
        false => Ok(()),
    }
}

impl Players {
    pub async fn is_suspended(&self, source: &impl Read, player: PlayerId) -> Result<bool> {
        Ok(Sanction::Suspend.end(source, player).await? > self.context.clock.now())
    }
    /// Without an end, it lifts the sanction.
    pub async fn sanction(
        &self,
        admin: PlayerId,
        player: PlayerId,
        sanction: Sanction,
        until: Option<Timestamp>,
        reason: &str,
    ) -> Result<()> {
        let reason = text::paragraphs("The reason", reason, 1..=1000)?;
        let now = self.context.clock.now();
        if until.is_some_and(|until| !until.lies_ahead_of(now)) {
            return Err(Error::invalid_field(
                "The end time must lie in the future. Leave it out to lift the sanction.",
            ));
        }
        self.change(player, move |players, tx| async move {
            tx.execute(
                &format!(
                    "UPDATE players SET {} = $2 WHERE id = $1",
                    sanction.column()
                ),
                params![player, until.unwrap_or_default()],
            )
            .await?;
            if let (Sanction::Suspend, Some(_)) = (sanction, until) {
                refuse_admin(&tx, player).await?;
                announce_revoked(
                    &tx,
                    players.context.hints.clone(),
                    store::token_hashes(&tx, player).await?,
                );
            }
            let action = if let Sanction::Suspend = sanction {
                players.apply_status(&tx, player).await?;
                "SuspendPlayer"
            } else {
                "MutePlayer"
            };
            let term = until.map_or("lifted".into(), |until| {
                format!("until {}", until.to_rfc3339())
            });
            audit::record(
                &tx,
                Some(admin),
                action,
                player,
                &format!("{term}: {reason}"),
                now,
            )
            .await
        })
        .await
    }

    /// Returns a code for choosing a new one.
    pub async fn void_password(
        &self,
        admin: PlayerId,
        player: PlayerId,
        reason: &str,
    ) -> Result<String> {
        let reason = text::paragraphs("The reason", reason, 1..=1000)?;
        let now = self.context.clock.now();
        self.change(player, move |players, tx| async move {
            refuse_admin(&tx, player).await?;
            let account = store::account(&tx, player).await?;
            if account.kind == PlayerKind::Guest || account.name.starts_with(BUILT_IN_BOT_PREFIX) {
                return Err(Error::invalid_field(
                    "Guests and built-in bots have no password.",
                ));
            }
            players
                .replace_credentials(&tx, player, String::new())
                .await?;
            audit::record(
                &tx,
                Some(admin),
                "ResetPlayerPassword",
                player,
                &reason,
                now,
            )
            .await?;
            codes::issue(&tx, player, codes::RESET, now, DAY).await
        })
        .await
    }
}
