//! A game's moves, replayed or only counted. Replaying a long game takes time and memory, which work on
//! many games at once must not spend on each.

use turnstone_domain::{Error, Result};
use turnstone_rules_core::{self as rules, Color, Position, Variant};

use super::Game;

/// What the clocks need to know of the moves.
pub trait Progress {
    fn plies(&self) -> usize;
    fn next_mover(&self) -> Color;
}

impl Progress for rules::Game {
    fn plies(&self) -> usize {
        self.moves().len()
    }

    fn next_mover(&self) -> Color {
        self.position().turn()
    }
}

/// The moves as they are stored.
#[derive(Debug, Clone)]
pub struct Unreplayed {
    start: Position,
    moves: String,
    plies: usize,
}

impl Unreplayed {
    pub fn new(start: Position, moves: String) -> Self {
        let plies =
            moves.bytes().filter(|&byte| byte == b' ').count() + usize::from(!moves.is_empty());
        Self {
            start,
            moves,
            plies,
        }
    }

    pub fn variant(&self) -> Variant {
        self.start.variant()
    }
}

impl Progress for Unreplayed {
    fn plies(&self) -> usize {
        self.plies
    }

    fn next_mover(&self) -> Color {
        if self.plies.is_multiple_of(2) {
            self.start.turn()
        } else {
            !self.start.turn()
        }
    }
}

impl Game<Unreplayed> {
    pub fn replayed(self) -> Result<Game> {
        let damaged = || Error::fault(format_args!("game {} has a damaged move", self.id));
        let mut play = rules::Game::new(self.play.start);
        for text in self.play.moves.split_ascii_whitespace() {
            play.play(text.parse().map_err(|_| damaged())?)
                .map_err(|_| damaged())?;
        }
        Ok(Game {
            play,
            id: self.id,
            terms: self.terms,
            origin_id: self.origin_id,
            reference: self.reference,
            created_at: self.created_at,
            revision: self.revision,
            version: self.version,
            clocks: self.clocks,
            turn_began_at: self.turn_began_at,
            calendar: self.calendar,
            move_times: self.move_times,
            away_until: self.away_until,
            offers: self.offers,
            plan: self.plan,
            end: self.end,
            is_annulled: self.is_annulled,
        })
    }
}
