//! Stores new games. Concurrent ones share a transaction.

use std::sync::Arc;

use futures_util::future::try_join_all;
use turnstone_background::SharedTransactions;
use turnstone_domain::{GameId, Result};
use turnstone_peers::Context;
use turnstone_rules_core::Position;
use turnstone_storage::{Lockable, Transaction};

use crate::{
    game::{Effect, Game, Terms},
    game_time::GameTimeSource,
    games::{Games, store},
    vacation,
};

pub struct Creation {
    time: Arc<GameTimeSource>,
    batches: SharedTransactions<Game, ()>,
}

impl Creation {
    pub fn start(context: &Context, time: Arc<GameTimeSource>, games: Arc<Games>) -> Self {
        let batches =
            SharedTransactions::start(&context.tasks, &context.database, games, insert_all);
        Self { time, batches }
    }

    /// A repeat changes nothing.
    pub async fn create(
        &self,
        id: GameId,
        terms: Terms,
        origin_id: String,
        start: Position,
    ) -> Result<()> {
        let game = Game {
            origin_id,
            ..Game::new(id, terms, start, self.time.now().await?)
        };
        // Without a lock, two batches that repeat each other's games could deadlock on the rows.
        let mut locks = vacation::locks(&game);
        if locks.is_empty() {
            locks.push(id.lock_key());
        }
        self.batches.commit(locks, game).await
    }
}

async fn insert_all(games: Arc<Games>, tx: Transaction, batch: Vec<Game>) -> Result<Vec<()>> {
    let slow = batch.iter().filter(|game| game.is_slow());
    let players: Vec<_> = slow.flat_map(|game| game.terms.players).collect();
    let absences = match players.is_empty() {
        true => Vec::new(),
        false => vacation::store::absences(&tx, &players).await?,
    };
    let insert = async |mut game: Game| {
        for &(player, until) in &absences {
            if game.is_slow() && game.terms.players.contains(&player) {
                game.set_vacation(player, Some(until), game.turn_began_at);
            }
        }
        if store::insert(&tx, &game).await? {
            tx.after_commit(games.publication(Arc::new(game), Effect::Changed));
        }
        Ok(())
    };
    try_join_all(batch.into_iter().map(insert)).await
}
