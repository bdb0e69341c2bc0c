use anyhow::ensure;
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use turnstone_engine::{Engine, Limits, Score};
use turnstone_rules_core::{Game, Position, Variant};

use super::Arguments;

/// A random opening is taken if a search finds it this near to even. One that the same colour wins
/// in both games does not tell the engines apart.
const MOST_LOPSIDED: i32 = 60;
const JUDGING_NODES: u64 = 100_000;
/// Most that are far from even are seen to be at a glance.
const GLANCING_NODES: u64 = 3_000;
const PLAINLY_LOPSIDED: i32 = 120;
const MOST_TRIES: usize = 100;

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

    pub async fn for_pair(&self, pair: u32) -> anyhow::Result<Game> {
        match *self {
            Self::Listed(ref games) => Ok(games[pair as usize % games.len()].clone()),
            Self::Random {
                variant,
                plies,
                seed,
            } => {
                let mut random = StdRng::seed_from_u64(u64::from(seed) << 32 | u64::from(pair));
                // Other games' clocks are running on this thread.
                let choose =
                    move || balanced(&Game::new(Position::start(variant)), plies, &mut random);
                Ok(tokio::task::spawn_blocking(choose).await?)
            }
        }
    }
}

/// The most even of some tries, or the start if each of them decides the game.
fn balanced(start: &Game, plies: u8, random: &mut StdRng) -> Game {
    if plies == 0 {
        return start.clone();
    }
    let mut engine = Engine::new(1);
    let mut lead = |game: &Game, nodes| match engine.analyse(game, Limits::nodes(nodes))?.score {
        Score::Estimate(estimate) => Some(estimate.abs()),
        Score::Win { .. } => None,
    };
    let mut best = (i32::MAX, start.clone());
    for _ in 0..MOST_TRIES {
        let mut game = start.clone();
        for _ in 0..plies {
            if let Some(&chosen) = game.legal_moves().choose(random) {
                let _ = game.play(chosen);
            }
        }
        let judged = match lead(&game, GLANCING_NODES) {
            Some(..=PLAINLY_LOPSIDED) => lead(&game, JUDGING_NODES),
            plain => plain,
        };
        if let Some(lead) = judged.filter(|&lead| lead < best.0) {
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

    #[tokio::test]
    async fn random_openings_repeat_with_their_seed_and_differ_from_pair_to_pair() {
        for &variant in Variant::ALL {
            let openings = Openings::Random {
                variant,
                plies: 6,
                seed: 1,
            };
            let mut games = Vec::new();
            for pair in 0..6 {
                games.push(openings.for_pair(pair).await.unwrap());
            }
            assert_eq!(openings.for_pair(3).await.unwrap(), games[3]);
            assert!(games.iter().all(|game| game.outcome().is_none()));
            let distinct: HashSet<_> = games.iter().map(Game::moves).collect();
            assert_eq!(distinct.len(), games.len(), "{variant}");
        }
    }
}
