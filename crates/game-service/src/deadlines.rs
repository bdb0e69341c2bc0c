//! What happens when a deadline passes.

mod store;

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use turnstone_background::{Backlog, Tasks};
use turnstone_domain::{GameId, PlayerId, Result, Speed};
use turnstone_storage::Database;

use crate::{
    game::Effect,
    game_time::{GameTime, GameTimeSource, Now},
    games::{Games, store::locked_game},
    vacation::{self, Vacations},
};

const SWEEP_BATCH: i64 = 128;
const ENDINGS_AT_ONCE: usize = 16;

/// A passed deadline. In a slow game it may start a vacation, which concerns all the player's games.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overdue {
    LiveGame(GameId),
    SlowPlayer(PlayerId),
}

impl Overdue {
    pub fn new(game: GameId, waiting_on: PlayerId, speed: Speed) -> Self {
        match speed {
            Speed::Live => Self::LiveGame(game),
            Speed::Slow => Self::SlowPlayer(waiting_on),
        }
    }
}

pub struct Deadlines {
    pub database: Database,
    pub time: Arc<GameTimeSource>,
    pub games: Arc<Games>,
    pub vacations: Arc<Vacations>,
}

impl Deadlines {
    pub fn start_sweeps(self: &Arc<Self>, tasks: &Tasks) {
        let rest = Duration::from_millis(200);
        tasks.sweep("end games on time", rest, self, Self::end_overdue);
        let rest = Duration::from_millis(250);
        tasks.sweep("end vacations", rest, self, Self::review_vacations);
    }

    pub async fn judge(&self, overdue: Overdue, judged_at: GameTime, now: Now) -> Result<()> {
        let id = match overdue {
            Overdue::LiveGame(id) => id,
            Overdue::SlowPlayer(player) => {
                return self.vacations.catch_up(player, judged_at, now).await;
            }
        };
        let games = self.games.clone();
        let end = move |tx| async move {
            let mut game = locked_game(&tx, id).await?;
            if game.end.is_none() {
                // If it goes on, this stores its deadline, which another release may have set earlier.
                game.end_if_overdue(judged_at, now);
                games.write(&tx, &mut game, Effect::Changed, now).await?;
            }
            Ok(())
        };
        self.database.transaction(&[], end).await
    }

    /// One that fails holds up no other.
    async fn judge_all(&self, mut due: Vec<Overdue>, now: Now) -> Result<()> {
        due.sort_unstable();
        due.dedup();
        let verdicts = stream::iter(due).map(|overdue| self.judge(overdue, now.confirmed, now));
        let verdicts: Vec<_> = verdicts.buffer_unordered(ENDINGS_AT_ONCE).collect().await;
        verdicts.into_iter().collect()
    }

    async fn end_overdue(self: Arc<Self>) -> Result<Backlog> {
        let now = self.time.now_from_database().await?;
        let games = store::to_judge(&self.database, now.confirmed, SWEEP_BATCH).await?;
        let mut overdue = Vec::new();
        let mut in_time = Vec::new();
        for game in &games {
            let speed = game.time_control.speed();
            match game.deadline <= now.confirmed {
                true => overdue.push(Overdue::new(game.id, game.waiting_on, speed)),
                false => in_time.push(game.id),
            }
        }
        if !in_time.is_empty() {
            store::judge_at_deadline(&self.database, in_time).await?;
        }
        self.judge_all(overdue, now).await?;
        Ok(Backlog::after(games.len(), SWEEP_BATCH))
    }

    async fn review_vacations(self: Arc<Self>) -> Result<Backlog> {
        let now = self.time.now().await?;
        let players = vacation::store::to_review(&self.database, now, SWEEP_BATCH).await?;
        let backlog = Backlog::after(players.len(), SWEEP_BATCH);
        self.judge_all(players.into_iter().map(Overdue::SlowPlayer).collect(), now)
            .await?;
        Ok(backlog)
    }
}
