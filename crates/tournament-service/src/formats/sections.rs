//! Double round robins, whose winners go on until one section is left.

use std::collections::HashSet;

use super::{
    Pairing, Record, Seed, Standing,
    round_robin::{game_or_walkover, legs},
    scores::ranked,
};

const LARGEST_SECTION: usize = 8;

pub fn next(record: &Record, is_live: bool) -> Vec<Pairing> {
    let round = record.round();
    let rest = next_leg(record, round);
    if !rest.is_empty() {
        return rest;
    }
    let field = if round == 0 {
        record.remaining()
    } else {
        qualifiers(record)
    };
    if count(record, round) == 1 {
        return Vec::new();
    }
    // Dealt out by seed, there and back again, so that the sections are about equally strong.
    let mut sections = vec![Vec::new(); field.len().div_ceil(LARGEST_SECTION)];
    for (pass, players) in field.chunks(sections.len().max(1)).enumerate() {
        for (index, &player) in players.iter().enumerate() {
            let section = if pass % 2 == 0 {
                index
            } else {
                sections.len() - 1 - index
            };
            sections[section].push(player);
        }
    }
    let mut pairings = Vec::new();
    for (group, players) in sections
        .iter()
        .enumerate()
        .filter(|(_, players)| players.len() > 1)
    {
        if is_live {
            let games = legs(players).next().unwrap_or_default();
            pairings.extend(
                games
                    .iter()
                    .map(|&[black, white]| Pairing::game(round + 1, group, black, white)),
            );
            // The bye of a first leg puts its player on record as one of the section.
            let resting = players
                .iter()
                .filter(|player| !games.as_flattened().contains(player));
            pairings.extend(resting.map(|&player| Pairing::bye(round + 1, group, player)));
            continue;
        }
        for &black in players {
            let others = players.iter().filter(|&&white| white != black);
            pairings.extend(others.map(|&white| Pairing::game(round + 1, group, black, white)));
        }
    }
    pairings
}

/// For each section of `round`, the first leg that has games left. Whoever has left loses theirs
/// without playing, so that all their opponents score alike.
fn next_leg(record: &Record, round: usize) -> Vec<Pairing> {
    let paired: HashSet<_> = record
        .in_round(round)
        .filter_map(|pairing| Some([pairing.black, pairing.white?]))
        .collect();
    let mut pairings = Vec::new();
    for (group, table) in tables(record, round).into_iter().enumerate() {
        let mut players: Vec<_> = table.iter().map(|own| own.seed).collect();
        players.sort_unstable();
        let is_open = |game: &[Seed; 2]| {
            !paired.contains(game) && game.iter().any(|&seed| !record.has_left[seed])
        };
        let leg = legs(&players).find(|leg| leg.iter().any(is_open));
        let games = leg.into_iter().flatten().filter(is_open);
        pairings.extend(games.map(|game| game_or_walkover(record, round, group, game)));
    }
    pairings
}

pub fn count(record: &Record, round: usize) -> usize {
    record
        .in_round(round)
        .map(|pairing| pairing.group + 1)
        .max()
        .unwrap_or(0)
}

/// The tables of a round's sections, each with its best first.
pub fn tables(record: &Record, round: usize) -> Vec<Vec<Standing>> {
    let mut tables = vec![Vec::new(); count(record, round)];
    for own in record
        .tally(record.in_round(round))
        .into_iter()
        .filter(|own| own.round == round && round > 0)
    {
        tables[own.group].push(Standing { buchholz: 0, ..own });
    }
    tables
        .into_iter()
        .map(|table| ranked(table, |own| own.half_points))
        .collect()
}

/// The best of each section in the latest round who are still there, by seed.
pub fn qualifiers(record: &Record) -> Vec<Seed> {
    let tables = tables(record, record.round());
    let mut through = Vec::new();
    // Otherwise players who all draw would meet again for ever. In the final they share the win.
    let must_halve = record.round() > 1 && tables.len() > 1;
    for mut table in tables {
        let most = if must_halve {
            table.len() / 2
        } else {
            table.len()
        };
        table.retain(|own| !record.has_left[own.seed]);
        through.extend(
            table
                .iter()
                .filter(|own| own.rank == table[0].rank)
                .take(most)
                .map(|own| own.seed),
        );
    }
    through.sort_unstable();
    through
}
