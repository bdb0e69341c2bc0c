use std::fmt;

use super::{Ending, Record, tag, verdict};
use crate::{Color, Position};

const PAIRS_ON_A_LINE: usize = 5;

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = self.game.start();
        let ending = self.game.outcome().map(Ending::from).or(self.ending);
        for (name, value) in &self.tags {
            tag::write(f, &tag::harmless_name(name), value)?;
        }
        tag::write(f, "Black", &self.black)?;
        tag::write(f, "White", &self.white)?;
        tag::write(f, "Variant", start.variant().name())?;
        if *start != Position::start(start.variant()) {
            tag::write(f, "Position", &start.to_string())?;
        }
        tag::write(f, "Result", verdict::word(ending))?;
        if let Some(ending) = ending {
            tag::write(f, "Termination", ending.reason.name())?;
        }
        writeln!(f)?;
        let first = usize::from(start.turn() == Color::White);
        for (half, played) in (first..).zip(self.game.moves()) {
            if half % 2 == 0 {
                write!(f, "{}. ", half / 2 + 1)?;
            } else if half == first {
                f.write_str("1... ")?;
            }
            let ends_line = (half + 1) % (2 * PAIRS_ON_A_LINE) == 0;
            write!(f, "{played}{}", if ends_line { '\n' } else { ' ' })?;
        }
        writeln!(f, "{}\n", verdict::word(ending))
    }
}
