use std::{error::Error, fmt, str::FromStr, time::Duration};

use turnstone_rules_core::Game;

use crate::{
    Limits,
    search::{Judge, Style},
};

/// For this many plies even the strongest level adds noise, so that its games differ.
const OPENING_PLIES: usize = 6;
const OPENING_NOISE: i32 = 80;

/// How well the engine plays, from 1 to 5. It displays as its number and parses from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

/// All but the top level are bounded by work, so they play alike on fast and slow machines.
struct Recipe {
    name: &'static str,
    millis: u64,
    depth: Option<u8>,
    nodes: Option<u64>,
    noise: i32,
}

#[rustfmt::skip]
const RECIPES: [Recipe; 5] = [
    Recipe { name: "Beginner", millis: 10,   depth: Some(0), nodes: None,         noise: 900 },
    Recipe { name: "Casual",   millis: 20,   depth: Some(1), nodes: Some(2_000),  noise: 450 },
    Recipe { name: "Club",     millis: 50,   depth: Some(3), nodes: Some(4_000),  noise: 260 },
    Recipe { name: "Expert",   millis: 200,  depth: None,    nodes: Some(10_000), noise: 110 },
    Recipe { name: "Master",   millis: 1000, depth: None,    nodes: None,         noise: 0 },
];

impl Level {
    /// Every level, weakest first.
    pub const ALL: [Self; 5] = [Self(1), Self(2), Self(3), Self(4), Self(5)];

    /// The level with this number, if there is one.
    pub fn new(number: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|level| level.0 == number)
    }

    /// From 1 to 5.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// One word for people, such as `Beginner`.
    pub const fn name(self) -> &'static str {
        self.recipe().name
    }

    /// The most that the level wants for a move.
    pub const fn thinking_time(self) -> Duration {
        Duration::from_millis(self.recipe().millis)
    }

    /// `limits`, cut down to the depth and the nodes that the level allows itself.
    pub(crate) fn restrict(self, limits: Limits) -> Limits {
        let Recipe { depth, nodes, .. } = *self.recipe();
        Limits {
            depth: depth.into_iter().chain(limits.depth).min(),
            nodes: nodes.into_iter().chain(limits.nodes).min(),
            ..limits
        }
    }

    /// Only the top level has a game's network, so that the others stay as easy to beat.
    pub(crate) fn judge(self) -> Judge<'static> {
        match Self::ALL.last() == Some(&self) {
            true => Judge::Best,
            false => Judge::Simple,
        }
    }

    pub(crate) fn style(self, game: &Game, seed: u64) -> Style {
        let least_noise = if game.moves().len() < OPENING_PLIES {
            OPENING_NOISE
        } else {
            0
        };
        Style {
            noise: self.recipe().noise.max(least_noise),
            seed,
        }
    }

    const fn recipe(self) -> &'static Recipe {
        &RECIPES[self.0 as usize - 1]
    }
}

/// The text is not a level.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ParseLevelError;

impl fmt::Display for ParseLevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a level is a number from 1 to 5")
    }
}

impl Error for ParseLevelError {}

impl FromStr for Level {
    type Err = ParseLevelError;

    fn from_str(text: &str) -> Result<Self, ParseLevelError> {
        text.trim()
            .parse()
            .ok()
            .and_then(Self::new)
            .ok_or(ParseLevelError)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
