//! Who is an admin, and what they can do to an account.

mod store;

use std::sync::Arc;

use turnstone_api::v1::ResetPlayerPasswordResponse;
use turnstone_background::Topic;
use turnstone_domain::{
    Actor, BUILT_IN_BOT_PREFIX, Clock, Error, PlayerId, PlayerKind, Result, Timestamp, text,
};
use turnstone_storage::{Database, Transaction};

use crate::players::{self, Name, Players, Sanction};
use crate::{account_status::AccountStatus, passwords::Passwords, tokens::Tokens};
use crate::{audit, codes, identities, quota::DAY};

#[derive(Clone)]
pub struct Moderation {
    pub clock: Clock,
    pub public_url: Arc<str>,
    pub players: Players,
    pub passwords: Passwords,
    pub tokens: Tokens,
    pub status: AccountStatus,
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
        let reason = text::paragraphs("The reason", reason, 1..=1000)?;
        let now = self.clock.now();
        if until.is_some_and(|until| !until.lies_ahead_of(now)) {
            let sentence =
                "The end time must lie in the future. Leave it out to lift the sanction.";
            return Err(Error::invalid_field(sentence));
        }
        let detail = match until {
            Some(until) => format!("until {}: {reason}", until.to_rfc3339()),
            None => format!("lifted: {reason}"),
        };
        let this = self.clone();
        let impose = move |tx| async move {
            let end = until.unwrap_or_default();
            sanction.set_end(&tx, player, end).await?;
            if let (Sanction::Suspend, Some(_)) = (sanction, until) {
                refuse_admin(&tx, player).await?;
                let topic = Topic::RevokedToken;
                this.tokens.announce_all(&tx, player, topic).await?;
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

    /// Returns a code for choosing a new one.
    pub async fn void_password(
        &self,
        admin: PlayerId,
        player: PlayerId,
        reason: &str,
    ) -> Result<ResetPlayerPasswordResponse> {
        let reason = text::paragraphs("The reason", reason, 1..=1000)?;
        let now = self.clock.now();
        let passwords = self.passwords.clone();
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
            let action = "ResetPlayerPassword";
            audit::record(&tx, Actor::Admin(admin), action, player, &reason, now).await?;
            codes::issue(&tx, player, codes::RESET, now + DAY).await
        };
        let code = self.players.change(player, void).await?;
        let url = codes::reset_url(&self.public_url, &code);
        Ok(ResetPlayerPasswordResponse { url, code })
    }
}

/// Otherwise one admin could lock the others out, or take their accounts.
async fn refuse_admin(tx: &Transaction, player: PlayerId) -> Result<()> {
    let sentence = "This player is an admin. The operator must run `turnstone admin revoke` first.";
    match store::is_admin(tx, player).await? {
        true => Err(Error::invalid_field(sentence)),
        false => Ok(()),
    }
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
