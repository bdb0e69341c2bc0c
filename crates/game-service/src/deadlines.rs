//! What happens when a deadline passes.

mod store;

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use turnstone_background::{Backlog, Tasks};
use turnstone_domain::{GameId, PlayerId, Result, Speed};
use turnstone_peers::Directory;
use turnstone_storage::Database;

use crate::{
    game::Effect,
    game_time::{GameTime, GameTimeSource, Now},
    games::{Games, store::locked_game},
    vacation::{self, Vacations},
};

const SWEEP_BATCH: i64 = 128;
const ENDINGS_AT_ONCE: usize = 16;

/// A passed deadline.
#[derive(Clone, Copy)]
pub struct Overdue {
    pub game: GameId,
    pub waiting_on: PlayerId,
    pub speed: Speed,
}

pub struct Deadlines {
    pub directory: Directory,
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
        let player = overdue.waiting_on;
        let is_computer = self
            .directory
            .require_all(&[player])
            .await?
            .is_computer(player);
        // It may start a vacation, which concerns all the player's slow games.
        if overdue.speed == Speed::Slow && !is_computer {
            return self.vacations.catch_up(player, judged_at, now).await;
        }
        let games = self.games.clone();
        let end = move |tx| async move {
            let mut game = locked_game(&tx, overdue.game).await?;
            if game.waiting_on() == Some(player) {
                // A built-in bot is late only through the server's fault.
                if is_computer && game.is_overdue(judged_at) {
                    game.restart_turn(now.game);
                }
                // If it goes on, this stores its deadline, which another release may have set earlier.
                game.end_if_overdue(judged_at, now);
                games.write(&tx, &mut game, Effect::Changed, now).await?;
            }
            Ok(())
        };
        self.database.transaction(&[], end).await
    }

    async fn end_overdue(self: Arc<Self>) -> Result<Backlog> {
        let now = self.time.now_from_database().await?;
        let games = store::to_judge(&self.database, now.confirmed, SWEEP_BATCH).await?;
        let backlog = Backlog::after(games.len(), SWEEP_BATCH);
        let (late, in_time): (Vec<_>, Vec<_>) = games
            .into_iter()
            .partition(|game| game.deadline <= now.confirmed);
        if !in_time.is_empty() {
            store::judge_at_deadline(&self.database, in_time).await?;
        }
        let judge = |game: store::Due| {
            let overdue = Overdue {
                game: game.id,
                waiting_on: game.waiting_on,
                speed: game.time_control.speed(),
            };
            self.judge(overdue, now.confirmed, now)
        };
        for_each(late, judge).await.map(|()| backlog)
    }

    async fn review_vacations(self: Arc<Self>) -> Result<Backlog> {
        let now = self.time.now().await?;
        let players = vacation::store::to_review(&self.database, now, SWEEP_BATCH).await?;
        let backlog = Backlog::after(players.len(), SWEEP_BATCH);
        let review = |player| self.vacations.catch_up(player, now.confirmed, now);
        for_each(players, review).await.map(|()| backlog)
    }
}

/// One that fails holds up no other.
async fn for_each<T, F: Future<Output = Result<()>>>(
    items: Vec<T>,
    act: impl Fn(T) -> F,
) -> Result<()> {
    let results = stream::iter(items)
        .map(act)
        .buffer_unordered(ENDINGS_AT_ONCE);
    results.collect::<Vec<_>>().await.into_iter().collect()
}
