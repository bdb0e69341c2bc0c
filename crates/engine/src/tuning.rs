//! What the `tune` example needs to fit an evaluation, which is a weighted sum of features.

use turnstone_rules_core::{Game, Position, Variant};

use crate::{
    Analysis, Engine, Limits,
    knowledge::{Knowledge, with_knowledge},
    score,
    search::Style,
    weights,
};

/// The estimate at which [`Score::black_chances`](crate::Score::black_chances) gives odds of e to 1.
pub const ODDS_SCALE: f64 = score::ODDS_SCALE;

/// The weights that the engine plays with, in hundredths of a piece.
pub fn weights(variant: Variant) -> &'static [i32] {
    weights::of(variant)
}

/// The amount of each feature, as the side to move sees it. The first is its lead in pieces.
pub fn features(position: &Position) -> Vec<i32> {
    with_knowledge!(position.variant(), K => {
        let mut amounts = vec![0; K::FEATURES];
        K::features(position, |index, amount| amounts[index] += amount);
        amounts
    })
}

/// Searches with other weights, and gives each move a random bonus of up to `noise`. `None` if the
/// game is over or the number of weights is wrong.
pub fn analyse(
    engine: &mut Engine,
    game: &Game,
    limits: Limits,
    weights: &[i32],
    noise: u8,
    seed: u64,
) -> Option<Analysis> {
    if weights.len() != weights::of(game.position().variant()).len() {
        return None;
    }
    engine.search(
        game,
        limits,
        Style {
            noise: noise.into(),
            seed,
        },
        weights,
    )
}
