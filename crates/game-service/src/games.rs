//! The stored games. Every change is written here, and then made known to those who watch.

mod recent;
mod results;
pub mod store;

use std::{sync::Arc, time::Duration};

use turnstone_background::{Hub, Topic};
use turnstone_domain::{GameId, Result, id_kind};
use turnstone_peers::{Context, FeedDemand, Outbox};
use turnstone_rpc::Request;
use turnstone_rules_core::Color;
use turnstone_storage::{Database, GuardedWrite, Lockable, Transaction};

use crate::{
    census,
    game::{Effect, Game, Unreplayed},
    game_time::Now,
    statistics,
};
use recent::RecentGames;

pub use results::ended;

/// How long a finished game stays in the stream of a player's games.
pub const RECENTLY_ENDED: Duration = Duration::from_mins(10);

pub struct Games {
    database: Database,
    pub outbox: Outbox,
    pub feed_demand: FeedDemand,
    pub recent: Arc<RecentGames>,
    pub game_hub: Hub<id_kind::Game, Arc<Game>>,
    pub player_hub: Hub<id_kind::Player, ()>,
}

impl Games {
    pub fn start(context: &Context, outbox: Outbox) -> Arc<Self> {
        let clock = context.clock.clone();
        Arc::new(Self {
            database: context.database.clone(),
            outbox,
            feed_demand: context.feed_demand.clone(),
            recent: Arc::default(),
            game_hub: context.start_hub(Topic::Game, store::versions),
            player_hub: context.start_hub(Topic::PlayersGames, move |database, players| {
                store::fingerprints(database, players, clock.now() - RECENTLY_ENDED)
            }),
        })
    }

    pub async fn get(&self, id: GameId) -> Result<Game> {
        store::game(&self.database, id).await
    }

    /// Stores a change that leaves the game running, with no transaction. `None` if the swap missed.
    pub async fn swap(
        &self,
        mut game: Arc<Game>,
        effect: Effect,
        now: Now,
    ) -> Result<Option<Arc<Game>>> {
        let (sql, params) = store::swap(Arc::make_mut(&mut game), effect, now);
        let write = GuardedWrite {
            row: game.id.lock_key(),
            sql,
            narrow_sql: Some(&store::NARROW_SWAP),
            params,
            on_applied: Box::new(self.publication(game.clone(), effect)),
        };
        let is_applied = self.database.write_guarded(write).await?;
        Ok(is_applied.then_some(game))
    }

    /// Stores a changed game, with what other services must learn of it. False if the swap missed.
    pub async fn write(
        &self,
        tx: &Transaction,
        game: &mut Game,
        effect: Effect,
        now: Now,
    ) -> Result<bool> {
        let (sql, params) = store::swap(game, effect, now);
        if tx.execute(sql, params).await? == 0 {
            return Ok(false);
        }
        if let Some(event) = results::ended(game) {
            self.outbox.publish(tx, event).await?;
        }
        if game.end.is_some() || effect == Effect::Changed && self.feed_demand.wants_moves() {
            self.report(tx, game, now.real).await?;
        }
        statistics::store::count(tx, game, 1).await?;
        let Some(end) = &game.end else {
            tx.after_commit(self.publication(Arc::new(game.clone()), effect));
            return Ok(true);
        };
        let endings = census::endings(end.reason);
        tx.after_commit(move || endings.increment(1));
        let recent = self.recent.clone();
        let id = game.id;
        tx.after_commit(move || recent.forget(id));
        tx.after_commit(self.announcement(game));
        Ok(true)
    }

    /// As [`Games::write`], for a game in which only time has passed. It is replayed only if it has ended.
    pub async fn write_clocks(
        &self,
        tx: &Transaction,
        mut game: Game<Unreplayed>,
        now: Now,
    ) -> Result<bool> {
        if game.end.is_some() {
            return self
                .write(tx, &mut game.replayed()?, Effect::Changed, now)
                .await;
        }
        let is_applied = store::swap_clocks(tx, &mut game, now).await?;
        tx.after_commit(self.announcement(&game));
        Ok(is_applied)
    }

    /// A commit hook that remembers a game as stored, and then wakes its watchers.
    pub fn publication(&self, game: Arc<Game>, effect: Effect) -> impl FnOnce() + Send + use<> {
        let recent = self.recent.clone();
        let announce = self.announcement(&game);
        move || {
            recent.remember(game);
            if effect == Effect::Changed {
                announce();
            }
        }
    }

    /// A commit hook that wakes everyone who watches `game`.
    pub fn announcement<P>(&self, game: &Game<P>) -> impl FnOnce() + Send + use<P> {
        let to_spectators = self.game_hub.version_announcement(game.id, game.version);
        let to_players = game
            .terms
            .players
            .map(|player| self.player_hub.announcement(player, game.id));
        move || {
            to_spectators();
            to_players.into_iter().for_each(|announce| announce());
        }
    }
}

/// A game that the caller must play in, and the caller's side.
pub async fn own_game<T>(
    database: &Database,
    request: &Request<T>,
    game_id: &str,
) -> Result<(Game, Color)> {
    let player = request.player()?;
    let game = store::game(database, GameId::from_request(game_id)?).await?;
    let color = game.color_of(player)?;
    Ok((game, color))
}
