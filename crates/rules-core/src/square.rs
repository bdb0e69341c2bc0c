use std::{fmt, str::FromStr};

/// A square of a board of up to 16×16. `a1` is at Black's left hand.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    /// The most files, and ranks, that a board can have.
    pub const LARGEST_BOARD: u8 = 16;

    /// The square at a file and a rank, both counted from 0, if the largest board has it.
    #[inline]
    pub const fn new(file: u8, rank: u8) -> Option<Self> {
        if file < Self::LARGEST_BOARD && rank < Self::LARGEST_BOARD {
            Some(Self(rank * Self::LARGEST_BOARD + file))
        } else {
            None
        }
    }

    /// The file, from 0 for `a`.
    #[inline]
    pub const fn file(self) -> u8 {
        self.0 % Self::LARGEST_BOARD
    }

    /// The rank, from 0 for `1`.
    #[inline]
    pub const fn rank(self) -> u8 {
        self.0 / Self::LARGEST_BOARD
    }

    /// Whether it is dark on a checkered board, as `a1` is.
    pub const fn is_dark(self) -> bool {
        (self.file() + self.rank()).is_multiple_of(2)
    }

    /// The square some files to the east and ranks to the north, if the largest board has it.
    #[inline]
    pub fn offset(self, east: i8, north: i8) -> Option<Self> {
        Self::new(
            self.file().checked_add_signed(east)?,
            self.rank().checked_add_signed(north)?,
        )
    }

    /// Every square of a board with `size` files, rank by rank.
    pub fn all(size: u8) -> impl Iterator<Item = Self> {
        (0..size).flat_map(move |rank| (0..size).filter_map(move |file| Self::new(file, rank)))
    }

    /// The square of a bit in a bitboard that has `stride` bits from one rank to the next.
    #[inline(always)]
    pub const fn from_bit(index: u32, stride: u32) -> Self {
        Self((index + index / stride * (Self::LARGEST_BOARD as u32 - stride)) as u8)
    }

    /// Its bit in such a bitboard.
    #[inline(always)]
    pub const fn to_bit(self, stride: u32) -> u32 {
        self.rank() as u32 * stride + self.file() as u32
    }

    /// The letter of its file.
    #[inline]
    pub const fn file_letter(self) -> char {
        (b'a' + self.file()) as char
    }

    #[inline]
    pub(crate) fn push_to(self, text: &mut String) {
        text.push(self.file_letter());
        push_number(text, self.rank() + 1);
    }

    /// The square that `text` begins with, and the rest.
    pub(crate) fn split_off(text: &str) -> Option<(Self, &str)> {
        let (file, rank, length) = match *text.as_bytes() {
            [file, b'1', units @ b'0'..=b'9', ..] => (file, 10 + units - b'0', 3),
            [file, rank @ b'1'..=b'9', ..] => (file, rank - b'0', 2),
            _ => return None,
        };
        let square = Self::new(file.to_ascii_lowercase().checked_sub(b'a')?, rank - 1)?;
        Some((square, text.get(length..)?))
    }
}

/// Appends a number below 20, much faster than `write!` does.
#[inline]
pub(crate) fn push_number(text: &mut String, number: u8) {
    if number >= 10 {
        text.push('1');
    }
    text.push(char::from(b'0' + number % 10));
}

/// The text is not a square.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a square is the letter of a file and the number of a rank, such as e2")]
pub struct ParseSquareError;

impl FromStr for Square {
    type Err = ParseSquareError;

    fn from_str(text: &str) -> Result<Self, ParseSquareError> {
        match Self::split_off(text.trim()) {
            Some((square, "")) => Ok(square),
            _ => Err(ParseSquareError),
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
