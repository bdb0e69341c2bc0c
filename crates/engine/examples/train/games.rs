use std::{num::NonZero, ops::Range, thread};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use turnstone_engine::{
    Engine, Limits, Score,
    tuning::{self, ODDS_SCALE, Row},
};
use turnstone_rules_core::{Color, Game, Position, Variant};

use crate::model::Sample;

/// A game that lasts longer is cut off, and judged by its last search.
const MOST_PLIES: usize = 160;
const RANDOM_PLIES: Range<usize> = 2..12;
/// So many later moves are random too, since a search meets positions that good play would not.
const SHARE_OF_RANDOM_MOVES: f64 = 0.03;
/// The λ of TD(λ): how much of a position's target comes from later in the game than its own search.
const HINDSIGHT: f64 = 0.75;

/// One network, playing itself.
pub struct Generation<'a> {
    pub variant: Variant,
    pub rows: &'a [Row],
    pub nodes: u64,
    pub noise: u8,
}

struct Searched {
    position: Position,
    black_chances: f64,
    is_quiet: bool,
    /// If not, the rest of the game says nothing of this position.
    was_followed: bool,
}

impl Generation<'_> {
    /// In the order of the seeds.
    pub fn samples(&self, seeds: Range<u64>) -> Vec<Sample> {
        let seeds: Vec<_> = seeds.collect();
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        let play_all = |seeds: &[u64]| -> Vec<_> {
            let mut engine = Engine::new(1);
            seeds
                .iter()
                .flat_map(|&seed| self.play(&mut engine, seed))
                .collect()
        };
        thread::scope(|scope| {
            let shares = seeds.chunks(seeds.len().div_ceil(threads));
            let workers: Vec<_> = shares
                .map(|share| scope.spawn(move || play_all(share)))
                .collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().expect("a game ends"))
                .collect()
        })
    }

    /// The quiet and undecided positions of one game: the search takes care of the others.
    fn play(&self, engine: &mut Engine, seed: u64) -> Vec<Sample> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut game = Game::new(Position::start(self.variant));
        for _ in 0..random.random_range(RANDOM_PLIES) {
            play_at_random(&mut game, &mut random);
        }
        let limits = Limits::nodes(self.nodes);
        let mut searched = Vec::new();
        let mut black_chances = 0.5;
        while game.moves().len() < MOST_PLIES
            && let Some(found) =
                tuning::analyse_with_network(engine, &game, limits, self.rows, self.noise, seed)
        {
            black_chances = found.score.black_chances();
            if let Score::Win { .. } = found.score {
                break;
            }
            let position = *game.position();
            let is_quiet = tuning::is_quiet(&position, found.best);
            let was_followed = !is_quiet || !random.random_bool(SHARE_OF_RANDOM_MOVES);
            match was_followed {
                true => drop(game.play(found.best)),
                false => play_at_random(&mut game, &mut random),
            }
            searched.push(Searched {
                position,
                black_chances,
                is_quiet,
                was_followed,
            });
        }
        let label = |searched: Searched| {
            let hindsight = if searched.was_followed {
                HINDSIGHT
            } else {
                0.0
            };
            black_chances = hindsight * black_chances + (1.0 - hindsight) * searched.black_chances;
            searched
                .is_quiet
                .then(|| sample(&searched.position, black_chances))
        };
        searched.into_iter().rev().filter_map(label).collect()
    }
}

fn play_at_random(game: &mut Game, random: &mut Xoshiro256PlusPlus) {
    if let Some(&chosen) = game.legal_moves().choose(random) {
        let _ = game.play(chosen);
    }
}

fn sample(position: &Position, black_chances: f64) -> Sample {
    let terms = tuning::features(position)
        .into_iter()
        .zip(tuning::weights(position.variant()));
    let sum: i32 = terms.map(|(amount, weight)| amount * weight).sum();
    Sample {
        pieces: tuning::bitboards(position),
        turn: position.turn(),
        log_odds: (f64::from(sum) / ODDS_SCALE) as f32,
        chances: match position.turn() {
            Color::Black => black_chances,
            Color::White => 1.0 - black_chances,
        } as f32,
    }
}
