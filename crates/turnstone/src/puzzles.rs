//! `turnstone puzzles`.

use std::{
    collections::HashSet,
    io::{self, Write},
};

use anyhow::ensure;
use turnstone_engine::{Engine, Puzzle};
use turnstone_rules_core::Variant;

/// After so many in a row without a new puzzle, the variant is taken to have none.
const MOST_TRIES_IN_VAIN: u32 = 100;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = Variant::choices())]
    variant: Variant,
    /// How many to find
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=20_000))]
    count: u32,
    /// Another seed gives other puzzles. A new site has those of seed 0
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,

    /// Also add each to the site's puzzles
    #[arg(long)]
    add: bool,
    #[command(flatten)]
    records: crate::data::Records,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let database = arguments
        .add
        .then(|| arguments.records.open())
        .transpose()?;
    if let Some(database) = &database {
        database.migrate(turnstone_ladder_service::SCHEMA).await?;
    }

    let mut engine = Engine::new(4);
    let mut seeds = u64::from(arguments.seed) << 32..;
    let mut found = HashSet::new();
    let mut tries_in_vain = 0;
    while found.len() < arguments.count as usize
        && let Some(seed) = seeds.next()
    {
        let puzzle = Puzzle::from_self_play(&mut engine, arguments.variant, seed);
        let Some(puzzle) = puzzle.filter(|puzzle| found.insert(puzzle.position())) else {
            tries_in_vain += 1;
            ensure!(
                tries_in_vain < MOST_TRIES_IN_VAIN,
                "{MOST_TRIES_IN_VAIN} tries in a row found no new puzzle"
            );
            continue;
        };
        tries_in_vain = 0;
        writeln!(io::stdout(), "{puzzle}")?;
        if let Some(database) = &database {
            let has_room = turnstone_ladder_service::add_puzzle(database, puzzle, None).await?;
            ensure!(
                has_room,
                "the site has as many puzzles of {} as it may",
                arguments.variant
            );
        }
    }
    Ok(())
}
