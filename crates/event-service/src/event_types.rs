//! The types of events, and a reader's choice among them.

use turnstone_domain::{Error, Result};

pub const GAME_STARTED: &str = "game.started";
pub const GAME_MOVED: &str = "game.moved";
pub const GAME_TAKEBACK: &str = "game.takeback";
pub const GAME_ENDED: &str = "game.ended";
pub const GAME_ANNULLED: &str = "game.annulled";
pub const RATING_CHANGED: &str = "rating.changed";
pub const PLAYER_CREATED: &str = "player.created";
pub const PLAYER_CLOSED: &str = "player.closed";
pub const TOURNAMENT_FINISHED: &str = "tournament.finished";

const OF_MOVES: [&str; 2] = [GAME_MOVED, GAME_TAKEBACK];
const ALL: [&str; 9] = [
    GAME_STARTED,
    GAME_TAKEBACK,
    GAME_MOVED,
    GAME_ENDED,
    GAME_ANNULLED,
    RATING_CHANGED,
    PLAYER_CREATED,
    PLAYER_CLOSED,
    TOURNAMENT_FINISHED,
];

/// The types that a reader has named. None means all but moves, including those of later releases.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Types(Vec<&'static str>);

impl Types {
    pub fn from_request(names: &[String]) -> Result<Self> {
        if !names.iter().all(|name| ALL.contains(&&**name)) {
            return Err(Error::invalid_field(format!(
                "The types of events are {}.",
                ALL.join(", ")
            )));
        }
        Ok(Self::known(names.iter().map(String::as_str)))
    }

    pub fn known<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Self {
        Self(
            ALL.into_iter()
                .filter(|known| names.clone().any(|name| name == *known))
                .collect(),
        )
    }

    pub fn named(&self) -> &[&'static str] {
        &self.0
    }

    pub fn has_moves(&self) -> bool {
        self.0.iter().any(|name| OF_MOVES.contains(name))
    }

    pub fn chosen(&self) -> Vec<&'static str> {
        match self.0.is_empty() {
            true => ALL
                .into_iter()
                .filter(|name| !OF_MOVES.contains(name))
                .collect(),
            false => self.0.clone(),
        }
    }
}
