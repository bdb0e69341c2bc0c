//! Reads words as one game's moves.

use super::{orientation::Orientation, pdn, word};
use crate::{IllegalMove, Move, MoveKind, Position, Variant};

#[derive(Clone, Copy)]
pub(super) struct Reader {
    pub variant: Variant,
    pub orientation: Orientation,
}

/// Why a part of a word gives no move.
pub(super) enum Unread {
    NotAMove,
    Illegal(IllegalMove),
}

impl Reader {
    pub(super) fn upright(variant: Variant) -> Self {
        Self {
            variant,
            orientation: Orientation::Upright,
        }
    }

    /// For a game from the usual start, whose first word shows which way up it is.
    pub(super) fn opening_with(variant: Variant, word: &str) -> Self {
        let upright = Self::upright(variant);
        let first = upright
            .parts(word)
            .next()
            .and_then(|part| upright.as_written(part));
        Self {
            variant,
            orientation: Orientation::of(first, variant),
        }
    }

    /// The moves of a word, which may run several together if all have as many squares.
    pub(super) fn parts(self, word: &str) -> impl Iterator<Item = &str> {
        let kinds = [MoveKind::Place, MoveKind::Step, MoveKind::Chain];
        let squares_each = match kinds.map(|kind| self.variant.has(kind)) {
            [true, false, false] => Some(1),
            [false, true, false] => Some(2),
            _ => None,
        };
        word::parts(word, squares_each)
    }

    /// The move that a part means in `position`. Whether it is legal is for the position to say.
    pub(super) fn read(self, part: &str, position: &Position) -> Result<Move, Unread> {
        let written = self.as_written(part).ok_or(Unread::NotAMove)?;
        let written = self.orientation.upright(written);
        match self.variant.has(MoveKind::Chain) {
            true => in_full(written, position).map_err(Unread::Illegal),
            false => Ok(written),
        }
    }

    fn as_written(self, part: &str) -> Option<Move> {
        if pdn::is_numbered(self.variant)
            && let Some(numbers) = word::numbers(part)
        {
            let squares = numbers
                .into_iter()
                .map(|each| pdn::square(self.variant, each));
            return Move::along(&squares.collect::<Option<Vec<_>>>()?);
        }
        let part = if word::is_pass(part) { "pass" } else { part };
        self.variant.parse_move(part).ok()
    }
}

/// A record may name only some of a chain's landings, as long as that leaves no doubt.
fn in_full(written: Move, position: &Position) -> Result<Move, IllegalMove> {
    let mut fitting = position.legal_moves();
    if fitting.contains(&written) {
        return Ok(written);
    }
    fitting.retain(|legal| {
        let mut landings = legal.squares().into_iter();
        (legal.from(), legal.to()) == (written.from(), written.to())
            && written
                .squares()
                .iter()
                .all(|&named| landings.any(|each| each == named))
    });
    match fitting[..] {
        [] => Ok(written),
        [first, ref others @ ..]
            if others
                .iter()
                .all(|&other| position.after(other) == position.after(first)) =>
        {
            Ok(first)
        }
        _ => Err(IllegalMove::Rule(
            "two captures have these ends, so name each square on the way",
        )),
    }
}
