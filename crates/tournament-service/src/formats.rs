//! Who plays whom, and who wins. Nothing here knows of a database: a player is their seed, from 0.

pub mod knockout;
mod round_robin;
mod scores;
pub mod sections;
mod standings;
mod swiss;
#[cfg(test)]
mod tests;

use turnstone_rules_core::Color;

pub use scores::Standing;

pub type Seed = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Nobody can play two live games at once, so those come one after the other.
    Sections { is_live: bool },
    /// Without a number of rounds, it suits the number of players.
    Swiss { rounds: Option<usize> },
    /// Likewise.
    Knockout { is_live: bool },
    /// A double one has every game again, with the colours swapped.
    RoundRobin { is_double: bool },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pairing {
    /// From 1.
    pub round: usize,
    /// The section, match or board, from 0.
    pub group: usize,
    pub black: Seed,
    /// `None` for a bye or a walkover.
    pub white: Option<Seed>,
    /// `None` while the game runs, and for a bye. A new pairing has one if it is won without a game.
    pub result: Option<GameResult>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GameResult {
    pub winner: Option<Color>,
    pub timed_out: bool,
    pub plies: i32,
}

/// A tournament so far.
#[derive(Debug, Clone)]
pub struct Record {
    pub format: Format,
    /// For each seed, whether they have withdrawn or been dropped.
    pub has_left: Vec<bool>,
    pub pairings: Vec<Pairing>,
}

impl Format {
    /// 0 where it depends on the results.
    pub fn round_count(self, players: usize) -> usize {
        let halvings = players.next_power_of_two().ilog2() as usize;
        match self {
            Self::Sections { .. } => 0,
            Self::Swiss { rounds } => rounds
                .unwrap_or(halvings + 1)
                .min(players.next_multiple_of(2).saturating_sub(1)),
            Self::Knockout { .. } => halvings,
            Self::RoundRobin { is_double } => round_robin::round_count(players, is_double),
        }
    }
}

impl Pairing {
    fn game(round: usize, group: usize, black: Seed, white: Seed) -> Self {
        Self {
            round,
            group,
            black,
            white: Some(white),
            result: None,
        }
    }

    fn bye(round: usize, group: usize, player: Seed) -> Self {
        Self {
            round,
            group,
            black: player,
            white: None,
            result: None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.white.is_some() && self.result.is_none()
    }

    pub fn players(&self) -> impl Iterator<Item = Seed> + use<> {
        std::iter::once(self.black).chain(self.white)
    }

    /// Each player of a finished game, their opponent, and the half points that they scored.
    pub fn scores(&self) -> impl Iterator<Item = (Seed, Seed, i32)> + use<> {
        let scores = self.white.zip(self.result).map(|(white, result)| {
            let for_black = result
                .winner
                .map_or(1, |winner| if winner == Color::Black { 2 } else { 0 });
            [
                (self.black, white, for_black),
                (white, self.black, 2 - for_black),
            ]
        });
        scores.into_iter().flatten()
    }
}

impl Record {
    /// The latest, or 0 before the first.
    pub fn round(&self) -> usize {
        self.pairings.last().map_or(0, |pairing| pairing.round)
    }

    pub fn in_round(&self, round: usize) -> impl Iterator<Item = &Pairing> + Clone {
        self.pairings
            .iter()
            .filter(move |pairing| pairing.round == round)
    }

    fn remaining(&self) -> Vec<Seed> {
        (0..self.has_left.len())
            .filter(|&seed| !self.has_left[seed])
            .collect()
    }

    /// Drops those who let a first move lapse in the latest round and made no move in it at all.
    /// Returns them.
    pub fn drop_no_shows(&mut self) -> Vec<Seed> {
        let mut has_moved = vec![false; self.has_left.len()];
        let mut has_lapsed = vec![false; self.has_left.len()];
        for pairing in self.in_round(self.round()) {
            let Some(result) = pairing.result else {
                continue;
            };
            for (color, player) in Color::ALL.into_iter().zip(pairing.players()) {
                has_moved[player] |= result.plies > color.index() as i32;
                has_lapsed[player] |= result.timed_out && result.winner == Some(!color);
            }
        }
        let mut no_shows = self.remaining();
        no_shows.retain(|&seed| has_lapsed[seed] && !has_moved[seed]);
        no_shows.iter().for_each(|&seed| self.has_left[seed] = true);
        no_shows
    }

    /// What comes next, once no game runs. Nothing, when the tournament is over.
    pub fn next_pairings(&self) -> Vec<Pairing> {
        debug_assert!(!self.pairings.iter().any(Pairing::is_running));
        match self.format {
            Format::Sections { is_live } => sections::next(self, is_live),
            Format::Swiss { .. } => swiss::next(self),
            Format::Knockout { is_live } => knockout::next(self, is_live),
            Format::RoundRobin { is_double } => round_robin::next(self, is_double),
        }
    }

    /// For each of the `next` pairings, the side that a draw in it would send through.
    pub fn draw_favors(&self, next: &[Pairing]) -> Vec<Option<Color>> {
        match self.format {
            Format::Knockout { .. } => knockout::draw_favors(self, next),
            _ => vec![None; next.len()],
        }
    }

    /// Of a tournament that is over. There is none if everyone who could have won has left.
    pub fn winners(&self) -> Vec<Seed> {
        match self.format {
            Format::Sections { .. } => sections::qualifiers(self),
            Format::Knockout { .. } => knockout::champion(self).into_iter().collect(),
            Format::Swiss { .. } | Format::RoundRobin { .. } => {
                let best = self
                    .standings()
                    .into_iter()
                    .filter(|standing| standing.rank == 1);
                best.map(|standing| standing.seed)
                    .filter(|&seed| !self.has_left[seed])
                    .collect()
            }
        }
    }
}
