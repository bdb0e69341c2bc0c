//! Vacations, stored: each change rewrites the player's slow games in the same transaction.

mod account;
mod agenda;
pub mod store;
#[cfg(test)]
mod tests;

use std::time::Duration;

use futures_util::future::try_join_all;
use turnstone_domain::{Error, PlayerId, PlayerKind, Result};
use turnstone_storage::{LockKey, Lockable};

use crate::{
    Games,
    game::{Effect, Game},
    game_time::{GameTime, Now},
};
pub use account::Vacation;
pub use agenda::Agenda;

/// A slow game is tied to its players' vacations, which change under these locks.
pub fn locks(game: &Game) -> Vec<LockKey> {
    let players = game.terms.players.into_iter().filter(|_| game.is_slow());
    players.map(PlayerId::lock_key).collect()
}

impl Games {
    /// A guest and a suspended player have none, so that the games which they leave behind end.
    pub async fn allowance(&self, player: PlayerId) -> Result<Duration> {
        let directory = &self.context.directory;
        let is_inactive = directory
            .require_all(&[player])
            .await?
            .is_inactive(player, self.context.clock.now());
        let days = if is_inactive || directory.kind(player).await? == PlayerKind::Guest {
            Some(0)
        } else {
            directory.tier(player).await?.vacation_days
        };
        Ok(days.map_or(self.vacation_allowance, |days| {
            Duration::from_hours(24) * days.unsigned_abs()
        }))
    }

    /// Brings a player's vacation and slow games up to `judged_at`, and then applies `wish`.
    pub async fn review_vacation(
        &self,
        player: PlayerId,
        judged_at: GameTime,
        now: Now,
        wish: impl FnOnce(&mut Agenda) -> Result<()> + Send + 'static,
    ) -> Result<Vacation> {
        let service = self.clone();
        let allowance = self.allowance(player).await?;
        let mut computers =
            crate::store::overdue_opponents(&self.context.database, player, judged_at).await?;
        let names = self.context.directory.require_all(&computers).await?;
        computers.retain(|&opponent| names.is_computer(opponent));
        let review = move |tx| async move {
            let vacation = store::vacation(&tx, player, allowance).await?;
            let games = crate::store::locked_slow_games(&tx, player).await?;
            let mut agenda = Agenda::new(player, vacation, games, now);
            agenda.computers = computers;
            agenda.catch_up(judged_at);
            wish(&mut agenda)?;

            let (vacation, mut changed) = agenda.into_changes();
            let writes: Vec<_> = changed
                .iter_mut()
                .map(|game| service.write(&tx, game, Effect::Changed, now))
                .collect();
            if try_join_all(writes).await?.contains(&false) {
                return Err(Error::overloaded());
            }
            store::save(&tx, player, &vacation).await?;
            Ok(vacation)
        };
        self.context
            .database
            .transaction(&[player.lock_key()], review)
            .await
    }
}
