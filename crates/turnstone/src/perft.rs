use std::{
    io::Write,
    sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    thread,
    time::Instant,
};

use anyhow::Context;
use turnstone_rules_core::{Position, Variant, perft};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = Variant::choices())]
    variant: Variant,
    /// How many plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=64))]
    depth: u32,
    /// Where to start, if not at the beginning
    #[arg(long, value_name = "TEXT")]
    position: Option<String>,
    /// How many threads share the first moves
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let position = match &arguments.position {
        Some(text) => {
            Position::parse(arguments.variant, text).context("the position is not valid")?
        }
        None => Position::start(arguments.variant),
    };
    let started = Instant::now();
    let count = count(&position, arguments.depth, arguments.threads);
    let seconds = started.elapsed().as_secs_f64();
    eprintln!(
        "{seconds:.3} s, {:.0} million a second",
        count as f64 / seconds / 1e6
    );
    Ok(writeln!(std::io::stdout(), "{count}")?)
}

fn count(position: &Position, depth: u32, threads: u16) -> u64 {
    let first_moves = position.legal_moves();
    let Some(rest) = depth.checked_sub(1).filter(|_| !first_moves.is_empty()) else {
        return perft(position, depth);
    };
    let taken = AtomicUsize::new(0);
    let total = AtomicU64::new(0);
    let work = || {
        while let Some(&first) = first_moves.get(taken.fetch_add(1, Relaxed)) {
            let mut next = *position;
            total.fetch_add(next.play(first).map_or(0, |_| perft(&next, rest)), Relaxed);
        }
    };
    thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
    total.into_inner()
}
