mod tally;

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use turnstone_engine::{Engine, Level, Limits};
use turnstone_rules_core::{
    Color, Game, Position, Variant,
    record::{Ending, Record},
};

use self::tally::Tally;

const TABLE_MEGABYTES: usize = 32;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = Variant::choices())]
    variant: Variant,
    /// The level of the first player, from 1 to 5
    #[arg(long, default_value = "4")]
    level: Level,
    /// The level of the second player, if not the same. Colours alternate
    #[arg(long, value_name = "LEVEL")]
    against: Option<Level>,
    /// How many games
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Milliseconds for a move, in place of each level's own thinking time
    #[arg(long, value_name = "N")]
    millis: Option<u64>,
    /// The most positions to search for a move. Without --millis, the match then repeats exactly
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Another seed gives other games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Write the games to this file
    #[arg(long, value_name = "FILE")]
    records: Option<PathBuf>,
    /// Write each game's result and first 16 moves to this file, as the opening explorer's seed has them
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    fn limits(&self, level: Level) -> Limits {
        let own_time = self.nodes.is_none().then(|| level.thinking_time());
        Limits {
            time: self.millis.map(Duration::from_millis).or(own_time),
            depth: None,
            nodes: self.nodes,
            threads: 1,
        }
    }
}

fn output(path: Option<&Path>) -> anyhow::Result<Box<dyn Write>> {
    Ok(match path {
        Some(path) => {
            Box::new(File::create(path).with_context(|| format!("cannot write {path:?}"))?)
        }
        None => Box::new(io::sink()),
    })
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut records = output(arguments.records.as_deref())?;
    let mut openings = output(arguments.openings.as_deref())?;
    let first = arguments.level;
    let second = arguments.against.unwrap_or(arguments.level);
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left")?;
    let progress = ProgressBar::new(arguments.games.into()).with_style(style);
    progress.tick();
    let mut engine = Engine::new(TABLE_MEGABYTES);
    let mut tally = Tally::default();
    for number in 0..arguments.games {
        let (first_color, levels) = match number % 2 {
            0 => (Color::Black, [first, second]),
            _ => (Color::White, [second, first]),
        };
        let seed = u64::from(arguments.seed) << 32 | u64::from(number);
        let game = play(&mut engine, arguments, levels, seed)?;
        tally.add(&game, first_color);
        writeln!(openings, "{}", opening(&game)).context("cannot write the openings")?;
        records
            .write_all(record(game, levels).to_string().as_bytes())
            .context("cannot write the records")?;
        progress.inc(1);
    }
    progress.finish_and_clear();
    let mut out = io::stdout().lock();
    if arguments.json {
        return Ok(writeln!(out, "{}", tally.json())?);
    }
    writeln!(
        out,
        "{}: level {first} against level {second}",
        arguments.variant
    )?;
    Ok(write!(out, "{tally}")?)
}

fn play(
    engine: &mut Engine,
    arguments: &Arguments,
    levels: [Level; 2],
    seed: u64,
) -> anyhow::Result<Game> {
    let mut game = Game::new(Position::start(arguments.variant));
    loop {
        let level = levels[game.position().turn().index()];
        match engine.choose_within(&game, level, arguments.limits(level), seed) {
            Some(chosen) => game.play(chosen)?,
            None => return Ok(game),
        };
    }
}

fn opening(game: &Game) -> String {
    let result = match game.outcome().and_then(|outcome| outcome.winner()) {
        Some(Color::Black) => 'b',
        Some(Color::White) => 'w',
        None => '=',
    };
    let moves: Vec<_> = game
        .moves()
        .iter()
        .take(16)
        .map(ToString::to_string)
        .collect();
    format!(
        "{} {result} {}",
        game.start().variant().code(),
        moves.join(" ")
    )
}

fn record(game: Game, levels: [Level; 2]) -> Record {
    let [black, white] = levels.map(|level| format!("Level {level}"));
    Record {
        black,
        white,
        tags: Vec::new(),
        ending: game.outcome().map(Ending::from),
        game,
    }
}
