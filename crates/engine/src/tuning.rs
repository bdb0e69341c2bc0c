//! What the `tune` example needs to fit a weighted sum of features, and `train` to fit a network to
//! what that sum misses.

use turnstone_rules_core::{Game, Move, Position, Variant, with_board};

use crate::{
    Analysis, Engine, Limits,
    knowledge::{Evaluation, Knowledge, Wanted},
    score,
    search::{Judge, Style},
};
pub use crate::{
    knowledge::SelfPlay,
    network::{BIAS_ROW, HIDDEN_UNIT, Layout, Network, OUTPUT_UNIT, Row, Training, WIDTH},
};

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
        Judge::Weights(weights),
        None,
    )
}

/// The game's network, if it has one.
pub fn network(variant: Variant) -> Option<Network> {
    fn of<B: Evaluation>(_: &B) -> Option<Network> {
        B::NETWORK
    }
    with_board!(Position::start(variant), board => of(board))
}

/// Black's and White's pieces in the layout of that network.
pub fn bitboards(position: &Position) -> [u128; 2] {
    with_board!(position, board => board.bitboards())
}

/// Whether a search would trust the evaluation of a position whose best move is this.
pub fn is_quiet(position: &Position, best: Move) -> bool {
    fn of<B: Knowledge>(board: &B, best: Move) -> bool {
        let mut is_capture = false;
        board.for_each_candidate(Wanted::Captures, |capture, _| is_capture |= capture == best);
        !is_capture && !board.must_capture() && board.threat().is_none()
    }
    with_board!(position, board => of(board, best))
}

/// As [`analyse`], with the game's own weights and another network. `None` also if the number of rows is wrong.
pub fn analyse_with_network(
    engine: &mut Engine,
    game: &Game,
    limits: Limits,
    rows: &[Row],
    noise: u8,
    seed: u64,
) -> Option<Analysis> {
    if rows.len() != network(game.position().variant())?.layout.rows() {
        return None;
    }
    let style = Style {
        noise: noise.into(),
        seed,
    };
    engine.search(game, limits, style, Judge::Network(rows), None)
}
