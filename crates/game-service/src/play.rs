//! Every change of a game: read it, decide, and swap it in if nobody else has changed it since.

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use turnstone_rules_core::{Color, Position};
use turnstone_service_kit::{Backlog, Error, GameId, PlayerId, Result, Speed};
use turnstone_storage::{GuardedWrite, LockKey, Transaction};

use crate::{
    Games,
    game::{Effect, Game, Terms},
    game_time::{GameTime, Now},
    results, statistics, store, vacation,
};

/// An attempt under the row's lock fails only after an outage or a freeze.
const MOST_ATTEMPTS: usize = 4;
const SWEEP_BATCH: i64 = 128;
const ENDINGS_AT_ONCE: usize = 16;

/// Who asks for a change, and when.
#[derive(Clone, Copy)]
pub struct Asked {
    pub by: Color,
    /// When the request reached the gateway.
    pub arrived: GameTime,
    pub now: Now,
}

/// A slow game is tied to its players' vacations, which change under these locks.
fn vacation_locks(game: &Game) -> Vec<LockKey> {
    let players = game.terms.players.into_iter().filter(|_| game.is_slow());
    players.map(PlayerId::lock_key).collect()
}

impl Games {
    pub async fn create(
        &self,
        id: GameId,
        terms: Terms,
        origin_id: String,
        start: Position,
    ) -> Result<()> {
        let mut game = Game {
            origin_id,
            ..Game::new(id, terms, start, self.time.now().await?)
        };
        let (announce, locks) = (self.watchers.announcement(&game), vacation_locks(&game));
        let create = move |tx| async move {
            if game.is_slow() {
                for (player, until) in vacation::store::absences(&tx, &terms.players).await? {
                    game.set_vacation(player, Some(until), game.turn_began_at);
                }
            }
            if store::insert(&tx, &game).await? {
                tx.after_commit(announce);
            }
            Ok(())
        };
        self.context.database.transaction(&locks, create).await
    }

    /// Applies `decide` for one of the game's players. `delay` is how long ago the gateway received
    /// the request. A deadline that had passed by then takes effect first, swept or not.
    pub async fn change(
        &self,
        id: GameId,
        player: PlayerId,
        delay: Duration,
        decide: impl Fn(&mut Game, Asked) -> Result<Effect> + Send + Sync + 'static,
    ) -> Result<(Game, Now)> {
        let now = self.time.now().await?;
        let mut game = store::game(&self.context.database, id).await?;
        let asked = Asked {
            by: game.color_of(player)?,
            arrived: GameTime(now.game.0 - delay),
            now,
        };
        // Most changes touch this row alone and meet no rival, so they can share a commit.
        if !game.is_overdue(asked.arrived) && game.saved_by_vacation().is_none() {
            let effect = decide(&mut game, asked)?;
            if effect == Effect::Repeated
                || game.end.is_none() && self.swap(&mut game, effect, now).await?
            {
                return Ok((game, now));
            }
        }
        self.change_under_lock(id, asked, Arc::new(decide)).await
    }

    async fn swap(&self, game: &mut Game, effect: Effect, now: Now) -> Result<bool> {
        let (params, announce) = (
            store::swap_params(game, effect, now),
            self.watchers.announcement(game),
        );
        let on_applied = Box::new(move || {
            if effect == Effect::Changed {
                announce()
            }
        });
        let write = GuardedWrite {
            row: game.id.lock_key(),
            sql: store::SWAP,
            params,
            on_applied,
        };
        Ok(self.context.database.write_guarded(write).await?)
    }

    /// Waiting for the lock means that no stream of writes by an opponent can keep a move out.
    async fn change_under_lock(
        &self,
        id: GameId,
        first: Asked,
        decide: Arc<impl Fn(&mut Game, Asked) -> Result<Effect> + Send + Sync + 'static>,
    ) -> Result<(Game, Now)> {
        for _ in 0..MOST_ATTEMPTS {
            // The first reading may not include an outage that has just been recorded.
            let now = self.time.now_from_database().await?;
            let asked = Asked {
                arrived: first.arrived.min(now.game),
                now,
                ..first
            };
            let game = store::game(&self.context.database, id).await?;
            if let Some(turn) = game.turn().filter(|_| game.is_overdue(asked.arrived)) {
                let overdue = Overdue::new(id, game.player(turn), game.terms.time_control.speed());
                self.judge(overdue, asked.arrived, now).await?;
                continue;
            }
            let (games, decide) = (self.clone(), decide.clone());
            let change = move |tx| async move {
                let mut game = store::locked_game(&tx, id).await?;
                if game.is_overdue(asked.arrived) {
                    return Ok(None);
                }
                let saved = game.saved_by_vacation();
                let effect = decide(&mut game, asked)?;
                if effect != Effect::Repeated && !games.write(&tx, &mut game, effect, now).await? {
                    return Ok(None);
                }
                if let Some(player) = saved {
                    vacation::store::review_soon(&tx, player).await?;
                }
                Ok::<_, Error>(Some((game, saved)))
            };
            let Some((game, saved)) = self
                .context
                .database
                .transaction(&vacation_locks(&game), change)
                .await?
            else {
                continue;
            };
            // The sweep would do this too, a moment later. Done here, the reply shows it.
            if let Some(player) = saved
                && self
                    .review_vacation(player, now.confirmed, now, |_| Ok(()))
                    .await
                    .is_ok()
                && let Ok(reviewed) = store::game(&self.context.database, id).await
            {
                return Ok((reviewed, now));
            }
            return Ok((game, now));
        }
        Err(Error::overloaded())
    }

    /// Stores a changed game, with what other services must learn of it. False if the swap missed.
    pub async fn write(
        &self,
        tx: &Transaction,
        game: &mut Game,
        effect: Effect,
        now: Now,
    ) -> Result<bool> {
        if tx
            .execute(store::SWAP, store::swap_params(game, effect, now))
            .await?
            == 0
        {
            return Ok(false);
        }
        results::post(&self.outbox, tx, game).await?;
        statistics::count(tx, game).await?;
        if effect == Effect::Changed {
            tx.after_commit(self.watchers.announcement(game));
        }
        Ok(true)
    }

    async fn judge(&self, overdue: Overdue, judged_at: GameTime, now: Now) -> Result<()> {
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
            if game.end_if_overdue(judged_at, now) {
                games.write(&tx, &mut game, Effect::Changed, now).await?;
            }
            Ok(())
        };
        self.context.database.transaction(&[], end).await
    }

    /// Judges all of `due`. One that fails holds up no other.
    pub async fn judge_all(&self, mut due: Vec<Overdue>, now: Now) -> Result<Backlog> {
        let backlog = Backlog::after(due.len(), SWEEP_BATCH);
        due.sort_unstable();
        due.dedup();
        let verdicts = stream::iter(due).map(|overdue| self.judge(overdue, now.confirmed, now));
        let verdicts: Vec<_> = verdicts.buffer_unordered(ENDINGS_AT_ONCE).collect().await;
        verdicts
            .into_iter()
            .collect::<Result<()>>()
            .map(|()| backlog)
    }

    pub async fn end_overdue(self) -> Result<Backlog> {
        let now = self.time.now_from_database().await?;
        self.judge_all(
            store::overdue(&self.context.database, now.confirmed, SWEEP_BATCH).await?,
            now,
        )
        .await
    }

    pub async fn review_vacations(self) -> Result<Backlog> {
        let now = self.time.now().await?;
        let players =
            vacation::store::to_review(&self.context.database, now.confirmed, SWEEP_BATCH).await?;
        self.judge_all(players.into_iter().map(Overdue::SlowPlayer).collect(), now)
            .await
    }
}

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
