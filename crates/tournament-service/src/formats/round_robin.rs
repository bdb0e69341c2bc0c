//! Everyone meets everyone, in rounds in which nobody has two games.

use turnstone_rules_core::Color;

use super::{GameResult, Pairing, Record, Seed};

pub fn round_count(players: usize, is_double: bool) -> usize {
    players.next_multiple_of(2).saturating_sub(1) * (1 + usize::from(is_double))
}

pub fn next(record: &Record, is_double: bool) -> Vec<Pairing> {
    let players: Vec<_> = (0..record.has_left.len()).collect();
    let has_one_left = |game: &[Seed; 2]| game.iter().any(|&seed| !record.has_left[seed]);
    let rounds = (1..=round_count(players.len(), is_double)).zip(legs(&players));
    // A round is skipped if all who would play in it have left.
    let Some((round, games)) = rounds
        .skip(record.round())
        .find(|(_, games)| games.iter().any(has_one_left))
    else {
        return Vec::new();
    };
    let played = games.iter().copied().filter(has_one_left).enumerate();
    let mut pairings: Vec<_> = played
        .map(|(board, game)| game_or_walkover(record, round, board, game))
        .collect();
    let resting = record
        .remaining()
        .into_iter()
        .find(|seed| !games.as_flattened().contains(seed));
    pairings.extend(resting.map(|player| Pairing::bye(round, pairings.len(), player)));
    pairings
}

/// Whoever has left loses without playing, so that all their opponents score alike.
pub(super) fn game_or_walkover(
    record: &Record,
    round: usize,
    group: usize,
    [black, white]: [Seed; 2],
) -> Pairing {
    let winner = match [black, white].map(|seed| record.has_left[seed]) {
        [true, _] => Some(Color::White),
        [_, true] => Some(Color::Black),
        _ => None,
    };
    Pairing {
        result: winner.map(|_| GameResult {
            winner,
            timed_out: false,
            plies: 0,
        }),
        ..Pairing::game(round, group, black, white)
    }
}

/// The games as Black and White, in legs in which nobody has two. It is the circle method,
/// twice over with the colours swapped.
pub(super) fn legs(players: &[Seed]) -> impl Iterator<Item = Vec<[Seed; 2]>> {
    let turns = players.len().next_multiple_of(2) - 1;
    (0..2 * turns).map(move |leg| {
        let seats = (0..=turns / 2).map(|board| match board {
            0 => [leg % turns, turns],
            _ => [(leg + board) % turns, (leg + turns - board) % turns],
        });
        let games = seats.enumerate().filter_map(|(board, [first, second])| {
            let first = *players.get(first)?;
            let second = *players.get(second)?;
            // Alternating keeps each player's runs of one colour short.
            let is_swapped =
                (if board == 0 { leg % turns } else { board } % 2 == 1) != (leg >= turns);
            Some(if is_swapped {
                [second, first]
            } else {
                [first, second]
            })
        });
        games.collect()
    })
}
