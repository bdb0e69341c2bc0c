//! Brings a player's vacation and slow games up to date, a few games in each transaction.
//!
//! The vacation's row decides. A game that shows another end than the row is behind, and gets the last
//! change as of its own moment. Nothing is judged or changed while any game is behind.

use std::{sync::Arc, time::Duration};

use futures_util::future::try_join_all;
use turnstone_domain::{Error, GameId, PlayerId, Result};
use turnstone_storage::{Lockable, Transaction};

use super::{Agenda, Vacation, Vacations, store};
use crate::{
    game_time::{GameTime, Now},
    games::store::{SlowGame, locked_games, slow_games},
};

/// SQLite stores no move while it rewrites these.
const GAMES_AT_ONCE: usize = 32;

/// What a request does, once all that was due has happened.
pub type Change = Arc<dyn Fn(&mut Agenda) -> Result<()> + Send + Sync>;

#[derive(Clone)]
pub struct Review {
    pub vacations: Vacations,
    pub player: PlayerId,
    pub allowance: Duration,
    pub judged_at: GameTime,
    /// The moment of the request's change. Each write gets a newer one, since a swap misses with an old one.
    pub now: Now,
}

impl Review {
    pub async fn run(&self, change: Option<Change>) -> Result<Vacation> {
        loop {
            let (seen, games) = self.read().await?;
            if self.update_games_behind(seen, &games).await? {
                continue;
            }
            let Some(vacation) = self.judge_all(seen, games, change.clone()).await? else {
                continue;
            };
            if vacation.until() != seen.until() {
                let (latest, games) = self.read().await?;
                self.update_games_behind(latest, &games).await?;
            }
            return Ok(vacation);
        }
    }

    /// In this order, a game that lacks a change cannot be overlooked.
    async fn read(&self) -> Result<(Vacation, Vec<SlowGame>)> {
        let vacation =
            store::vacation(&self.vacations.database, self.player, self.allowance).await?;
        let games = slow_games(&self.vacations.database, self.player).await?;
        // No transaction is large enough to be charged for them.
        if let Some(usage) = turnstone_scheduler::current_usage() {
            usage.charge_rows(games.len() as u64);
        }
        Ok((vacation, games))
    }

    /// Tells whether there were any.
    async fn update_games_behind(&self, seen: Vacation, games: &[SlowGame]) -> Result<bool> {
        let behind = games.iter().filter(|game| game.away_until != seen.until());
        let ids: Vec<_> = behind.map(|game| game.id).collect();
        for ids in ids.chunks(GAMES_AT_ONCE).map(Vec::from) {
            let review = self.clone();
            let now = self.vacations.time.now().await?;
            let update = move |tx| async move {
                let mut agenda = review.load(&tx, &ids).await?;
                agenda.show_in_games();
                review.write_games(&tx, agenda, now).await
            };
            let locks = [self.player.lock_key()];
            self.vacations.database.transaction(&locks, update).await?;
        }
        Ok(!ids.is_empty())
    }

    /// Takes the passed deadlines in their order, and then `change`. `None` if the vacation changed before
    /// that, so that the games must be read again.
    async fn judge_all(
        &self,
        mut seen: Vacation,
        mut games: Vec<SlowGame>,
        change: Option<Change>,
    ) -> Result<Option<Vacation>> {
        let is_own_turn = |game: &SlowGame| game.waiting_on == self.player;
        let is_saved = |game: &SlowGame| game.away_until.is_some() && game.clock.is_zero();
        games.sort_unstable_by_key(|game| (!is_own_turn(game), !is_saved(game), game.deadline));
        let is_overdue = |game: &&SlowGame| is_own_turn(game) && game.deadline <= self.judged_at;
        let overdue = games.iter().filter(is_overdue);
        let mut computers: Vec<_> = overdue.map(|game| game.opponent).collect();
        let full_steps = computers.len() / GAMES_AT_ONCE;
        let names = self.vacations.directory.require_all(&computers).await?;
        computers.retain(|&opponent| names.is_computer(opponent));

        let mut ids = games.iter().map(|game| game.id);
        for change in std::iter::repeat_n(None, full_steps).chain([change]) {
            let ids = ids.by_ref().take(GAMES_AT_ONCE).collect();
            match self.judge(seen, ids, computers.clone(), change).await? {
                Some(vacation) => seen = vacation,
                None => return Ok(None),
            }
        }
        Ok(Some(seen))
    }

    /// One transaction of [`Review::judge_all`].
    async fn judge(
        &self,
        seen: Vacation,
        ids: Vec<GameId>,
        computers: Vec<PlayerId>,
        change: Option<Change>,
    ) -> Result<Option<Vacation>> {
        let review = self.clone();
        let now = self.vacations.time.now().await?;
        let judge = move |tx| async move {
            let mut agenda = review.load(&tx, &ids).await?;
            if agenda.vacation != seen {
                return Ok(None);
            }
            agenda.computers = computers;
            let is_current = agenda.catch_up(review.judged_at);
            if let Some(change) = change.filter(|_| is_current) {
                change(&mut agenda)?;
            }
            let vacation = agenda.vacation;
            review.write_games(&tx, agenda, now).await?;
            store::save(&tx, review.player, &vacation).await?;
            // In case this process dies before every game has the change.
            if vacation.until() != seen.until() {
                store::review_soon(&tx, review.player).await?;
            }
            Ok(is_current.then_some(vacation))
        };
        let locks = [self.player.lock_key()];
        self.vacations.database.transaction(&locks, judge).await
    }

    async fn load(&self, tx: &Transaction, ids: &[GameId]) -> Result<Agenda> {
        let vacation = store::vacation(tx, self.player, self.allowance).await?;
        let games = locked_games(tx, ids).await?;
        Ok(Agenda::new(self.player, vacation, games, self.now))
    }

    async fn write_games(&self, tx: &Transaction, agenda: Agenda, now: Now) -> Result<()> {
        let changed = agenda.into_changed_games().into_iter();
        let writes: Vec<_> = changed
            .map(|game| self.vacations.games.write_clocks(tx, game, now))
            .collect();
        match try_join_all(writes).await?.contains(&false) {
            true => Err(Error::overloaded()),
            false => Ok(()),
        }
    }
}
