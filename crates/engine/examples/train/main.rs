//! Trains the network of one game by self-play, and writes its file after each generation.
//!
//! It starts from a network that changes nothing. Each generation plays itself, and the next learns from
//! the latest games. Everything is seeded and limited by nodes, so each run gives the same file,
//! however many threads play.

mod games;
mod model;

use std::{collections::VecDeque, env, error::Error, fs, time::Instant};

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use turnstone_engine::tuning::{self, Network};
use turnstone_rules_core::Variant;

use self::{games::Generation, model::Model};

const GENERATIONS_REMEMBERED: usize = 10;
/// One pass over the remembered games at each of these.
const LEARNING_RATES: [f32; 3] = [2e-3, 6e-4, 1e-4];

fn main() -> Result<(), Box<dyn Error>> {
    let [_, variant, file] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: train VARIANT FILE".into());
    };
    let variant: Variant = variant.parse()?;
    let Network {
        layout, training, ..
    } = tuning::network(variant).ok_or("this game has no network")?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut model = Model::new(layout, training.has_all_symmetries, &mut random);
    let mut remembered = VecDeque::new();
    let started = Instant::now();
    for number in 0..training.generations {
        let generation = Generation {
            variant,
            rows: &model.whole_rows(),
            // Early networks gain more from many games than from good ones.
            nodes: training.nodes + training.nodes * number / 10,
            noise: training.noise,
        };
        let fresh = generation.samples(number * training.games..(number + 1) * training.games);
        eprintln!(
            "generation {number} at {} s: {} positions, with a loss of {:.4}",
            started.elapsed().as_secs(),
            fresh.len(),
            model.loss(&fresh)
        );
        remembered.push_front(fresh);
        remembered.truncate(GENERATIONS_REMEMBERED);
        let mut samples: Vec<_> = remembered.iter().flatten().copied().collect();
        for rate in LEARNING_RATES {
            samples.shuffle(&mut random);
            model.learn(&samples, rate, &mut random);
        }
        let numbers = model.whole_rows().into_iter().flat_map(|row| row.0);
        fs::write(file, numbers.flat_map(i16::to_le_bytes).collect::<Vec<_>>())?;
    }
    Ok(())
}
