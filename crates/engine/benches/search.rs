//! `cargo bench -p turnstone-engine`

use divan::{Bencher, counter::ItemsCount};
use turnstone_engine::{Engine, Limits};
use turnstone_rules_core::{Game, Position, Variant};

const POSITIONS: u64 = 200_000;

fn main() {
    divan::main();
}

/// Items are the positions searched from the start, with an empty table.
#[divan::bench(args = Variant::ALL, sample_count = 10)]
fn search(bencher: Bencher, variant: Variant) {
    let game = Game::new(Position::start(variant));
    let limits = Limits {
        time: None,
        depth: None,
        nodes: Some(POSITIONS),
        threads: 1,
    };
    bencher
        .counter(ItemsCount::new(POSITIONS))
        .with_inputs(|| Engine::new(16))
        .bench_refs(|engine| engine.analyse(&game, limits));
}
