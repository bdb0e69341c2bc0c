//! Closes accounts, takes a closed or suspended one out of the other services, and looks at accounts
//! again when their time comes. A closed account's row stays, without anything that tells who it was.

mod store;

use std::time::Duration;

use turnstone_background::Backlog;
use turnstone_domain::{Actor, Clock, KeyId, PlayerId, PlayerKind, Result, Timestamp};
use turnstone_peers::{
    Lookups, Outbox, Tables,
    events::{AccountClosed, PlayerSuspended},
};
use turnstone_storage::{Database, Lockable, Transaction};

use crate::audit;
use crate::passwords::Passwords;
use crate::players::{self, Players};
use crate::presence;
use crate::profiles;
use crate::quota::DAY;
use crate::tokens::{self, LOGIN_KEPT_UNUSED};
pub use store::schedule_review;

/// The services are told a second time, for a game or an entry that was on its way.
const REPEAT_AFTER: Duration = Duration::from_mins(1);
const SWEEP_BATCH: i64 = 100;

#[derive(Clone)]
pub struct AccountStatus {
    pub database: Database,
    pub clock: Clock,
    pub outbox: Outbox,
    pub lookups: Lookups,
    pub tables: Tables,
    pub players: Players,
    pub passwords: Passwords,
}

impl AccountStatus {
    /// It does nothing if the password has changed since it was checked, or the account is closed.
    pub async fn close(
        &self,
        player: PlayerId,
        password_hash: String,
        by: Option<KeyId>,
    ) -> Result<()> {
        let this = self.clone();
        let now = self.clock.now();
        let locks = [player.lock_key()];
        let close = move |tx| async move {
            let account = players::account(&tx, player).await?;
            if !store::close(&tx, player, password_hash, now).await? {
                return Ok(());
            }
            if let Some(key) = by {
                audit::record(&tx, Actor::Key(key), "CloseExternalPlayer", player, "", now).await?;
            }
            this.passwords.replace(&tx, player, String::new()).await?;
            let folded_name = account.name.to_ascii_lowercase();
            profiles::forget_name(&tx, &folded_name).await?;
            presence::forget(&tx, &folded_name).await?;
            this.tables.erase_in(&tx, player).await?;
            this.players.announce_change(&tx, player.bits());
            this.apply(&tx, player).await
        };
        self.database.transaction(&locks, close).await
    }

    /// For the transaction that closes or suspends an account, or lifts a suspension.
    pub async fn apply(&self, tx: &Transaction, player: PlayerId) -> Result<()> {
        let soon = self.clock.now() + REPEAT_AFTER;
        let suspension_end = self.tell_services(tx, player).await?;
        schedule_review(tx, player, Some(soon.min(suspension_end.unwrap_or(soon)))).await
    }

    /// Returns the end of the suspension, if there is one.
    async fn tell_services(&self, tx: &Transaction, player: PlayerId) -> Result<Option<Timestamp>> {
        let mut suspension_end = None;
        match store::status(tx, player).await? {
            Some(status) if status.closed_at.is_some() => {
                self.outbox.publish(tx, AccountClosed(player)).await?;
            }
            Some(status) if status.suspended_until > self.clock.now() => {
                self.outbox.publish(tx, PlayerSuspended(player)).await?;
                suspension_end = Some(status.suspended_until);
            }
            _ => {}
        }
        self.players.update_listing(tx, player).await?;
        Ok(suspension_end)
    }

    pub async fn review_due(self) -> Result<Backlog> {
        let due = store::claim_due(&self.database, self.clock.now(), SWEEP_BATCH).await?;
        let mut outcome = Ok(Backlog::after(due.len(), SWEEP_BATCH));
        for status in due {
            let is_open_guest = status.kind == PlayerKind::Guest && status.closed_at.is_none();
            outcome = self.review(status.id, is_open_guest).await.and(outcome);
        }
        outcome
    }

    async fn review(&self, player: PlayerId, is_open_guest: bool) -> Result<()> {
        let mut kept_until = None;
        if is_open_guest {
            kept_until = self.guest_kept_until(player).await?;
            if kept_until.is_none() {
                return self.close(player, String::new(), None).await;
            }
        }
        let this = self.clone();
        let locks = [player.lock_key()];
        let review = move |tx| async move {
            let suspension_end = this.tell_services(&tx, player).await?;
            let next = suspension_end.into_iter().chain(kept_until).min();
            schedule_review(&tx, player, next).await
        };
        self.database.transaction(&locks, review).await
    }

    /// `None` for a guest who is to be closed: long unused, and in no game.
    async fn guest_kept_until(&self, guest: PlayerId) -> Result<Option<Timestamp>> {
        let now = self.clock.now();
        let last_use = tokens::last_use(&self.database, guest, now).await?;
        match last_use.map(|time| time + LOGIN_KEPT_UNUSED) {
            Some(until) if until > now => Ok(Some(until)),
            _ => Ok((self.lookups.running_games(guest).await? > 0).then(|| now + DAY)),
        }
    }
}
