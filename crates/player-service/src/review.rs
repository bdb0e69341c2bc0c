//! Takes a closed or suspended account out of the other services, and looks at accounts again when
//! their time comes.

use std::time::Duration;

use turnstone_background::Backlog;
use turnstone_domain::{PlayerId, PlayerKind, Result, Timestamp};
use turnstone_peers::events::{AccountClosed, PlayerSuspended};
use turnstone_storage::{DueRows, Lockable, Read, Row, Transaction, params};

use crate::Players;

/// The services are told a second time, for a game or an entry that was on its way.
const REPEAT_AFTER: Duration = Duration::from_mins(1);
const SWEEP_BATCH: i64 = 100;

pub async fn schedule(tx: &Transaction, player: PlayerId, time: Option<Timestamp>) -> Result<()> {
    tx.execute(
        "UPDATE players SET review_at = $2 WHERE id = $1",
        params![player, time],
    )
    .await?;
    Ok(())
}

impl Players {
    /// For the transaction that closes or suspends an account, or lifts a suspension.
    pub async fn apply_status(&self, tx: &Transaction, player: PlayerId) -> Result<()> {
        let soon = self.context.clock.now() + REPEAT_AFTER;
        let suspension_end = self.tell_services(tx, player).await?;
        schedule(tx, player, Some(soon.min(suspension_end.unwrap_or(soon)))).await
    }

    /// Returns the end of the suspension, if there is one.
    async fn tell_services(&self, tx: &Transaction, player: PlayerId) -> Result<Option<Timestamp>> {
        let read = |row: &mut Row| -> Result<(Option<Timestamp>, Timestamp)> {
            Ok((row.take()?, row.take()?))
        };
        let sql = "SELECT closed_at, suspended_until FROM players WHERE id = $1";
        let mut suspension_end = None;
        match tx.first(sql, params![player], read).await? {
            Some((Some(_), _)) => self.outbox.publish(tx, AccountClosed(player)).await?,
            Some((None, until)) if until > self.context.clock.now() => {
                self.outbox.publish(tx, PlayerSuspended(player)).await?;
                suspension_end = Some(until);
            }
            _ => {}
        }
        self.update_listing(tx, player).await?;
        Ok(suspension_end)
    }

    pub async fn review_due(self) -> Result<Backlog> {
        let now = self.context.clock.now();
        let read = |row: &mut Row| -> Result<(PlayerId, PlayerKind, Option<Timestamp>)> {
            Ok((row.take()?, row.take()?, row.take()?))
        };
        // If a review fails, it is due again 10 seconds later.
        let due = DueRows::new("players", "review_at <= $1", now, SWEEP_BATCH)
            .update(
                &self.context.database,
                "review_at = CAST($1 AS BIGINT) + 10000",
                "id, kind, closed_at",
                read,
            )
            .await?;
        let mut outcome = Ok(Backlog::after(due.len(), SWEEP_BATCH));
        for (player, kind, closed_at) in due {
            outcome = self
                .review(player, kind == PlayerKind::Guest && closed_at.is_none())
                .await
                .and(outcome);
        }
        outcome
    }

    async fn review(&self, player: PlayerId, is_open_guest: bool) -> Result<()> {
        let mut kept_until = None;
        if is_open_guest {
            kept_until = self.guest_kept_until(player).await?;
            if kept_until.is_none() {
                return self.close_account(player, String::new()).await;
            }
        }
        let players = self.clone();
        let review = move |tx| async move {
            let suspension_end = players.tell_services(&tx, player).await?;
            schedule(
                &tx,
                player,
                suspension_end.into_iter().chain(kept_until).min(),
            )
            .await
        };
        self.context
            .database
            .transaction(&[player.lock_key()], review)
            .await
    }
}
