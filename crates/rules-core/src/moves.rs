use std::{fmt, iter, str::FromStr};

use arrayvec::ArrayVec;

use crate::Square;

/// What may stand between two squares. Word processors turn the first two into the others.
pub(crate) const JOINERS: [char; 8] = ['-', 'x', 'X', '–', '—', '‑', '−', '×'];

/// The legal moves of a position, held on the stack. Hasami Shogi has the most: 18 pieces reach up
/// to 16 squares each.
pub type MoveList = ArrayVec<Move, { 18 * 16 }>;

/// A move, written `e2e5`, `c3e5g7`, `f5` or `pass`. Parsing also reads `e2-e5`, `d4xe5`, `d4e5*`,
/// capitals and surrounding space.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Move {
    /// A piece goes to another square, by a step, a slide or one jump.
    Step {
        /// Where the piece stands.
        from: Square,
        /// Where it lands.
        to: Square,
    },
    /// A piece lands on several squares in turn.
    Chain(Chain),
    /// A new piece is put on the board.
    Place(Square),
    /// Nothing moves.
    Pass,
}

/// The form of a [`Move`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is a variant of `Move`")]
pub enum MoveKind {
    Step,
    Chain,
    Place,
    Pass,
}

/// Three or more squares. [`Move::along`] makes one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Chain {
    /// The last is repeated to the end.
    squares: [Square; Move::MOST_SQUARES],
    length: u8,
}

impl Move {
    /// The most squares that a move can name. A checkers king can jump nine times.
    pub const MOST_SQUARES: usize = 10;

    /// The move that names these squares, unless they are too many. None make a pass.
    #[inline]
    pub fn along(path: &[Square]) -> Option<Self> {
        Some(match *path {
            [] => Self::Pass,
            [square] => Self::Place(square),
            [from, to] => Self::Step { from, to },
            [.., last] => {
                let mut squares = [last; Self::MOST_SQUARES];
                squares.get_mut(..path.len())?.copy_from_slice(path);
                let length = path.len() as u8;
                Self::Chain(Chain { squares, length })
            }
        })
    }

    /// The squares that it names, in order.
    #[inline]
    pub fn squares(self) -> ArrayVec<Square, { Self::MOST_SQUARES }> {
        match self {
            Self::Step { from, to } => [from, to].into_iter().collect(),
            Self::Chain(Chain { squares, length }) => {
                squares.into_iter().take(length.into()).collect()
            }
            Self::Place(square) => iter::once(square).collect(),
            Self::Pass => ArrayVec::new(),
        }
    }

    /// Where the piece stood, if one moves.
    #[inline]
    pub const fn from(self) -> Option<Square> {
        match self {
            Self::Step { from, .. } => Some(from),
            Self::Chain(chain) => Some(chain.squares[0]),
            Self::Place(_) | Self::Pass => None,
        }
    }

    /// Where the piece ends, unless this is a pass.
    #[inline]
    pub const fn to(self) -> Option<Square> {
        match self {
            Self::Step { to, .. } | Self::Place(to) => Some(to),
            Self::Chain(chain) => Some(chain.squares[Self::MOST_SQUARES - 1]),
            Self::Pass => None,
        }
    }

    /// Its form.
    #[inline]
    pub const fn kind(self) -> MoveKind {
        match self {
            Self::Step { .. } => MoveKind::Step,
            Self::Chain(_) => MoveKind::Chain,
            Self::Place(_) => MoveKind::Place,
            Self::Pass => MoveKind::Pass,
        }
    }

    /// Appends the text form.
    pub fn push_to(self, text: &mut String) {
        match self {
            Self::Pass => text.push_str("pass"),
            // Games are stored as text after each move, and most moves are these.
            Self::Step { from, to } => {
                from.push_to(text);
                to.push_to(text);
            }
            _ => self.squares().iter().for_each(|each| each.push_to(text)),
        }
    }
}

/// Each square that `text` begins with, and what follows it.
pub(crate) fn leading_squares(text: &str) -> impl Iterator<Item = (Square, &str)> {
    iter::successors(Square::split_off(text), |&(_, rest)| {
        Square::split_off(rest.strip_prefix(JOINERS).unwrap_or(rest))
    })
}

/// The text is not a move. It displays as a clause that tells how to write one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseMoveError(pub(crate) &'static str);

/// Reads any game's move. [`Variant::parse_move`](crate::Variant::parse_move) reads one game's.
impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        let text = text.trim();
        let mut rest = text.strip_suffix('*').unwrap_or(text);
        if rest.eq_ignore_ascii_case("pass") {
            return Ok(Self::Pass);
        }
        let mut path = ArrayVec::<_, { Self::MOST_SQUARES }>::new();
        for (square, after) in leading_squares(rest).take(Self::MOST_SQUARES) {
            path.push(square);
            rest = after;
        }
        Self::along(&path)
            .filter(|_| rest.is_empty() && !path.is_empty())
            .ok_or(ParseMoveError("a move is its squares, such as e2e3"))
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
        f.pad(&String::from(*self))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
