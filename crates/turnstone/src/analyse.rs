use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Context;
use indicatif::ProgressBar;
use serde_json::{Value, json};
use turnstone_engine::{Engine, Limits, Review, Reviewer, Score, Verdict};
use turnstone_rules_core::{Diagram, Game, Move, Position, Variant, record::Record};

use crate::record_file::{self, player_name};

const TABLE_MEGABYTES: usize = 64;
const MILLIS_FOR_A_POSITION: u64 = 1000;
const MILLIS_FOR_A_REVIEWED_MOVE: u64 = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file of game records to review move by move, or - for standard input
    #[arg(conflicts_with = "position")]
    file: Option<PathBuf>,
    #[arg(long, required_unless_present = "file", help = Variant::choices())]
    variant: Option<Variant>,
    /// The position to analyse, if not the beginning
    #[arg(long, value_name = "TEXT")]
    position: Option<String>,
    /// Milliseconds for each position [default: 1000, or 100 in a review, or no limit with --depth]
    #[arg(long, value_name = "N")]
    millis: Option<u64>,
    /// The most plies to search
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    depth: Option<u8>,
    /// How many threads search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Print a line of JSON for the position, or for each game
    #[arg(long)]
    json: bool,
}

impl Arguments {
    fn limits(&self, default_millis: u64) -> Limits {
        let default_millis = self.depth.is_none().then_some(default_millis);
        Limits {
            time: self.millis.or(default_millis).map(Duration::from_millis),
            depth: self.depth,
            nodes: None,
            threads: self.threads.into(),
        }
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    match &arguments.file {
        Some(file) => review_file(file, arguments),
        None => analyse_position(arguments),
    }
}

fn analyse_position(arguments: &Arguments) -> anyhow::Result<()> {
    let variant = arguments.variant.context("choose with --variant")?;
    let position = match &arguments.position {
        Some(text) => Position::parse(variant, text).context("the position is not valid")?,
        None => Position::start(variant),
    };
    let analysis = Engine::new(TABLE_MEGABYTES)
        .analyse(
            &Game::new(position),
            arguments.limits(MILLIS_FOR_A_POSITION),
        )
        .context("the game is already over in this position")?;
    let mut out = io::stdout().lock();
    if arguments.json {
        let answer = json!({
            "best": analysis.best.to_string(),
            "line": texts(&analysis.line),
            "score": score_json(analysis.score),
            "depth": analysis.depth,
            "nodes": analysis.nodes,
        });
        return Ok(writeln!(out, "{answer}")?);
    }
    writeln!(out, "{}", Diagram::new(position).text())?;
    writeln!(out, "Best move for {}: {}", position.turn(), analysis.best)?;
    writeln!(out, "Score: {}", analysis.score)?;
    writeln!(out, "Line: {}", texts(&analysis.line).join(" "))?;
    Ok(writeln!(
        out,
        "Depth {}, {} positions",
        analysis.depth, analysis.nodes
    )?)
}

fn review_file(file: &Path, arguments: &Arguments) -> anyhow::Result<()> {
    let mut engine = Engine::new(TABLE_MEGABYTES);
    let mut out = io::stdout().lock();
    let limits = arguments.limits(MILLIS_FOR_A_REVIEWED_MOVE);
    record_file::for_each(file, arguments.variant, |number, record| {
        let review = review(&mut engine, &record.game, limits);
        match arguments.json {
            true => writeln!(out, "{}", review_json(&review)),
            false => write_review(&mut out, number, record, &review),
        }
    })
}

fn review(engine: &mut Engine, game: &Game, limits: Limits) -> Review {
    let mut reviewer = Reviewer::new(game.clone());
    let progress = ProgressBar::new(reviewer.remaining() as u64);
    while reviewer.remaining() > 0 {
        reviewer.step(engine, limits);
        progress.inc(1);
    }
    progress.finish_and_clear();
    reviewer.finish()
}

fn write_review(
    out: &mut impl Write,
    number: usize,
    record: &Record,
    review: &Review,
) -> io::Result<()> {
    let black = player_name(&record.black);
    let white = player_name(&record.white);
    let start = record.game.start();
    writeln!(
        out,
        "Game {number}: {}, {black} against {white}\n",
        start.variant()
    )?;
    let mover = |ply| record.game.mover_at(ply);
    for (ply, reviewed) in review.moves.iter().enumerate() {
        write!(
            out,
            "{:4}  {}  {}  {}",
            ply + 1,
            mover(ply),
            reviewed.played,
            reviewed.after
        )?;
        if reviewed.verdict != Verdict::Fine {
            let line = texts(&reviewed.best_line).join(" ");
            write!(
                out,
                "  {}; better: {line} ({})",
                reviewed.verdict, reviewed.before
            )?;
        }
        writeln!(out)?;
    }
    match review.losing_ply {
        Some(ply) => {
            let loser = mover(ply);
            let played = review.moves[ply].played;
            writeln!(
                out,
                "\nThe move that lost: {loser}'s {played}, ply {}\n",
                ply + 1
            )
        }
        None => writeln!(out, "\nNo move lost the game.\n"),
    }
}

fn review_json(review: &Review) -> Value {
    let moves = review.moves.iter().map(|reviewed| {
        json!({
            "played": reviewed.played.to_string(),
            "best_line": texts(&reviewed.best_line),
            "before": score_json(reviewed.before),
            "after": score_json(reviewed.after),
            "verdict": reviewed.verdict.name(),
        })
    });
    json!({ "losing_ply": review.losing_ply, "moves": moves.collect::<Value>() })
}

fn score_json(score: Score) -> Value {
    match score {
        Score::Estimate(estimate) => json!({ "estimate": estimate }),
        Score::Win { winner, plies } => json!({ "winner": winner.name(), "plies": plies }),
    }
}

fn texts(line: &[Move]) -> Vec<String> {
    line.iter().map(Move::to_string).collect()
}
