//! `cargo bench -p turnstone-rules-core`

use divan::{Bencher, black_box, counter::ItemsCount};
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use turnstone_rules_core::{Position, Variant};

fn main() {
    divan::main();
}

const DEPTHS: [(Variant, u32); 4] = [
    (Variant::Breakthrough, 6),
    (Variant::HasamiClassic, 5),
    (Variant::Checkers, 11),
    (Variant::Reversi, 11),
];

/// Items are the positions counted.
#[divan::bench(args = DEPTHS, sample_count = 5)]
fn perft(bencher: Bencher, (variant, depth): (Variant, u32)) {
    let count = || turnstone_rules_core::perft(&black_box(Position::start(variant)), depth);
    bencher.counter(ItemsCount::new(count())).bench(count);
}

/// Items are games, cut off at 1,000 plies.
#[divan::bench(args = Variant::ALL, sample_size = 100)]
fn random_game(bencher: Bencher, variant: Variant) {
    let start = Position::start(variant);
    let mut random = SmallRng::seed_from_u64(1);
    let game = || black_box(start).play_out(1_000, |count| random.random_range(..count));
    bencher.counter(ItemsCount::new(1_u32)).bench_local(game);
}

#[divan::bench(args = Variant::ALL)]
fn legal_moves(bencher: Bencher, variant: Variant) {
    let start = Position::start(variant);
    bencher.bench(|| black_box(start).legal_moves());
}
