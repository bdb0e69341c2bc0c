//! What happens when a deadline passes.

use futures_util::{StreamExt, stream};
use turnstone_background::Backlog;
use turnstone_domain::{GameId, PlayerId, Result, Speed, TimeControl};
use turnstone_storage::{Read, Row, Value, params};

use crate::{
    Games,
    game::Effect,
    game_time::{GameTime, Now},
    store, vacation,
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

impl Games {
    pub async fn judge(&self, overdue: Overdue, judged_at: GameTime, now: Now) -> Result<()> {
        let id = match overdue {
            Overdue::LiveGame(id) => id,
            Overdue::SlowPlayer(player) => {
                return self
                    .review_vacation(player, judged_at, now, |_| Ok(()))
                    .await
                    .map(drop);
            }
        };
        let games = self.clone();
        let end = move |tx| async move {
            let mut game = store::locked_game(&tx, id).await?;
            if game.end.is_none() {
                // If it goes on, this stores its deadline, which another release may have set earlier.
                game.end_if_overdue(judged_at, now);
                games.write(&tx, &mut game, Effect::Changed, now).await?;
            }
            Ok(())
        };
        self.context.database.transaction(&[], end).await
    }

    /// One that fails holds up no other.
    async fn judge_all(&self, mut due: Vec<Overdue>, now: Now) -> Result<()> {
        due.sort_unstable();
        due.dedup();
        let verdicts = stream::iter(due).map(|overdue| self.judge(overdue, now.confirmed, now));
        let verdicts: Vec<_> = verdicts.buffer_unordered(ENDINGS_AT_ONCE).collect().await;
        verdicts.into_iter().collect()
    }

    pub async fn end_overdue(self) -> Result<Backlog> {
        let database = &self.context.database;
        let now = self.time.now_from_database().await?;
        let sql = "SELECT id, waiting_on, time_control, deadline FROM games
                   WHERE judge_at <= $1 ORDER BY judge_at LIMIT $2";
        let read = |row: &mut Row| -> Result<_> {
            let id = row.take()?;
            let overdue = Overdue::new(id, row.take()?, row.take::<TimeControl>()?.speed());
            Ok((
                id,
                (row.take::<GameTime>()? <= now.confirmed).then_some(overdue),
            ))
        };
        let games = database
            .all(sql, params![now.confirmed, SWEEP_BATCH], read)
            .await?;
        let in_time: Vec<_> = games
            .iter()
            .filter(|(_, overdue)| overdue.is_none())
            .map(|&(id, _)| id)
            .collect();
        if !in_time.is_empty() {
            let sql = "UPDATE games SET judge_at = deadline
                       WHERE id IN (SELECT id FROM games WHERE id = ANY($1) FOR UPDATE SKIP LOCKED)";
            database.write(sql, params![Value::list(in_time)]).await?;
        }
        self.judge_all(
            games.iter().filter_map(|&(_, overdue)| overdue).collect(),
            now,
        )
        .await?;
        Ok(Backlog::after(games.len(), SWEEP_BATCH))
    }

    pub async fn review_vacations(self) -> Result<Backlog> {
        let now = self.time.now().await?;
        let players = vacation::store::to_review(&self.context.database, now, SWEEP_BATCH).await?;
        let backlog = Backlog::after(players.len(), SWEEP_BATCH);
        self.judge_all(players.into_iter().map(Overdue::SlowPlayer).collect(), now)
            .await?;
        Ok(backlog)
    }
}
