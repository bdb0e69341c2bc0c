//! Who is an admin, and what they can do to an account.

mod store;

use std::sync::Arc;

use turnstone_api::v1::{NoticeKind, ResetPlayerPasswordResponse};
use turnstone_background::Topic;
use turnstone_domain::{
    Actor, BUILT_IN_BOT_PREFIX, Clock, Error, PlayerId, PlayerKind, Result, Timestamp, text,
};
use turnstone_storage::{Database, Transaction};

use crate::notices::{Notice, Notices};
use crate::players::{self, Imposed, Name, Players, Sanction, refuse_admin};
use crate::{account_status::AccountStatus, passwords::Passwords, tokens::Tokens};
use crate::{audit, codes, identities, quota::DAY};
use crate::{email::Email, second_factors};

#[derive(Clone)]
pub struct Moderation {
    pub clock: Clock,
    pub public_url: Arc<str>,
    pub players: Players,
    pub passwords: Passwords,
    pub tokens: Tokens,
    pub status: AccountStatus,
    pub notices: Notices,
    pub email: Email,
}

impl Moderation {
    /// Without an end, it lifts the sanction.
    pub async fn sanction(
        &self,
        actor: Actor,
        player: PlayerId,
        sanction: Sanction,
        until: Option<Timestamp>,
        reason: &str,
    ) -> Result<()> {
        let reason = text::reason(reason)?;
        let now = self.clock.now();
        if until.is_some_and(|until| !until.lies_ahead_of(now)) {
            let sentence = "The end time must lie in the future, and before the year 9999. Leave it out to lift the sanction.";
            return Err(Error::invalid_field(sentence));
        }
        let detail = match until {
            Some(until) => format!("until {}: {reason}", until.to_rfc3339()),
            None => format!("lifted: {reason}"),
        };
        let this = self.clone();
        let impose = move |tx| async move {
            let end = until.unwrap_or_default();
            let before = sanction.imposed(&tx, player).await?;
            sanction
                .set(&tx, player, end, until.map_or("", |_| &reason))
                .await?;
            if let (Sanction::Suspend, Some(_)) = (sanction, until) {
                refuse_admin(&tx, player).await?;
                // Not as revoked: the gateways ask again, and so learn what to tell the player.
                this.tokens
                    .announce_all(&tx, player, Topic::ChangedToken)
                    .await?;
            }
            let is_news = match until {
                Some(until) => (until, &reason) != (before.until, &before.reason),
                None => before.until > now,
            };
            if is_news {
                this.tell(
                    &tx,
                    player,
                    sanction,
                    Imposed {
                        until: end,
                        reason,
                        ..before
                    },
                )
                .await?;
            }
            let action = if let Sanction::Suspend = sanction {
                this.status.apply(&tx, player).await?;
                "SuspendPlayer"
            } else {
                "MutePlayer"
            };
            audit::record(&tx, actor, action, player, &detail, now).await
        };
        self.players.change(player, impose).await
    }

    async fn tell(
        &self,
        tx: &Transaction,
        player: PlayerId,
        sanction: Sanction,
        imposed: Imposed,
    ) -> Result<()> {
        let ends_at = Some(imposed.until).filter(|&until| until != Timestamp::default());
        let kind = match (sanction, ends_at) {
            (Sanction::Suspend, Some(_)) => NoticeKind::Suspended,
            (Sanction::Suspend, None) => NoticeKind::SuspensionLifted,
            (Sanction::Mute, Some(_)) => NoticeKind::Muted,
            (Sanction::Mute, None) => NoticeKind::MuteLifted,
        };
        self.notices
            .give(
                tx,
                player,
                Notice {
                    ends_at,
                    ..Notice::new(kind, &imposed.reason)
                },
            )
            .await?;
        // A suspended player cannot read notices.
        let (subject, text) = match kind {
            NoticeKind::Suspended => ("Your account is suspended", sanction.sentence(&imposed)),
            NoticeKind::SuspensionLifted => (
                "Your suspension is lifted",
                "An admin has lifted your suspension.".into(),
            ),
            _ => return Ok(()),
        };
        let body = format!(
            "{text}\n\nTo write to the admins:\n{}/contact\n",
            self.public_url
        );
        self.email.post_if_verified(tx, player, subject, body).await
    }

    pub async fn clear_profile(
        &self,
        actor: Actor,
        player: PlayerId,
        reason: String,
    ) -> Result<()> {
        let this = self.clone();
        let clear = move |tx| async move {
            if !store::clear_profile(&tx, player).await? {
                return Ok(());
            }
            this.notices
                .give(
                    &tx,
                    player,
                    Notice::new(NoticeKind::ProfileCleared, &reason),
                )
                .await?;
            audit::record(
                &tx,
                actor,
                "ClearProfile",
                player,
                &reason,
                this.clock.now(),
            )
            .await
        };
        self.players.change(player, clear).await
    }

    /// Returns a code for choosing a new one.
    pub async fn void_password(
        &self,
        admin: PlayerId,
        player: PlayerId,
        reason: &str,
        removes_second_factor: bool,
    ) -> Result<ResetPlayerPasswordResponse> {
        let reason = text::reason(reason)?;
        let now = self.clock.now();
        let passwords = self.passwords.clone();
        let notices = self.notices.clone();
        let void = move |tx| async move {
            refuse_admin(&tx, player).await?;
            let account = players::account(&tx, player).await?;
            if account.kind == PlayerKind::Guest || account.name.starts_with(BUILT_IN_BOT_PREFIX) {
                let sentence = "Guests and built-in bots have no password.";
                return Err(Error::invalid_field(sentence));
            }
            if identities::is_external(&tx, player).await? {
                let sentence = "This player signs in through a provider or an integration, and has no password.";
                return Err(Error::invalid_field(sentence));
            }
            passwords.replace(&tx, player, String::new()).await?;
            let mut notice = Notice::new(NoticeKind::PasswordReset, "");
            if removes_second_factor && second_factors::delete(&tx, player).await? {
                notice.detail = "second factor".into();
                audit::record(
                    &tx,
                    Actor::Admin(admin),
                    "RemoveSecondFactor",
                    player,
                    &reason,
                    now,
                )
                .await?;
            }
            notices.give(&tx, player, notice).await?;
            let action = "ResetPlayerPassword";
            audit::record(&tx, Actor::Admin(admin), action, player, &reason, now).await?;
            codes::issue(&tx, player, codes::RESET, now + DAY).await
        };
        let code = self.players.change(player, void).await?;
        let url = codes::reset_url(&self.public_url, &code);
        Ok(ResetPlayerPasswordResponse { url, code })
    }
}

/// For the command line, since no admin may do this to another.
pub async fn remove_second_factor(database: &Database, name: &str) -> Result<()> {
    let name = Name::parse(name)?;
    let remove = move |tx| async move {
        let player = players::account_named(&tx, &name)
            .await?
            .ok_or_else(PlayerId::not_found)?
            .id;
        match second_factors::delete(&tx, player).await? {
            true => {
                audit::record(
                    &tx,
                    Actor::CommandLine,
                    "RemoveSecondFactor",
                    player,
                    "",
                    Clock::system_time(),
                )
                .await
            }
            false => Ok(()),
        }
    };
    database.transaction(&[], remove).await
}

/// For the command line, which works on the database so that a site can get its first admin.
pub async fn set_admin(database: &Database, name: &str, is_admin: bool) -> Result<()> {
    let name = Name::parse(name)?;
    let action = match is_admin {
        true => "admin grant",
        false => "admin revoke",
    };
    let set = move |tx| async move {
        let player = store::set_admin(&tx, &name, is_admin).await?;
        audit::record(
            &tx,
            Actor::CommandLine,
            action,
            player,
            "",
            Clock::system_time(),
        )
        .await
    };
    database.transaction(&[], set).await
}
