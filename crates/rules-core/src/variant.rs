use std::{fmt, str::FromStr};

use crate::Color;

/// A game that this crate can referee. It parses from its code or its slug, in any case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Variant {
    /// Hasami Shogi Classic, `HS`.
    HasamiClassic,
    /// Hasami Shogi Modern, `HT`: five along a rank does not win.
    HasamiModern,
    /// Breakthrough, `KB`.
    Breakthrough,
}

impl Variant {
    /// Every variant.
    pub const ALL: &[Self] = &[Self::HasamiClassic, Self::HasamiModern, Self::Breakthrough];

    /// The two-letter code.
    pub const fn code(self) -> &'static str {
        match self {
            Self::HasamiClassic => "HS",
            Self::HasamiModern => "HT",
            Self::Breakthrough => "KB",
        }
    }

    /// The name for command lines and URLs.
    pub const fn slug(self) -> &'static str {
        match self {
            Self::HasamiClassic => "hasami-classic",
            Self::HasamiModern => "hasami-modern",
            Self::Breakthrough => "breakthrough",
        }
    }

    /// The name for people.
    pub const fn name(self) -> &'static str {
        match self {
            Self::HasamiClassic => "Hasami Shogi Classic",
            Self::HasamiModern => "Hasami Shogi Modern",
            Self::Breakthrough => "Breakthrough",
        }
    }

    /// The number of files, which is also the number of ranks.
    pub const fn size(self) -> u8 {
        match self {
            Self::HasamiClassic | Self::HasamiModern => 9,
            Self::Breakthrough => 8,
        }
    }

    /// How many pieces each side starts with.
    pub const fn pieces_per_side(self) -> usize {
        2 * self.size() as usize
    }

    /// The ranks, counted from 1, that a board shades when `viewer` looks at it.
    pub const fn shaded_ranks(self, viewer: Color) -> [u8; 2] {
        match (self, viewer) {
            (Self::Breakthrough, _) => [1, 8],
            (_, Color::Black) => [1, 2],
            (_, Color::White) => [8, 9],
        }
    }

    /// Whether play could go on for ever, so that repetition and the move limit draw.
    pub const fn can_cycle(self) -> bool {
        !matches!(self, Self::Breakthrough)
    }
}

/// The text names no variant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the variants are HS (hasami-classic), HT (hasami-modern) and KB (breakthrough)")]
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
