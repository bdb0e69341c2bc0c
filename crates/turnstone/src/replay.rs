use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use serde_json::json;
use turnstone_rules_core::{
    Diagram, Variant,
    record::{self, Cause, Ending, Reason, Record},
};

const LARGEST_FILE_MIB: u64 = 16;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file of game records, or - for standard input
    file: PathBuf,
    /// For games that do not name theirs: HS, HT or KB; or hasami-classic, hasami-modern or breakthrough
    #[arg(long)]
    variant: Option<Variant>,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let file = &arguments.file;
    let text = read_text(file).with_context(|| format!("cannot read {file:?}"))?;
    let mut out = io::stdout().lock();
    let (mut games, mut failures) = (0, 0);
    for game in record::read(&text, arguments.variant) {
        games += 1;
        match game {
            Ok(record) if arguments.json => write_json(&mut out, &record)?,
            Ok(record) => write_board(&mut out, games, &record)?,
            Err(error) => {
                failures += 1;
                let advice = match error.cause {
                    Cause::AmbiguousVariant => "; choose with --variant HS, HT or KB",
                    _ => "",
                };
                writeln!(io::stderr(), "{error}{advice}")?;
            }
        }
    }
    ensure!(
        games > 0,
        "found no game in {file:?}: expected tags, a trmph link, or moves such as e2e3"
    );
    ensure!(
        failures == 0,
        "could not replay {failures} of {games} games"
    );
    Ok(())
}

pub(crate) fn read_text(file: &Path) -> anyhow::Result<String> {
    let source: Box<dyn Read> = if file == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(file)?)
    };
    let (mut bytes, most) = (Vec::new(), LARGEST_FILE_MIB << 20);
    source.take(most + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= most,
        "it is larger than {LARGEST_FILE_MIB} MiB"
    );
    Ok(record::decode(&bytes))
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
    let (position, plies) = (*record.game.position(), record.game.moves().len());
    let diagram = Diagram {
        captured: record.game.last_captured(),
        ..Diagram::new(position)
    };
    let result = record.ending.map_or_else(
        || format!("unfinished, {} to move", position.turn()),
        describe,
    );
    writeln!(out, "Game {number}: {}", position.variant())?;
    writeln!(out, "Black: {}", printable(&record.black))?;
    writeln!(out, "White: {}", printable(&record.white))?;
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

/// A name that cannot move the cursor, start a line or reorder the text around it.
pub(crate) fn printable(name: &str) -> String {
    let is_harmful =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    match name {
        "" => "unknown".to_owned(),
        _ => name.replace(is_harmful, "\u{fffd}"),
    }
}
