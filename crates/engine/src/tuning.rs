//! What the `tune` example needs to fit an evaluation, which is a weighted sum of features.

use turnstone_rules_core::{Game, Position, Variant, with_board};

pub use crate::knowledge::SelfPlay;
use crate::{Analysis, Engine, Limits, knowledge::Evaluation, score, search::Style};

/// The estimate at which [`Score::black_chances`](crate::Score::black_chances) gives odds of e to 1.
pub const ODDS_SCALE: f64 = score::ODDS_SCALE;

/// The weights that the engine plays with, in hundredths of a piece.
pub fn weights(variant: Variant) -> &'static [i32] {
    settings(variant).0
}

/// How to play the games that they are fitted to.
pub fn self_play(variant: Variant) -> SelfPlay {
    settings(variant).1
}

fn settings(variant: Variant) -> (&'static [i32], SelfPlay) {
    fn of<B: Evaluation>(_: &B) -> (&'static [i32], SelfPlay) {
        (B::WEIGHTS, B::SELF_PLAY)
    }
    with_board!(Position::start(variant), board => of(board))
}

/// The amount of each feature, as the side to move sees it. The first is the unit.
pub fn features(position: &Position) -> Vec<i32> {
    let mut amounts = vec![0; weights(position.variant()).len()];
    with_board!(position, board => board.features(|index, amount| amounts[index] += amount));
    amounts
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
    if weights.len() != self::weights(game.position().variant()).len() {
        return None;
    }
    engine.search(
        game,
        limits,
        Style {
            noise: noise.into(),
            seed,
        },
        Some(weights),
    )
}
