//! Vacations, stored: each change rewrites the player's slow games in the same transaction.

mod account;
mod agenda;
mod grpc;
pub mod store;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Duration};

use futures_util::future::try_join_all;
use turnstone_domain::{Clock, Error, PlayerId, PlayerKind, Result};
use turnstone_peers::Directory;
use turnstone_storage::{Database, LockKey, Lockable};

use crate::{
    game::Game,
    game_time::{GameTime, GameTimeSource, Now},
    games::{
        Games,
        store::{locked_slow_games, overdue_opponents},
    },
};
use account::Vacation;
use agenda::Agenda;

/// A slow game is tied to its players' vacations, which change under these locks.
pub fn locks(game: &Game) -> Vec<LockKey> {
    let players = game.terms.players.into_iter().filter(|_| game.is_slow());
    players.map(PlayerId::lock_key).collect()
}

#[derive(Clone)]
pub struct Vacations {
    pub database: Database,
    pub clock: Clock,
    pub directory: Directory,
    pub time: Arc<GameTimeSource>,
    pub games: Arc<Games>,
    /// What each calendar year brings, unless a tier says otherwise.
    pub default_allowance: Duration,
}

impl Vacations {
    /// A guest and a suspended player have none, so that the games which they leave behind end.
    async fn allowance(&self, player: PlayerId) -> Result<Duration> {
        let directory = &self.directory;
        let names = directory.require_all(&[player]).await?;
        let is_inactive = names.is_inactive(player, self.clock.now());
        let days = if is_inactive || directory.kind(player).await? == PlayerKind::Guest {
            Some(0)
        } else {
            directory.tier(player).await?.vacation_days
        };
        Ok(days.map_or(self.default_allowance, |days| {
            Duration::from_hours(24) * days.unsigned_abs()
        }))
    }

    /// Those of `players` who are on vacation now.
    pub async fn away(&self, players: &[PlayerId]) -> Result<Vec<PlayerId>> {
        let absences = store::absences(&self.database, players).await?;
        let now = self.time.now().await?;
        let away = absences.into_iter().filter(|(_, until)| *until > now.game);
        Ok(away.map(|(player, _)| player).collect())
    }

    pub async fn cut_short(&self, player: PlayerId) -> Result<()> {
        let now = self.time.now_from_database().await?;
        let end = |agenda: &mut Agenda| {
            agenda.cut_short();
            Ok(())
        };
        self.review(player, now.confirmed, now, end).await.map(drop)
    }

    pub async fn catch_up(&self, player: PlayerId, judged_at: GameTime, now: Now) -> Result<()> {
        self.review(player, judged_at, now, |_| Ok(())).await?;
        Ok(())
    }

    /// Brings a player's vacation and slow games up to `judged_at`, and then applies `change`.
    async fn review(
        &self,
        player: PlayerId,
        judged_at: GameTime,
        now: Now,
        change: impl FnOnce(&mut Agenda) -> Result<()> + Send + 'static,
    ) -> Result<Vacation> {
        let games = self.games.clone();
        let allowance = self.allowance(player).await?;
        let mut computers = overdue_opponents(&self.database, player, judged_at).await?;
        let names = self.directory.require_all(&computers).await?;
        computers.retain(|&opponent| names.is_computer(opponent));
        let review = move |tx| async move {
            let vacation = store::vacation(&tx, player, allowance).await?;
            let slow_games = locked_slow_games(&tx, player).await?;
            let mut agenda = Agenda::new(player, vacation, slow_games, now);
            agenda.computers = computers;
            agenda.catch_up(judged_at);
            change(&mut agenda)?;

            let (vacation, changed) = agenda.into_changes();
            let writes: Vec<_> = changed
                .into_iter()
                .map(|game| games.write_clocks(&tx, game, now))
                .collect();
            if try_join_all(writes).await?.contains(&false) {
                return Err(Error::overloaded());
            }
            store::save(&tx, player, &vacation).await?;
            Ok(vacation)
        };
        let locks = [player.lock_key()];
        self.database.transaction(&locks, review).await
    }
}
