use std::{
    io::{self, Write},
    path::PathBuf,
};

use serde_json::json;
use turnstone_rules_core::{
    Color, Diagram, Variant,
    record::{Ending, Reason, Record},
};

use crate::record_file::{self, player_name};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file of game records, or - for standard input
    file: PathBuf,
    #[arg(long, help = format!("For games that do not name theirs: {}", Variant::choices()))]
    variant: Option<Variant>,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    record_file::for_each(
        &arguments.file,
        arguments.variant,
        |number, record| match arguments.json {
            true => write_json(&mut out, record),
            false => write_board(&mut out, number, record),
        },
    )
}

fn write_json(out: &mut impl Write, Record { game, ending, .. }: &Record) -> io::Result<()> {
    // A JSON map would sort the keys.
    writeln!(
        out,
        r#"{{"variant":{},"plies":{},"position":{},"winner":{},"reason":{}}}"#,
        json!(game.position().variant().code()),
        game.moves().len(),
        json!(game.position().to_string()),
        json!(
            ending
                .and_then(|ending| ending.winner)
                .map(|color| color.name())
        ),
        json!(ending.map(|ending| ending.reason.name())),
    )
}

fn write_board(out: &mut impl Write, number: usize, record: &Record) -> io::Result<()> {
    let position = *record.game.position();
    let plies = record.game.moves().len();
    let diagram = Diagram::of_game(&record.game, Color::Black, None);
    let result = record.ending.map_or_else(
        || format!("unfinished, {} to move", position.turn()),
        describe,
    );
    writeln!(out, "Game {number}: {}", position.variant())?;
    writeln!(out, "Black: {}", player_name(&record.black))?;
    writeln!(out, "White: {}", player_name(&record.white))?;
    writeln!(out, "\n{}", diagram.text())?;
    writeln!(
        out,
        "Plies: {plies}\nPosition: {position}\nResult: {result}\n"
    )
}

fn describe(Ending { winner, reason }: Ending) -> String {
    let result = winner.map_or("draw".to_owned(), |color| format!("{color} wins"));
    match reason {
        Reason::Aborted => "aborted".to_owned(),
        Reason::Unknown => result,
        _ => format!("{result} ({})", reason.name().replace('_', " ")),
    }
}
