//! Every change of a game: read it, decide, and swap it in if nobody else has changed it since.

use std::{sync::Arc, time::Duration};

use turnstone_api::{internal::v1::NotifyRequest, v1::NoticeKind};
use turnstone_domain::{Actor, Error, GameId, PlayerId, Result};
use turnstone_peers::{Directory, events::PlayerAwaited};
use turnstone_rules_core::Color;
use turnstone_storage::Database;

use crate::{
    alerts,
    deadlines::{Deadlines, Overdue},
    game::{Effect, Game, Verdict},
    game_time::{GameTime, GameTimeSource, Now},
    games::{Games, store},
    vacation::{self, Vacations},
};

/// An attempt under the row's lock fails only after an outage or a freeze.
const MOST_ATTEMPTS: usize = 4;

/// Who asks for a change, and when.
#[derive(Clone, Copy)]
pub struct Requester {
    pub by: Color,
    /// When the request reached the gateway.
    pub arrived: GameTime,
    pub now: Now,
}

/// What a request does to a game. It may be tried on several readings of the game.
pub type Decide = Arc<dyn Fn(&mut Game, Requester) -> Result<Effect> + Send + Sync>;

pub struct Play {
    pub database: Database,
    pub directory: Directory,
    pub time: Arc<GameTimeSource>,
    pub games: Arc<Games>,
    pub vacations: Arc<Vacations>,
    pub deadlines: Arc<Deadlines>,
}

/// Whether a change needs no judgement of the clocks first.
fn is_ordinary(game: &Game, arrived: GameTime) -> bool {
    !game.is_overdue(arrived) && game.saved_by_vacation().is_none()
}

/// For `side`, if a change has made it their turn.
fn alert(game: &Game, side: Option<Color>, now: Now) -> Option<PlayerAwaited> {
    side.filter(|_| game.turn() == side)
        .map(|side| alerts::of_turn(game, side, now))
}

impl Play {
    /// The side that waits in a slow game, if it wants to hear of its turn.
    async fn side_to_alert(&self, game: &Game, by: Color) -> Option<Color> {
        let waits = game.is_slow() && game.turn() == Some(by);
        if !waits || !self.directory.wants_push(game.player(!by)).await {
            return None;
        }
        let names = Box::pin(self.directory.names(game.terms.players)).await;
        alerts::is_wanted(game, !by, &names).then_some(!by)
    }

    /// Applies `decide` for one of the game's players. `delay` is how long ago the gateway received
    /// the request. A deadline that had passed by then takes effect first, swept or not.
    pub async fn change(
        &self,
        id: GameId,
        player: PlayerId,
        delay: Duration,
        decide: Decide,
    ) -> Result<(Arc<Game>, Now)> {
        let now = self.time.now().await?;
        let arrived = GameTime(now.game.0 - delay);
        // A remembered game may be stale, so nothing but a swap that succeeds may rest on it.
        if let Some(mut game) = self.games.recent.take(id, player)
            && let Ok(by) = game.color_of(player)
            && is_ordinary(&game, arrived)
            && let waiting = self.side_to_alert(&game, by).await
            && let Ok(effect @ (Effect::Changed | Effect::Hidden)) =
                decide(Arc::make_mut(&mut game), Requester { by, arrived, now })
            && let Some(game) = self.swap(game, effect, waiting, now).await?
        {
            return Ok((game, now));
        }
        Box::pin(self.change_stored(id, player, arrived, now, decide)).await
    }

    async fn change_stored(
        &self,
        id: GameId,
        player: PlayerId,
        arrived: GameTime,
        now: Now,
        decide: Decide,
    ) -> Result<(Arc<Game>, Now)> {
        let mut game = store::game(&self.database, id).await?;
        let by = game.color_of(player)?;
        let requester = Requester { by, arrived, now };
        // Most changes meet no rival, so they need not hold the row while they are decided.
        if is_ordinary(&game, arrived) {
            let waiting = self.side_to_alert(&game, by).await;
            let effect = decide(&mut game, requester)?;
            if effect == Effect::Repeated {
                return Ok((Arc::new(game), now));
            }
            if let Some(game) = self.swap(Arc::new(game), effect, waiting, now).await? {
                return Ok((game, now));
            }
        }
        Box::pin(self.change_under_lock(id, requester, decide)).await
    }

    /// `None` if it missed.
    async fn swap(
        &self,
        game: Arc<Game>,
        effect: Effect,
        waiting: Option<Color>,
        now: Now,
    ) -> Result<Option<Arc<Game>>> {
        let alert = alert(&game, waiting, now);
        if game.end.is_some() || alert.is_some() || self.games.feed_demand.wants_moves() {
            return Box::pin(self.swap_in_transaction(game, effect, alert, now)).await;
        }
        self.games.swap(game, effect, now).await
    }

    /// For an ending, or a move that is pushed or goes into the event feed: each changes more than the game's row.
    async fn swap_in_transaction(
        &self,
        mut game: Arc<Game>,
        effect: Effect,
        alert: Option<PlayerAwaited>,
        now: Now,
    ) -> Result<Option<Arc<Game>>> {
        let games = self.games.clone();
        let locks = vacation::locks(&game);
        let write = move |tx| async move {
            let is_applied = games
                .write(&tx, Arc::make_mut(&mut game), effect, now)
                .await?;
            if let Some(alert) = alert.filter(|_| is_applied) {
                games.outbox.publish(&tx, alert).await?;
            }
            Ok(is_applied.then_some(game))
        };
        self.database.transaction(&locks, write).await
    }

    /// Waiting for the lock means that no stream of writes by an opponent can keep a move out.
    async fn change_under_lock(
        &self,
        id: GameId,
        first: Requester,
        decide: Decide,
    ) -> Result<(Arc<Game>, Now)> {
        for _ in 0..MOST_ATTEMPTS {
            // The first reading may not include an outage that has just been recorded.
            let now = self.time.now_from_database().await?;
            let requester = Requester {
                arrived: first.arrived.min(now.game),
                now,
                ..first
            };
            let game = store::game(&self.database, id).await?;
            if self.judge_if_overdue(&game, requester.arrived, now).await? {
                continue;
            }
            let games = self.games.clone();
            let decide = decide.clone();
            let waiting = self.side_to_alert(&game, requester.by).await;
            let change = move |tx| async move {
                let mut game = store::locked_game(&tx, id).await?;
                if game.is_overdue(requester.arrived) {
                    return Ok(None);
                }
                let saved = game.saved_by_vacation();
                let effect = decide(&mut game, requester)?;
                if effect != Effect::Repeated && !games.write(&tx, &mut game, effect, now).await? {
                    return Ok(None);
                }
                if let Some(alert) = alert(&game, waiting, now) {
                    games.outbox.publish(&tx, alert).await?;
                }
                if let Some(player) = saved {
                    vacation::store::review_soon(&tx, player).await?;
                }
                Ok::<_, Error>(Some((game, saved)))
            };
            let locks = vacation::locks(&game);
            let Some((game, saved)) = self.database.transaction(&locks, change).await? else {
                continue;
            };
            // The sweep would do this too, a moment later. Done here, the reply shows it.
            if let Some(player) = saved
                && self
                    .vacations
                    .catch_up(player, now.confirmed, now)
                    .await
                    .is_ok()
                && let Ok(reviewed) = store::game(&self.database, id).await
            {
                return Ok((Arc::new(reviewed), now));
            }
            return Ok((Arc::new(game), now));
        }
        Err(Error::overloaded())
    }

    async fn judge_if_overdue(&self, game: &Game, time: GameTime, now: Now) -> Result<bool> {
        let Some(turn) = game.turn().filter(|_| game.is_overdue(time)) else {
            return Ok(false);
        };
        let overdue = Overdue {
            game: game.id,
            waiting_on: game.player(turn),
            speed: game.terms.time_control.speed(),
        };
        self.deadlines
            .judge(overdue, time, now)
            .await
            .map(|()| true)
    }

    /// A key's right to the game has been checked. A deadline that has passed takes effect first.
    pub async fn adjudicate(
        &self,
        read: &Game,
        verdict: Verdict,
        actor: Actor,
        reason: String,
    ) -> Result<Game> {
        let now = self.time.now_from_database().await?;
        self.judge_if_overdue(read, now.game, now).await?;
        let games = self.games.clone();
        let id = read.id;
        let adjudicate = move |tx| async move {
            let mut game = store::locked_game(&tx, id).await?;
            let saved = game.saved_by_vacation();
            if game.adjudicate(verdict, now)? == Effect::Repeated {
                return Ok(game);
            }
            if !games.write(&tx, &mut game, Effect::Changed, now).await? {
                return Err(Error::overloaded());
            }
            if let Some(player) = saved {
                vacation::store::review_soon(&tx, player).await?;
            }
            games
                .outbox
                .audit(&tx, actor, "AdjudicateGame", id, &reason)
                .await?;
            // An integration tells its own players.
            if let Actor::Admin(_) = actor {
                let notice = NotifyRequest {
                    cause: id.to_string(),
                    player_ids: game.terms.players.map(|player| player.to_string()).into(),
                    kind: NoticeKind::GameEnded.into(),
                    subject: id.to_string(),
                    ..Default::default()
                };
                games.outbox.post_unnamed(&tx, notice).await?;
            }
            Ok(game)
        };
        self.database
            .transaction(&vacation::locks(read), adjudicate)
            .await
    }

    /// A try that is cut short leaves less for the next.
    pub async fn forfeit_all(&self, player: PlayerId) -> Result<()> {
        for game in store::running(&self.database, player).await? {
            self.forfeit(game.id, player).await?;
        }
        Ok(())
    }

    pub async fn forfeit(&self, id: GameId, player: PlayerId) -> Result<()> {
        let resign =
            |game: &mut Game, requester: Requester| Ok(game.forfeit(requester.by, requester.now));
        self.change(id, player, Duration::ZERO, Arc::new(resign))
            .await
            .map(drop)
    }
}
