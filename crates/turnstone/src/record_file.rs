//! A file of game records, for the commands that read one.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use anyhow::{Context, ensure};
use turnstone_rules_core::{
    Variant,
    record::{self, Cause, Record},
};

const LARGEST_FILE_MIB: u64 = 16;

/// Visits each game with its number. One that cannot be read is reported, and fails the whole at the end.
pub fn for_each(
    file: &Path,
    variant: Option<Variant>,
    mut visit: impl FnMut(usize, &Record) -> io::Result<()>,
) -> anyhow::Result<()> {
    let text = read_text(file).with_context(|| format!("cannot read {file:?}"))?;
    let mut games = 0;
    let mut failures = 0;
    for game in record::read(&text, variant) {
        games += 1;
        match game {
            Ok(record) => visit(games, &record)?,
            Err(error) => {
                failures += 1;
                let advice = match error.cause {
                    Cause::AmbiguousVariant => {
                        format!("; choose with --variant {}", Variant::codes())
                    }
                    _ => String::new(),
                };
                writeln!(io::stderr(), "{error}{advice}")?;
            }
        }
    }
    ensure!(
        games > 0,
        "found no game in {file:?}: expected tags, a trmph link, or moves such as e2e3, f5 or 11-15"
    );
    ensure!(
        failures == 0,
        "could not replay {failures} of {games} games"
    );
    Ok(())
}

fn read_text(file: &Path) -> anyhow::Result<String> {
    let source: Box<dyn Read> = if file == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(file)?)
    };
    let mut bytes = Vec::new();
    let most = LARGEST_FILE_MIB << 20;
    source.take(most + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= most,
        "it is larger than {LARGEST_FILE_MIB} MiB"
    );
    Ok(record::decode(&bytes))
}

pub fn player_name(name: &str) -> String {
    turnstone_terminal::printable(if name.is_empty() { "unknown" } else { name })
}
