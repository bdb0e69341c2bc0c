use turnstone_engine::{
    Engine, Limits, Score,
    tuning::{self, SelfPlay},
};
use turnstone_rules_core::{Color, Game, Position, Variant};

use crate::fit::Sample;

/// A game that lasts longer counts as a draw.
const MOST_PLIES: usize = 160;
const OPENING_PLIES: usize = 8;
const OPENING_NOISE: u8 = 250;
/// The λ of TD(λ): how much of a position's target comes from later in the game than its own search.
const HINDSIGHT: f64 = 0.85;

pub struct PlayedGame {
    /// Each position in which a move was searched, with the score and whether the move captured.
    searched: Vec<(Position, Score, bool)>,
    black_points: f64,
}

/// Plays one game between the weights of Black and of White.
pub fn play(variant: Variant, weights: [&[i32]; 2], seed: u64) -> PlayedGame {
    let mut game = Game::new(Position::start(variant));
    let mut engine = Engine::new(1);
    let mut searched = Vec::new();
    let SelfPlay {
        nodes,
        noise: later_noise,
        ..
    } = tuning::self_play(variant);
    for ply in 0..MOST_PLIES {
        let position = *game.position();
        let noise = if ply < OPENING_PLIES {
            OPENING_NOISE
        } else {
            later_noise
        };
        let limits = Limits::nodes(nodes);
        let weights = weights[position.turn().index()];
        let Some(analysis) = tuning::analyse(&mut engine, &game, limits, weights, noise, seed)
        else {
            break;
        };
        // Where every placement turns pieces over, that is no capture to wait out.
        let is_capture = game
            .play(analysis.best)
            .is_ok_and(|captured| !captured.is_empty() && analysis.best.from().is_some());
        searched.push((position, analysis.score, is_capture));
    }
    let winner = game.outcome().and_then(|outcome| outcome.winner());
    let black_points = winner.map_or(0.5, |winner| f64::from(winner == Color::Black));
    PlayedGame {
        searched,
        black_points,
    }
}

/// What `weights` score against `opponent`, with colours alternating.
pub fn points(variant: Variant, weights: &[i32], opponent: &[i32], games: u64) -> f64 {
    let points = |seed| match seed % 2 {
        0 => play(variant, [weights, opponent], seed).black_points,
        _ => 1.0 - play(variant, [opponent, weights], seed).black_points,
    };
    (0..games).map(points).sum()
}

impl PlayedGame {
    /// The quiet and undecided positions: the search takes care of the others.
    pub fn samples(&self) -> Vec<Sample> {
        let mut samples = Vec::new();
        let mut black_chances = self.black_points;
        for (position, score, is_capture) in self.searched.iter().rev() {
            black_chances = HINDSIGHT * black_chances + (1.0 - HINDSIGHT) * score.black_chances();
            if !is_capture && matches!(score, Score::Estimate(_)) {
                samples.push(Sample {
                    features: tuning::features(position)
                        .into_iter()
                        .map(f64::from)
                        .collect(),
                    chances: match position.turn() {
                        Color::Black => black_chances,
                        Color::White => 1.0 - black_chances,
                    },
                });
            }
        }
        samples
    }
}
