//! Matches of two games with the colours swapped. At 1–1 there is a third, in which the better seed
//! has Black and must win.

use turnstone_rules_core::Color;

use super::{GameResult, Pairing, Record, Seed};

#[derive(Debug, Clone, Default)]
pub struct Match {
    pub players: [Option<Seed>; 2],
    pub half_points: [i32; 2],
    pub winner: Option<Seed>,
    games: usize,
}

/// The seeds in the order of the first round, so that the best meet last.
fn slots(players: usize) -> Vec<Option<Seed>> {
    let mut order = vec![0];
    while order.len() < players {
        let last = 2 * order.len() - 1;
        order = order
            .into_iter()
            .flat_map(|seed| [seed, last - seed])
            .collect();
    }
    order
        .into_iter()
        .map(|seed| (seed < players).then_some(seed))
        .collect()
}

/// Every round's matches, including those to come.
pub fn bracket(record: &Record) -> Vec<Vec<Match>> {
    let mut field = slots(record.has_left.len());
    let mut rounds = Vec::new();
    while field.len() > 1 {
        let mut matches: Vec<_> = field
            .chunks(2)
            .map(|pair| Match {
                players: [pair[0], pair[1]],
                ..Match::default()
            })
            .collect();
        let mut pairings = vec![Vec::new(); matches.len()];
        record
            .in_round(rounds.len() + 1)
            .for_each(|pairing| pairings[pairing.group].push(*pairing));
        matches
            .iter_mut()
            .zip(pairings)
            .for_each(|(one, pairings)| one.decide(&pairings));
        field = matches.iter().map(|one| one.winner).collect();
        rounds.push(matches);
    }
    rounds
}

impl Match {
    fn decide(&mut self, pairings: &[Pairing]) {
        for (player, _, score) in pairings.iter().flat_map(Pairing::scores) {
            self.half_points[usize::from(self.players[1] == Some(player))] += score;
        }
        self.games = pairings
            .iter()
            .filter(|pairing| pairing.white.is_some())
            .count();
        let [first, second] = self.half_points;
        self.winner = match pairings {
            // A walkover is on record, so that the bracket stays as it is when someone leaves later.
            [.., last] if last.white.is_none() => Some(last.black),
            _ if self.games < 2 || pairings.iter().any(Pairing::is_running) => None,
            _ if first != second => self.players[usize::from(second > first)],
            [_, _, decider] => decider.white,
            _ => None,
        };
    }

    fn next(&self, record: &Record, round: usize, group: usize, is_live: bool) -> Vec<Pairing> {
        let mut present: Vec<_> = self
            .players
            .into_iter()
            .flatten()
            .filter(|&seed| !record.has_left[seed])
            .collect();
        present.sort_unstable();
        match (self.winner, &*present) {
            (None, &[only]) => vec![Pairing::bye(round, group, only)],
            (None, &[better, worse]) => {
                let games = [(better, worse), (worse, better), (better, worse)]
                    .map(|(black, white)| Pairing::game(round, group, black, white));
                games
                    .into_iter()
                    .skip(self.games)
                    .take(if self.games == 0 && !is_live { 2 } else { 1 })
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

pub fn next(record: &Record, is_live: bool) -> Vec<Pairing> {
    let rounds = (1..)
        .zip(bracket(record))
        .skip(record.round().saturating_sub(1));
    let mut candidates = rounds.map(|(round, matches)| -> Vec<_> {
        matches
            .iter()
            .enumerate()
            .flat_map(|(group, one)| one.next(record, round, group, is_live))
            .collect()
    });
    candidates
        .find(|pairings| !pairings.is_empty())
        .unwrap_or_default()
}

/// Two games that start together favour nobody, since two draws lead to a third.
pub fn draw_favors(record: &Record, next: &[Pairing]) -> Vec<Option<Color>> {
    let draw = GameResult {
        winner: None,
        timed_out: false,
        plies: 0,
    };
    let mut drawn = record.clone();
    drawn.pairings.extend(next.iter().map(|&pairing| Pairing {
        result: pairing.white.map(|_| draw),
        ..pairing
    }));
    let rounds = bracket(&drawn);
    let favored = |pairing: &Pairing| {
        let winner = rounds.get(pairing.round - 1)?.get(pairing.group)?.winner?;
        pairing.white.map(|white| {
            if white == winner {
                Color::White
            } else {
                Color::Black
            }
        })
    };
    next.iter().map(favored).collect()
}

pub fn champion(record: &Record) -> Option<Seed> {
    bracket(record).pop()?.pop()?.winner
}
