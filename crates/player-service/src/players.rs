//! A player's row, which most subjects share: who they are, and the frame around a change of them.

mod name;
mod store;

use turnstone_api::{
    internal::v1::{SanctionFacts, SetListingRequest},
    v1::ErrorReason,
};
use turnstone_background::{Hint, Hints, Topic};
use turnstone_domain::{Clock, Error, PlayerId, PlayerKind, Result, Timestamp};
use turnstone_peers::Outbox;
use turnstone_storage::{Database, LockKey, Lockable, Read, Transaction};

use crate::local_time::local_time;

pub use name::Name;
pub use store::{
    Account, Imposed, Player, Sanction, account, account_known_as, account_named, is_admin,
    require_open, tables,
};

#[derive(Clone)]
pub struct Players {
    pub database: Database,
    pub clock: Clock,
    pub hints: Hints,
    pub outbox: Outbox,
}

impl Players {
    /// Once `tx` commits, has every service forget what it knows of a player, or of `EVERYONE`.
    pub fn announce_change(&self, tx: &Transaction, key: u128) {
        let hints = self.hints.clone();
        tx.after_commit(move || hints.publish(Topic::Player, Hint { key, item: key }));
    }

    /// Runs `body` under a player's lock, and announces that the player has changed.
    pub async fn change<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
        &self,
        player: PlayerId,
        body: impl FnOnce(Transaction) -> F + Send + 'static,
    ) -> Result<T> {
        self.change_with(player, None, body).await
    }

    /// As [`Players::change`], under another lock too.
    pub async fn change_with<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
        &self,
        player: PlayerId,
        lock: Option<LockKey>,
        body: impl FnOnce(Transaction) -> F + Send + 'static,
    ) -> Result<T> {
        let this = self.clone();
        let locks: Vec<_> = lock.into_iter().chain([player.lock_key()]).collect();
        let change = move |tx| async move {
            require_open(&tx, player).await?;
            this.announce_change(&tx, player.bits());
            body(tx).await
        };
        self.database.transaction(&locks, change).await
    }

    /// Tells ladder-service whether the player belongs on leaderboards.
    pub async fn update_listing(&self, tx: &Transaction, player: PlayerId) -> Result<()> {
        let ((version, kind), is_shown) = store::next_listing(tx, player, self.clock.now()).await?;
        let request = SetListingRequest {
            player_id: player.to_string(),
            version,
            listed: is_shown && kind != PlayerKind::Bot,
            listed_as_bot: is_shown && kind == PlayerKind::Bot,
        };
        let id = format!("list {player} {version}");
        self.outbox.post(tx, id, request).await
    }
}

impl Sanction {
    /// Refuses a player who is under it.
    pub async fn refuse(self, source: &impl Read, player: PlayerId, now: Timestamp) -> Result<()> {
        let imposed = self.imposed(source, player).await?;
        let reason = match self {
            _ if imposed.until <= now => return Ok(()),
            Self::Suspend => ErrorReason::AccountSuspended,
            Self::Mute => ErrorReason::Muted,
        };
        Err(Error::sanctioned(reason, self.facts(imposed)))
    }

    /// What its player is told.
    pub fn sentence(self, imposed: &Imposed) -> String {
        let done = match self {
            Self::Suspend => "suspended this account",
            Self::Mute => "muted you",
        };
        let sentence = format!(
            "An admin has {done} until {}.",
            local_time(imposed.until, &imposed.time_zone)
        );
        match &*imposed.reason {
            "" => sentence,
            reason => format!("{sentence} Reason: {reason}"),
        }
    }

    /// For a refusal, which travels in headers. Clients take 8 KB of those, and it holds the reason three times.
    pub fn facts(self, mut imposed: Imposed) -> SanctionFacts {
        const LONGEST_REASON: usize = 800;
        if imposed.reason.len() > LONGEST_REASON {
            imposed
                .reason
                .truncate(imposed.reason.floor_char_boundary(LONGEST_REASON));
            imposed.reason.push('…');
        }
        SanctionFacts {
            sentence: self.sentence(&imposed),
            end_time: Some(imposed.until.into()),
            reason: imposed.reason,
        }
    }
}

/// Otherwise one admin could lock the others out, or take their accounts.
pub async fn refuse_admin(tx: &Transaction, player: PlayerId) -> Result<()> {
    let sentence = "This player is an admin. The operator must run `turnstone admin revoke` first.";
    match is_admin(tx, player).await? {
        true => Err(Error::invalid_field(sentence)),
        false => Ok(()),
    }
}
