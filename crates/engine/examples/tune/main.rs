//! Tunes the evaluation of one game by self-play, and prints its file of weights.
//!
//! It starts from weights that only count pieces, unless the game names others. Each generation
//! plays itself, and the next is fitted to the results. Everything is seeded and limited by nodes,
//! so each run gives the same file.

mod fit;
mod games;

use std::{env, error::Error};

use turnstone_engine::tuning;
use turnstone_rules_core::Variant;

const GENERATIONS: u64 = 6;
const POSITIONS_PER_GENERATION: usize = 20_000;
/// The games of this many generations are fitted together, so that no lesson is unlearned at once.
const GENERATIONS_REMEMBERED: usize = 3;
const TEST_GAMES: u64 = 100;

fn main() -> Result<(), Box<dyn Error>> {
    let variant: Variant = env::args().nth(1).ok_or("usage: tune VARIANT")?.parse()?;
    let mut piece_count = vec![0; tuning::weights(variant).len()];
    piece_count[0] = 100;
    let mut weights = tuning::self_play(variant)
        .first_weights
        .unwrap_or(&piece_count)
        .to_vec();
    let mut remembered = Vec::new();
    for generation in 1..=GENERATIONS {
        let mut samples = Vec::new();
        let mut played = 0;
        while samples.len() < POSITIONS_PER_GENERATION {
            played += 1;
            samples
                .extend(games::play(variant, [&weights; 2], generation << 32 | played).samples());
        }
        remembered.push(samples);
        let recent = remembered.iter().rev().take(GENERATIONS_REMEMBERED);
        weights = fit::fit(&recent.flatten().collect::<Vec<_>>(), &piece_count);
        eprintln!("generation {generation}: {played} games");
    }
    let points = games::points(variant, &weights, &piece_count, TEST_GAMES);
    eprintln!("{points} of {TEST_GAMES} points against counting pieces");
    println!(
        "// Written by `cargo run --release -p turnstone-engine --example tune {}`.\n[",
        variant.code()
    );
    for row in weights.chunks(10) {
        println!(
            "{}",
            row.iter()
                .map(|weight| format!("{weight:5},"))
                .collect::<String>()
        );
    }
    println!("]");
    Ok(())
}
