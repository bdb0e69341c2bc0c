//! The text form of a position: `wwwwwwww/wwwwwwww/8/8/8/8/bbbbbbbb/bbbbbbbb b`.

use std::fmt;

use crate::{Color, Position, Setup, Square, SquareSet, Variant, square::push_number};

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
    #[error("{0:?} is neither a piece, such as b or w, nor a number of empty squares")]
    Character(char),
    #[error("{color} has {found} pieces, and can have only {most}")]
    TooManyPieces {
        color: Color,
        found: usize,
        most: usize,
    },
    #[error("{0} is off the board or holds two pieces")]
    Misplaced(Square),
    #[error("both sides have already won")]
    BothSidesWon,
    /// One of a game's own rules.
    #[error("{0}")]
    Rule(&'static str),
    /// The same, where `{}` stands for a square.
    #[error("{}", .0.replace("{}", &.1.to_string()))]
    RuleAt(&'static str, Square),
}

impl Position {
    /// Reads the text form that `Display` writes. Surrounding space is accepted, and so are capitals
    /// where they are not another kind of piece.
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
        let mut setup = Setup::new([SquareSet::EMPTY; 2], turn);
        for (rank, text) in (0..expected).zip(ranks.rsplit('/')) {
            read_rank(variant, text, rank, &mut setup)?;
        }
        Self::set_up(variant, &setup)
    }
}

fn read_rank(
    variant: Variant,
    text: &str,
    rank: u8,
    setup: &mut Setup,
) -> Result<(), PositionError> {
    let size = variant.size();
    let wrong_length = PositionError::RankLength {
        rank: rank + 1,
        expected: size,
    };
    let mut file = 0;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let square = Square::new(file, rank).ok_or(wrong_length)?;
        if let '1'..='9' = character {
            // Only a large board has runs of two digits. On a small one, `11` is two runs.
            let units = characters.next_if(|next| size > 9 && next.is_ascii_digit());
            let digits = [Some(character), units].into_iter().flatten();
            file += digits.fold(0, |number, digit| 10 * number + (digit as u8 - b'0'));
            continue;
        }
        let (color, kind) = piece_of(variant, character)
            .or_else(|| piece_of(variant, character.to_ascii_lowercase()))
            .ok_or(PositionError::Character(character))?;
        setup.colors[color.index()].insert(square);
        setup.kinds[kind].insert(square);
        file += 1;
    }
    if file == size {
        Ok(())
    } else {
        Err(wrong_length)
    }
}

fn piece_of(variant: Variant, letter: char) -> Option<(Color, usize)> {
    let kinds = variant.description().piece_kinds;
    Color::ALL.into_iter().find_map(|color| {
        let kind = kinds.iter().position(|kind| kind.letter(color) == letter)?;
        Some((color, kind))
    })
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SIDE: usize = Square::LARGEST_BOARD as usize;
        let size = usize::from(self.variant().size());
        let mut letters = [[None; SIDE]; SIDE];
        self.each_piece().for_each(|(square, color, kind)| {
            letters[usize::from(square.rank())][usize::from(square.file())] =
                Some(kind.letter(color));
        });
        // Gathered here, since each write to a formatter costs more than a square does.
        let mut text = String::with_capacity(size * (size + 1) + 1);
        for (rank, letters) in letters[..size].iter().enumerate().rev() {
            for run in letters[..size].chunk_by(|a, b| a.is_none() && b.is_none()) {
                match run[0] {
                    Some(letter) => text.push(letter),
                    None => push_number(&mut text, run.len() as u8),
                }
            }
            text.push(if rank == 0 { ' ' } else { '/' });
        }
        text.push(['b', 'w'][self.turn().index()]);
        f.write_str(&text)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.variant().code())
    }
}
