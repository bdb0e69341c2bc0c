use std::{path::PathBuf, str::FromStr, time::Duration};

use turnstone_rules_core::Variant;

use super::statistics::Sprt;
use crate::process::{Allowance, EngineCommand, Setting};

const DEFAULT_MILLIS: u64 = 100;
const DAY_IN_MILLIS: u64 = 86_400_000;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[arg(help = Variant::choices())]
    pub variant: Variant,
    /// An engine's program and arguments, in one pair of quotes. Give it twice: scores are the first's
    #[arg(long = "engine", value_name = "COMMAND", required = true)]
    pub(super) engines: Vec<EngineCommand>,
    /// An option of the first engine. Repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    first_option: Vec<Setting>,
    /// An option of the second engine. Repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    second_option: Vec<Setting>,
    /// How many games, or the most with --sprt
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) games: u32,
    /// Milliseconds for each move [default: 100]
    #[arg(long, value_name = "N", group = "limit", value_parser = clap::value_parser!(u64).range(1..=DAY_IN_MILLIS))]
    millis: Option<u64>,
    /// Seconds for the game, and more after each move, such as 10+0.1
    #[arg(long, value_name = "TIME+INCREMENT", group = "limit")]
    clock: Option<Clock>,
    /// Positions for each move. An engine then has a minute to answer
    #[arg(long, value_name = "N", group = "limit", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// How many milliseconds over its time an engine may go, before it loses the game
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(..=DAY_IN_MILLIS))]
    margin: u64,
    /// How many games at once. Keep it within the machine's cores
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=256))]
    pub(super) concurrency: u32,
    /// A file of game records to begin from, in place of random openings
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// How many plies a random opening has
    #[arg(
        long,
        value_name = "N",
        default_value_t = 6,
        conflicts_with = "openings"
    )]
    pub(super) opening_plies: u8,
    /// Another seed gives other random openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u32,
    /// Stop once the first engine's lead in Elo is shown to be the one or the other, such as 0,10
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub(super) sprt: Option<Sprt>,
    /// Write the games to this file
    #[arg(long, value_name = "FILE")]
    pub(super) records: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub(super) json: bool,
}

impl Arguments {
    pub(super) fn settings(&self, engine: usize) -> &[Setting] {
        [&self.first_option, &self.second_option][engine]
    }

    /// At the start of a game.
    pub(super) fn allowance(&self) -> Allowance {
        match (self.clock, self.nodes) {
            (Some(Clock { initial, increment }), _) => Allowance::Clocks {
                left: [initial; 2],
                increment,
            },
            (None, Some(nodes)) => Allowance::Nodes(nodes),
            (None, None) => {
                Allowance::Move(Duration::from_millis(self.millis.unwrap_or(DEFAULT_MILLIS)))
            }
        }
    }

    pub(super) fn margin(&self) -> Duration {
        Duration::from_millis(self.margin)
    }
}

#[derive(Clone, Copy)]
struct Clock {
    initial: Duration,
    increment: Duration,
}

impl FromStr for Clock {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = |text: &str| {
            let time = Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()?;
            (time.as_millis() <= DAY_IN_MILLIS.into()).then_some(time)
        };
        let (initial, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (seconds(initial), seconds(increment)) {
            (Some(initial), Some(increment)) if !initial.is_zero() => {
                Ok(Self { initial, increment })
            }
            _ => Err("write seconds, of up to a day, such as 10+0.1"),
        }
    }
}
