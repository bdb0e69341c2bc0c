//! Ratings and what changes them: a game's result, exactly once, its annulment, and a starting level.

mod starting_levels;
pub mod store;

use turnstone_domain::{GameId, PlayerId, Result, Timestamp};
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_rules_core::Color;
use turnstone_storage::{Database, Lockable};

use crate::{
    glicko::{self, Category, PlayerRating, Rating},
    leaderboards,
};

pub use starting_levels::StartingLevels;
pub use store::{ChangeFilter, RatingChange};

#[derive(Debug, Clone, Copy)]
pub struct GameResult {
    pub game: GameId,
    pub category: Category,
    pub players: [PlayerId; 2],
    pub winner: Option<Color>,
    pub ended_at: Timestamp,
}

#[derive(Clone)]
pub struct Ratings {
    pub database: Database,
}

impl Ratings {
    pub async fn of(&self, player: PlayerId) -> Result<Vec<PlayerRating>> {
        store::ratings(&self.database, [player]).await
    }

    /// In the order of `keys`.
    pub async fn points(&self, keys: &[(PlayerId, Category)]) -> Result<Vec<f64>> {
        let stored = store::ratings(&self.database, keys.iter().map(|key| key.0)).await?;
        let points = keys.iter().map(|&key| {
            let found = stored
                .iter()
                .find(|one| (one.player_id, one.category()) == key);
            found.map_or(Rating::UNRATED.glicko.rating, |found| found.rating)
        });
        Ok(points.collect())
    }

    pub async fn changes(
        &self,
        filter: &ChangeFilter,
        page: PageRequest,
    ) -> Result<Page<RatingChange>> {
        let changes =
            store::changes(&self.database, filter, page.before_key(), page.limit()).await?;
        Ok(page.finish(changes, |last| Cursor::new(0, last.number, filter.player)))
    }

    pub async fn rate(&self, result: GameResult, now: Timestamp) -> Result<()> {
        let rate = move |tx| async move {
            if store::is_rated(&tx, result.game).await? {
                return Ok(());
            }
            let [black, white] = result
                .players
                .map(|player| store::rating(&tx, player, result.category));
            let before = [black.await?, white.await?];
            let after = glicko::after_game(before, result.winner, result.ended_at);
            for side in Color::ALL.map(Color::index) {
                let player = result.players[side];
                store::record_change(&tx, &result, player, before[side], after[side]).await?;
            }
            leaderboards::refresh(&tx, &result.players, now).await
        };
        let locks = result.players.map(PlayerId::lock_key);
        self.database.transaction(&locks, rate).await
    }

    /// Fails while the rating itself is still on its way, so that the outbox tries again.
    pub async fn annul(&self, result: GameResult, now: Timestamp) -> Result<()> {
        let annul = move |tx| async move {
            if !store::is_rated(&tx, result.game).await? {
                return Err(GameId::not_found());
            }
            store::undo_changes(&tx, &result).await?;
            leaderboards::refresh(&tx, &result.players, now).await
        };
        let locks = result.players.map(PlayerId::lock_key);
        self.database.transaction(&locks, annul).await
    }
}
