use std::{fmt, str::FromStr};

use crate::Square;

/// The legal moves of a position, held on the stack: 18 pieces reach at most 16 squares each.
pub type MoveList = arrayvec::ArrayVec<Move, { 18 * 16 }>;

/// A move, written `e2e5`. Parsing also reads `e2-e5`, `d4xe5`, `d4e5*`, capitals and space.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    /// Where the piece stands.
    pub from: Square,
    /// Where it lands.
    pub to: Square,
}

/// The text is not a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a move is two squares, such as e2e3")]
pub struct ParseMoveError;

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        let text = text.trim();
        let text = text.strip_suffix('*').unwrap_or(text);
        let ([a, b, c, d] | [a, b, b'-' | b'x' | b'X', c, d]) = *text.as_bytes() else {
            return Err(ParseMoveError);
        };
        Ok(Self {
            from: Square::from_ascii(a, b).ok_or(ParseMoveError)?,
            to: Square::from_ascii(c, d).ok_or(ParseMoveError)?,
        })
    }
}

impl Move {
    /// The text form, such as `*b"e2e3"`.
    pub const fn to_ascii(self) -> [u8; 4] {
        let [a, b] = self.from.to_ascii();
        let [c, d] = self.to.to_ascii();
        [a, b, c, d]
    }

    /// Appends the text form, much faster than `Display` does.
    pub fn push_to(self, text: &mut String) {
        text.extend(self.to_ascii().map(char::from));
    }
}

impl From<Move> for String {
    fn from(source: Move) -> Self {
        let mut text = Self::with_capacity(4);
        source.push_to(&mut text);
        text
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.from.fmt(f)?;
        self.to.fmt(f)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
