//! What changes a rating: a game's result, exactly once, its annulment, and a starting level.

use turnstone_api::{
    internal::v1::{RefreshEntriesRequest, RefreshRatingsRequest},
    v1::ErrorReason,
};
use turnstone_domain::{Error, GameId, PlayerId, Result, Speed, Timestamp, variant};
use turnstone_peers::Outbox;
use turnstone_rules_core::{Color, Variant};
use turnstone_storage::{Database, Lockable};

use crate::{
    leaderboard,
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

pub async fn rate(database: &Database, result: GameResult, now: Timestamp) -> Result<()> {
    let locks = result.players.map(PlayerId::lock_key);
    let rated = database.transaction(&locks, move |tx| async move {
        if store::is_rated(&tx, result.game).await? {
            return Ok(());
        }
        let [black, white] = result
            .players
            .map(|player| store::rating(&tx, player, result.category));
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
        leaderboard::refresh(&tx, &result.players, now).await
    });
    rated.await
}

/// Fails while the rating itself is still on its way, so that the outbox tries again.
pub async fn annul(database: &Database, result: GameResult, now: Timestamp) -> Result<()> {
    let annul = move |tx| async move {
        if !store::is_rated(&tx, result.game).await? {
            return Err(GameId::not_found());
        }
        store::undo_changes(&tx, &result).await?;
        leaderboard::refresh(&tx, &result.players, now).await
    };
    database
        .transaction(&result.players.map(PlayerId::lock_key), annul)
        .await
}

pub async fn set_start(
    database: &Database,
    outbox: Outbox,
    player: PlayerId,
    variant: Variant,
    rating: f64,
) -> Result<()> {
    let set = move |tx| async move {
        for category in [Speed::Live, Speed::Slow].map(|speed| Category { variant, speed }) {
            if store::rating(&tx, player, category).await?.games > 0 {
                return Err(already_rated(variant));
            }
            store::set_start(&tx, player, category, rating).await?;
        }
        outbox
            .publish(
                &tx,
                turnstone_peers::events::StartingLevelChanged { player, variant },
            )
            .await
    };
    database.transaction(&[player.lock_key()], set).await
}

pub fn already_rated(variant: Variant) -> Error {
    let sentence = format!("You have played a rated game of {variant}, or are playing one.");
    Error::new(ErrorReason::AlreadyRated, sentence)
}
