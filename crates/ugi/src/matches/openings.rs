use anyhow::ensure;
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use turnstone_engine::{Engine, Limits, Score};
use turnstone_rules_core::{Game, Position, Variant};

use super::Arguments;

/// A random opening is taken if a short search finds it this near to the start's score.
const MOST_LOPSIDED: i32 = 150;
const JUDGING_NODES: u64 = 2_000;
const MOST_TRIES: usize = 50;

pub enum Openings {
    /// Taken in turn, and from the top again.
    Listed(Vec<Game>),
    Random {
        variant: Variant,
        plies: u8,
        seed: u32,
    },
}

impl Openings {
    pub fn new(arguments: &Arguments, listed: Vec<Game>) -> anyhow::Result<Self> {
        let &Arguments {
            variant,
            opening_plies: plies,
            seed,
            ..
        } = arguments;
        for (game, number) in listed.iter().zip(1..) {
            let found = game.start().variant();
            ensure!(
                found == variant,
                "opening {number} is of {found}, not {variant}"
            );
            ensure!(
                game.outcome().is_none(),
                "opening {number} is a game that has ended"
            );
        }
        Ok(match listed.is_empty() {
            true => Self::Random {
                variant,
                plies,
                seed,
            },
            false => Self::Listed(listed),
        })
    }

    pub fn have_the_usual_start(&self) -> bool {
        match self {
            Self::Listed(games) => games
                .iter()
                .all(|game| *game.start() == Position::start(game.start().variant())),
            Self::Random { .. } => true,
        }
    }

    pub fn for_pair(&self, pair: u32) -> Game {
        match *self {
            Self::Listed(ref games) => games[pair as usize % games.len()].clone(),
            Self::Random {
                variant,
                plies,
                seed,
            } => {
                let mut random = StdRng::seed_from_u64(u64::from(seed) << 32 | u64::from(pair));
                balanced(&Game::new(Position::start(variant)), plies, &mut random)
            }
        }
    }
}

/// The most even of some tries, or the start if each of them decides the game.
fn balanced(start: &Game, plies: u8, random: &mut StdRng) -> Game {
    let mut engine = Engine::new(1);
    let mut estimate = |game: &Game| match engine.analyse(game, Limits::nodes(JUDGING_NODES))?.score
    {
        Score::Estimate(estimate) => Some(estimate),
        Score::Win { .. } => None,
    };
    let even = estimate(start).unwrap_or(0);
    let mut best = (i32::MAX, start.clone());
    for _ in 0..MOST_TRIES {
        let mut game = start.clone();
        for _ in 0..plies {
            if let Some(&chosen) = game.legal_moves().choose(random) {
                let _ = game.play(chosen);
            }
        }
        if let Some(lead) = estimate(&game)
            .map(|found| (found - even).abs())
            .filter(|&lead| lead < best.0)
        {
            best = (lead, game);
        }
        if best.0 <= MOST_LOPSIDED {
            break;
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn random_openings_repeat_with_their_seed_and_differ_from_pair_to_pair() {
        for &variant in Variant::ALL {
            let openings = Openings::Random {
                variant,
                plies: 6,
                seed: 1,
            };
            assert_eq!(openings.for_pair(3), openings.for_pair(3));
            let games: Vec<_> = (0..20).map(|pair| openings.for_pair(pair)).collect();
            assert!(games.iter().all(|game| game.outcome().is_none()));
            let distinct: HashSet<_> = games.iter().map(Game::moves).collect();
            assert!(distinct.len() >= 18, "{variant}");
        }
    }
}
