//! The text form of a position: `wwwwwwww/wwwwwwww/8/8/8/8/bbbbbbbb/bbbbbbbb b`.

use std::fmt;

use arrayvec::ArrayString;

use crate::{Color, Position, Square, SquareSet, Variant};

/// Why a text, or a set of pieces, is not a position. Ranks are counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum PositionError {
    #[error("a position is its ranks, a space, and b or w for the side to move")]
    NoSideToMove,
    #[error("this game has {expected} ranks, and the position has {found}")]
    RankCount { expected: u8, found: usize },
    #[error("rank {rank} must have {expected} squares")]
    RankLength { rank: u8, expected: u8 },
    #[error("{0:?} is neither a piece (b or w) nor a number of empty squares")]
    Character(char),
    #[error("{color} has {found} pieces, and starts with only {most}")]
    TooManyPieces {
        color: Color,
        found: usize,
        most: usize,
    },
    #[error("{0} is off the board or holds two pieces")]
    Misplaced(Square),
    #[error("both sides have already won")]
    BothSidesWon,
}

impl Position {
    /// Reads the text form that `Display` writes. Capitals and surrounding space are accepted.
    pub fn parse(variant: Variant, text: &str) -> Result<Self, PositionError> {
        let mut words = text.split_whitespace();
        let (ranks, turn) = match (words.next(), words.next(), words.next()) {
            (Some(ranks), Some("b" | "B"), None) => (ranks, Color::Black),
            (Some(ranks), Some("w" | "W"), None) => (ranks, Color::White),
            _ => return Err(PositionError::NoSideToMove),
        };
        let expected = variant.size();
        let found = ranks.split('/').count();
        if found != usize::from(expected) {
            return Err(PositionError::RankCount { expected, found });
        }
        let mut pieces = [SquareSet::EMPTY; 2];
        for (rank, text) in (0..expected).zip(ranks.rsplit('/')) {
            read_rank(text, rank, expected, &mut pieces)?;
        }
        Self::new(variant, pieces, turn)
    }
}

fn read_rank(
    text: &str,
    rank: u8,
    size: u8,
    pieces: &mut [SquareSet; 2],
) -> Result<(), PositionError> {
    let wrong_length = PositionError::RankLength {
        rank: rank + 1,
        expected: size,
    };
    let mut file = 0;
    for character in text.chars() {
        let (piece, width) = match character {
            'b' | 'B' => (Some(Color::Black), 1),
            'w' | 'W' => (Some(Color::White), 1),
            '1'..='9' => (None, character as u8 - b'0'),
            _ => return Err(PositionError::Character(character)),
        };
        let square = Square::new(file, rank).ok_or(wrong_length)?;
        if let Some(color) = piece {
            pieces[color.index()].insert(square);
        }
        file += width;
    }
    if file == size {
        Ok(())
    } else {
        Err(wrong_length)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Gathered here, since each write to a formatter costs more than a square does.
        let mut text = ArrayString::<{ 9 * 10 + 1 }>::new();
        let size = self.variant().size();
        let [black, white] = Color::ALL.map(|color| self.pieces(color));
        for rank in (0..size).rev() {
            let mut gap = 0;
            for square in (0..size).filter_map(|file| Square::new(file, rank)) {
                if black.contains(square) || white.contains(square) {
                    push_gap(&mut text, std::mem::take(&mut gap));
                    text.push(if black.contains(square) { 'b' } else { 'w' });
                } else {
                    gap += 1;
                }
            }
            push_gap(&mut text, gap);
            text.push(if rank == 0 { ' ' } else { '/' });
        }
        text.push(if self.turn() == Color::Black {
            'b'
        } else {
            'w'
        });
        f.write_str(&text)
    }
}

fn push_gap<const N: usize>(text: &mut ArrayString<N>, gap: u8) {
    if gap > 0 {
        text.push(char::from(b'0' + gap));
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.variant().code())
    }
}
