use std::fmt;

use super::{Ending, Record, pdn, tag, verdict};
use crate::{Color, Game, Move, Position, RecordFormat};

const PAIRS_ON_A_LINE: usize = 5;

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = self.game.start();
        let format = start.variant().description().records.format;
        let ending = self.game.outcome().map(Ending::from).or(self.ending);
        let result = verdict::text(ending, format);
        for (name, value) in &self.tags {
            tag::write(f, &tag::harmless_name(format, name), value)?;
        }
        tag::write(f, "Black", &self.black)?;
        tag::write(f, "White", &self.white)?;
        write_start(f, start, format)?;
        tag::write(f, "Result", result)?;
        if let Some(ending) = ending {
            tag::write(f, "Termination", ending.reason.name())?;
        }
        writeln!(f)?;
        match format {
            RecordFormat::Transcript => write_transcript(f, &self.game)?,
            _ => write_numbered(f, &self.game, format)?,
        }
        writeln!(f, "{result}\n")
    }
}

fn write_start(f: &mut fmt::Formatter<'_>, start: &Position, format: RecordFormat) -> fmt::Result {
    let is_usual = *start == Position::start(start.variant());
    match format {
        RecordFormat::Pdn { game_type } => {
            tag::write(f, "GameType", game_type)?;
            if !is_usual {
                tag::write(f, "FEN", &pdn::fen(start))?;
            }
        }
        _ => {
            tag::write(f, "Variant", start.variant().name())?;
            if !is_usual {
                tag::write(f, "Position", &start.to_string())?;
            }
        }
    }
    Ok(())
}

fn write_numbered(f: &mut fmt::Formatter<'_>, game: &Game, format: RecordFormat) -> fmt::Result {
    let is_pdn = matches!(format, RecordFormat::Pdn { .. });
    // Checkers players number from the first move, whoever makes it.
    let first = usize::from(game.start().turn() == Color::White && !is_pdn);
    for (half, &played) in (first..).zip(game.moves()) {
        if half % 2 == 0 {
            write!(f, "{}. ", half / 2 + 1)?;
        } else if half == first {
            f.write_str("1... ")?;
        }
        let text = match is_pdn {
            true => pdn::move_text(game.start().variant(), played),
            false => played.into(),
        };
        let ends_line = (half + 1) % (2 * PAIRS_ON_A_LINE) == 0;
        write!(f, "{text}{}", if ends_line { '\n' } else { ' ' })?;
    }
    Ok(())
}

/// On a line of its own, to be pasted into other programs.
fn write_transcript(f: &mut fmt::Formatter<'_>, game: &Game) -> fmt::Result {
    let mut transcript = String::new();
    let chosen = game.moves().iter().filter(|&&played| played != Move::Pass);
    chosen.for_each(|played| played.push_to(&mut transcript));
    match transcript.is_empty() {
        true => Ok(()),
        false => writeln!(f, "{transcript}"),
    }
}
