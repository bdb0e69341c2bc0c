//! Vacations, stored: each change is also written into the player's slow games.

mod account;
mod agenda;
mod grpc;
mod review;
pub mod store;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Duration};

use turnstone_domain::{Clock, PlayerId, PlayerKind, Result};
use turnstone_peers::Directory;
use turnstone_storage::{Database, LockKey, Lockable};

use crate::{
    game::Game,
    game_time::{GameTime, GameTimeSource, Now},
    games::Games,
};
use account::Vacation;
use agenda::Agenda;
use review::Review;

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
        let review = self.review(player, now.confirmed, now).await?;
        review.run(Some(Arc::new(end))).await.map(drop)
    }

    pub async fn catch_up(&self, player: PlayerId, judged_at: GameTime, now: Now) -> Result<()> {
        let review = self.review(player, judged_at, now).await?;
        review.run(None).await.map(drop)
    }

    async fn review(&self, player: PlayerId, judged_at: GameTime, now: Now) -> Result<Review> {
        Ok(Review {
            vacations: self.clone(),
            player,
            allowance: self.allowance(player).await?,
            judged_at,
            now,
        })
    }
}
