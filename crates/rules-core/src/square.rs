use std::{fmt, str::FromStr};

/// Bits from one rank to the next. The tenth bit of a rank is never set, so a shift along a rank
/// cannot wrap round to the next.
pub(crate) const STRIDE: u8 = 10;
const LARGEST_BOARD: u8 = 9;

/// A square of a board of up to 9×9. `a1` is at Black's left hand.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    /// The square at a file and a rank, both counted from 0, if the largest board has it.
    pub const fn new(file: u8, rank: u8) -> Option<Self> {
        if file < LARGEST_BOARD && rank < LARGEST_BOARD {
            Some(Self(rank * STRIDE + file))
        } else {
            None
        }
    }

    /// The file, from 0 for `a`.
    pub const fn file(self) -> u8 {
        self.0 % STRIDE
    }

    /// The rank, from 0 for `1`.
    pub const fn rank(self) -> u8 {
        self.0 / STRIDE
    }

    pub(crate) const fn from_bit_index(index: u32) -> Self {
        Self(index as u8)
    }

    pub(crate) const fn bit_index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn bit(self) -> u128 {
        1 << self.0
    }

    pub(crate) const fn to_ascii(self) -> [u8; 2] {
        [b'a' + self.file(), b'1' + self.rank()]
    }

    pub(crate) fn from_ascii(file: u8, rank: u8) -> Option<Self> {
        Self::new(
            file.to_ascii_lowercase().checked_sub(b'a')?,
            rank.checked_sub(b'1')?,
        )
    }
}

/// The text is not a square.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a square is a letter from a to i and a digit from 1 to 9, such as e2")]
pub struct ParseSquareError;

impl FromStr for Square {
    type Err = ParseSquareError;

    fn from_str(text: &str) -> Result<Self, ParseSquareError> {
        match *text.trim().as_bytes() {
            [file, rank] => Self::from_ascii(file, rank).ok_or(ParseSquareError),
            _ => Err(ParseSquareError),
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_ascii()
            .into_iter()
            .try_for_each(|byte| fmt::Write::write_char(f, byte.into()))
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
