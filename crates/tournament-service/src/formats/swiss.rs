//! Swiss pairing, as a maximum-weight matching over the pairs that have not met.

mod graph;

use std::cmp::Reverse;

use super::{Pairing, Record, Seed, Standing};
use graph::Graph;

/// What a pair costs. Each outweighs any ordinary amount of those below it.
const THIRD_EXTRA_OF_A_COLOR: i64 = 1 << 34;
const SCORE_GAP_SQUARED: i64 = 1 << 22;
const SAME_COLOR_DUE: i64 = 1 << 12;

pub fn next(record: &Record) -> Vec<Pairing> {
    let rounds = record.format.round_count(record.has_left.len());
    let field = Field::of(record);
    let round = record.round() + 1;
    if round > rounds || field.players.len() < 2 {
        return Vec::new();
    }
    // None is left only after withdrawals, and then the tournament ends early.
    let mut pairs = field
        .graph(record)
        .best_that_lasts(rounds - round, |a, b| field.cost(a, b))
        .unwrap_or_default();
    let place = |index: usize| {
        field
            .players
            .get(index)
            .map_or(usize::MAX, |player| player.place)
    };
    pairs.sort_by_key(|&(a, b)| (b == field.players.len(), place(a).min(place(b))));
    let pairings = pairs.into_iter().enumerate().map(|(board, (a, b))| {
        match (&field.players[a], field.players.get(b)) {
            (player, None) => Pairing::bye(round, board, player.seed),
            (first, Some(second)) => {
                let (black, white) = colors(first, second, round + board);
                Pairing::game(round, board, black, white)
            }
        }
    });
    pairings.collect()
}

#[derive(Clone, Default)]
struct Player {
    seed: Seed,
    half_points: i64,
    /// By points and then by seed, from 0.
    place: usize,
    /// How many have the same points.
    peers: usize,
    /// Games as Black, less those as White.
    balance: i64,
    /// 1 if the last game was as Black, and -1 as White.
    last_color: i64,
}

/// Those who are still playing, by seed. With an odd number, the index after the last is the bye.
struct Field {
    players: Vec<Player>,
}

impl Field {
    fn of(record: &Record) -> Self {
        let scored = |own: Standing| Player {
            seed: own.seed,
            half_points: own.half_points.into(),
            ..Player::default()
        };
        let mut players: Vec<_> = record
            .tally(record.pairings.iter())
            .into_iter()
            .map(scored)
            .collect();
        for pairing in record
            .pairings
            .iter()
            .filter(|pairing| pairing.white.is_some())
        {
            for (seed, color) in pairing.players().zip([1, -1]) {
                players[seed].balance += color;
                players[seed].last_color = color;
            }
        }
        players.retain(|player| !record.has_left[player.seed]);
        players.sort_by_key(|player| Reverse(player.half_points));
        let mut places = 0..;
        for group in players.chunk_by_mut(|a, b| a.half_points == b.half_points) {
            let peers = group.len();
            group
                .iter_mut()
                .zip(&mut places)
                .for_each(|(player, place)| (player.place, player.peers) = (place, peers));
        }
        players.sort_by_key(|player| player.seed);
        Self { players }
    }

    /// A bye is a meeting with the extra vertex, so nobody has two.
    fn graph(&self, record: &Record) -> Graph {
        let mut graph = Graph::complete(self.players.len().next_multiple_of(2));
        let index = |seed| {
            self.players
                .binary_search_by_key(&seed, |player| player.seed)
                .ok()
        };
        let bye = Some(self.players.len()).filter(|count| count % 2 == 1);
        for pairing in &record.pairings {
            if let Some(pair) = index(pairing.black).zip(pairing.white.map_or(bye, index)) {
                graph.remove(pair);
            }
        }
        graph
    }

    /// `a` is less than `b`.
    fn cost(&self, a: usize, b: usize) -> i64 {
        let (a, Some(b)) = (&self.players[a], self.players.get(b)) else {
            // The bye goes to the lowest who has had none.
            let own = &self.players[a];
            return SCORE_GAP_SQUARED * (own.half_points + 2).pow(2)
                + SAME_COLOR_DUE * (self.players.len() - own.place) as i64;
        };
        let shared_excess = if a.balance * b.balance > 0 {
            a.balance.abs().min(b.balance.abs())
        } else {
            0
        };
        // Within a score, the top half meets the bottom half.
        let ideal_distance = if a.half_points == b.half_points {
            a.peers / 2
        } else {
            1
        };
        THIRD_EXTRA_OF_A_COLOR * (shared_excess - 1).max(0)
            + SCORE_GAP_SQUARED * (a.half_points - b.half_points).pow(2)
            + SAME_COLOR_DUE * shared_excess
            + a.place.abs_diff(b.place).abs_diff(ideal_distance) as i64
    }
}

/// Black goes to whoever has had it less, or less lately. Between equals it goes by `turn`.
fn colors(first: &Player, second: &Player, turn: usize) -> (Seed, Seed) {
    let has_black = (first.balance, first.last_color, turn.is_multiple_of(2))
        < (second.balance, second.last_color, true);
    if has_black {
        (first.seed, second.seed)
    } else {
        (second.seed, first.seed)
    }
}
