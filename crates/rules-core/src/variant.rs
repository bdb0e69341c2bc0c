use std::{fmt, str::FromStr};

use crate::{Color, Move, MoveKind, ParseMoveError, Square, Variant};

impl Variant {
    /// The game for those who have not named one.
    pub const DEFAULT: Self = Self::Breakthrough;

    /// The two-letter code.
    pub const fn code(self) -> &'static str {
        self.description().code
    }

    /// The name for command lines and URLs.
    pub const fn slug(self) -> &'static str {
        self.description().slug
    }

    /// The name for people.
    pub const fn name(self) -> &'static str {
        self.description().name
    }

    /// The number of files, which is also the number of ranks.
    pub const fn size(self) -> u8 {
        self.description().size
    }

    /// The most pieces that a side can have.
    pub const fn pieces_per_side(self) -> usize {
        self.description().most_pieces
    }

    /// The ranks, counted from 1, that a board shades when `viewer` looks at it.
    pub const fn shaded_ranks(self, viewer: Color) -> &'static [u8] {
        self.description().looks.shaded_ranks[viewer.index()]
    }

    /// Whether a position can stand again, so that repetition draws.
    pub const fn can_cycle(self) -> bool {
        self.description().draws.by_repetition
    }

    /// Whether the game has moves of this kind.
    pub fn has(self, kind: MoveKind) -> bool {
        self.description().move_kinds.contains(&kind)
    }

    /// Whether the board has this square.
    pub const fn has_square(self, square: Square) -> bool {
        square.file() < self.size() && square.rank() < self.size()
    }

    /// Reads a move in one of this game's forms. Whether it is legal is for a position to say.
    pub fn parse_move(self, text: &str) -> Result<Move, ParseMoveError> {
        // Up to i9 a square is only off a smaller board. Further out, it is taken for a slip.
        let is_near = |square: Square| square.file().max(square.rank()) < self.size().max(9);
        let fits = |read: &Move| self.has(read.kind()) && read.squares().into_iter().all(is_near);
        let read = text.parse().ok().filter(fits);
        read.ok_or(ParseMoveError(self.description().move_form))
    }

    /// Every code, as in `HS, HT or KB`.
    pub fn codes() -> String {
        listed("or", |variant| variant.code().into())
    }

    /// Every code with its slug, as in `HS (hasami-classic) or KB (breakthrough)`.
    pub fn choices() -> String {
        listed("or", code_and_slug)
    }
}

fn code_and_slug(variant: Variant) -> String {
    format!("{} ({})", variant.code(), variant.slug())
}

fn listed(conjunction: &str, show: fn(Variant) -> String) -> String {
    let mut items: Vec<_> = Variant::ALL.iter().copied().map(show).collect();
    let last = items.pop().unwrap_or_default();
    format!("{} {conjunction} {last}", items.join(", "))
}

/// The text names no variant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the variants are {}", listed("and", code_and_slug))]
pub struct ParseVariantError;

impl FromStr for Variant {
    type Err = ParseVariantError;

    fn from_str(text: &str) -> Result<Self, ParseVariantError> {
        let matches = |name: &str| name.eq_ignore_ascii_case(text.trim());
        let mut variants = Self::ALL.iter().copied();
        variants
            .find(|v| matches(v.code()) || matches(v.slug()))
            .ok_or(ParseVariantError)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
