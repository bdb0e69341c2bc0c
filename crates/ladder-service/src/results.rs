//! Applies a game's result to both ratings, exactly once.

use turnstone_rules_core::Color;
use turnstone_service_kit::{GameId, PlayerId, Result, Timestamp};
use turnstone_storage::Database;

use crate::{
    rating::{self, Category},
    store,
};

#[derive(Debug, Clone, Copy)]
pub struct GameResult {
    pub game: GameId,
    pub category: Category,
    pub players: [PlayerId; 2],
    pub winner: Option<Color>,
    pub ended_at: Timestamp,
}

pub async fn rate(database: &Database, result: GameResult) -> Result<()> {
    let locks = result.players.map(PlayerId::lock_key);
    let rated = database.transaction(&locks, move |tx| async move {
        if store::is_rated(&tx, result.game).await? {
            return Ok(());
        }
        let [black, white] = result
            .players
            .map(|player| store::locked_rating(&tx, player, result.category));
        let before = [black.await?, white.await?];
        let after = rating::after_game(before, result.winner, result.ended_at);
        for side in Color::ALL.map(Color::index) {
            store::record_change(
                &tx,
                &result,
                result.players[side],
                before[side],
                after[side],
            )
            .await?;
        }
        Ok(())
    });
    rated.await
}
