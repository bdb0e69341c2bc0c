//! Seeded tournaments, played to their end with random results, no-shows and withdrawals.

use std::{collections::HashSet, time::Instant};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use super::*;

#[derive(Clone, Copy)]
struct Odds {
    draw: f64,
    /// For each player in each round, and as much again for a no-show.
    withdrawal: f64,
}

const CALM: Odds = Odds {
    draw: 0.15,
    withdrawal: 0.0,
};
const ROUGH: Odds = Odds {
    draw: 0.3,
    withdrawal: 0.06,
};
const ALL_DRAWN: Odds = Odds {
    draw: 1.0,
    withdrawal: 0.0,
};

fn play_round(record: &mut Record, mut pairings: Vec<Pairing>, odds: Odds, random: &mut StdRng) {
    assert!(
        pairings
            .iter()
            .filter(|pairing| pairing.result.is_none())
            .flat_map(Pairing::players)
            .all(|seed| !record.has_left[seed]),
        "nobody who has left is paired"
    );
    let is_absent: Vec<_> = record
        .has_left
        .iter()
        .map(|_| random.random_bool(odds.withdrawal))
        .collect();
    for pairing in &mut pairings {
        let (Some(white), None) = (pairing.white, pairing.result) else {
            continue;
        };
        let winner = (!random.random_bool(odds.draw)).then(|| *Color::ALL.choose(random).unwrap());
        pairing.result = Some(match (is_absent[pairing.black], is_absent[white]) {
            (true, _) => GameResult {
                winner: Some(Color::White),
                timed_out: true,
                plies: 0,
            },
            (_, true) => GameResult {
                winner: Some(Color::Black),
                timed_out: true,
                plies: 1,
            },
            _ => GameResult {
                winner,
                timed_out: false,
                plies: 30,
            },
        });
    }
    record.pairings.extend(pairings);
    assert!(record.drop_no_shows().iter().all(|&seed| is_absent[seed]));
    record
        .has_left
        .iter_mut()
        .for_each(|has_left| *has_left |= random.random_bool(odds.withdrawal));
}

fn play(format: Format, players: usize, odds: Odds, seed: u64) -> Record {
    let mut record = Record {
        format,
        has_left: vec![false; players],
        pairings: Vec::new(),
    };
    let mut random = StdRng::seed_from_u64(seed);
    for step in 0.. {
        assert!(step < 200, "it never ends");
        let pairings = record.next_pairings();
        if pairings.is_empty() {
            break;
        }
        assert!(
            pairings.iter().all(
                |pairing| pairing.round == pairings[0].round && pairing.round >= record.round()
            )
        );
        play_round(&mut record, pairings, odds, &mut random);
    }
    let standings = record.standings();
    let winners = record.winners();
    assert_eq!(
        standings
            .iter()
            .map(|own| own.seed)
            .collect::<HashSet<_>>()
            .len(),
        players
    );
    assert!(standings.is_sorted_by_key(|own| own.rank) && standings[0].rank == 1);
    assert!(
        standings
            .iter()
            .filter(|own| winners.contains(&own.seed))
            .all(|own| own.rank == 1)
    );
    assert!(!winners.is_empty() || record.has_left.contains(&true));
    record
}

/// 2 to 65 players, under each of the odds.
fn simulations(format: impl Fn(usize) -> Format) -> impl Iterator<Item = (Record, bool)> {
    let cases = (2..=65).flat_map(|players| [CALM, ROUGH, ALL_DRAWN].map(|odds| (players, odds)));
    cases.zip(0..).map(move |((players, odds), seed)| {
        (
            play(format(players), players, odds, seed),
            odds.withdrawal == 0.0,
        )
    })
}

#[test]
fn sections_are_double_round_robins_whose_winners_go_on() {
    for (record, is_whole) in simulations(|_| Format::Sections { is_live: false }) {
        for round in 1..=record.round() {
            let tables = sections::tables(&record, round);
            let games: HashSet<_> = record
                .in_round(round)
                .map(|pairing| (pairing.black, pairing.white))
                .collect();
            assert_eq!(
                games.len(),
                tables
                    .iter()
                    .map(|table| table.len() * (table.len() - 1))
                    .sum::<usize>()
            );
            assert_eq!(games.len(), record.in_round(round).count());
            assert!(tables.iter().all(|table| (2..=8).contains(&table.len())
                && table.len().abs_diff(tables[0].len()) <= 1));
            assert!(tables.len() > 1 || round == record.round());
            if is_whole && round < record.round() {
                let next: HashSet<_> = record
                    .in_round(round + 1)
                    .map(|pairing| pairing.black)
                    .collect();
                for table in &tables {
                    let winners = table.iter().filter(|own| own.rank == 1).count();
                    let through = table.iter().filter(|own| next.contains(&own.seed));
                    assert!(through.clone().all(|own| own.rank == 1));
                    assert_eq!(
                        through.count(),
                        if round == 1 {
                            winners
                        } else {
                            winners.min(table.len() / 2)
                        }
                    );
                }
            }
        }
        assert!(!is_whole || sections::count(&record, record.round()) == 1);
    }
}

#[test]
fn live_sections_give_nobody_two_games_at_once_and_still_play_them_all() {
    let format = Format::Sections { is_live: true };
    for (whole, _) in simulations(|_| format) {
        for round in 1..=whole.round() {
            let games: Vec<_> = whole
                .in_round(round)
                .filter_map(|pairing| Some((pairing.black, pairing.white?)))
                .collect();
            assert_eq!(games.iter().collect::<HashSet<_>>().len(), games.len());
            for table in sections::tables(&whole, round) {
                for own in table.iter().filter(|own| !whole.has_left[own.seed]) {
                    let as_black = games.iter().filter(|(black, _)| *black == own.seed).count();
                    let as_white = games.iter().filter(|(_, white)| *white == own.seed).count();
                    assert_eq!([as_black, as_white], [table.len() - 1; 2]);
                }
            }
        }
    }
    for players in 2..=20 {
        let mut record = Record {
            format,
            has_left: vec![false; players],
            pairings: Vec::new(),
        };
        let mut steps = 0;
        while let next @ [_, ..] = &*record.next_pairings() {
            let seated: Vec<_> = next.iter().flat_map(Pairing::players).collect();
            assert_eq!(seated.iter().collect::<HashSet<_>>().len(), seated.len());
            steps += usize::from(next[0].round == 1);
            play_round(
                &mut record,
                next.to_vec(),
                CALM,
                &mut StdRng::seed_from_u64(1),
            );
        }
        assert!(
            players > 8 || steps == 2 * (players.next_multiple_of(2) - 1),
            "{players} take {steps}"
        );
    }
}

#[test]
fn a_knockout_game_says_whom_a_draw_sends_through() {
    // Plays the games with these winners, and gives what a draw in the next ones would do.
    let favored = |is_live, winners: &[Option<Color>]| {
        let format = Format::Knockout { is_live };
        let mut record = Record {
            format,
            has_left: vec![false; 2],
            pairings: Vec::new(),
        };
        let mut winners = winners.iter();
        while winners.len() > 0 {
            for (pairing, &winner) in record.next_pairings().into_iter().zip(&mut winners) {
                let result = Some(GameResult {
                    winner,
                    timed_out: false,
                    plies: 30,
                });
                record.pairings.push(Pairing { result, ..pairing });
            }
        }
        record.draw_favors(&record.next_pairings())
    };
    let black = Some(Color::Black);
    let white = Some(Color::White);
    assert_eq!(favored(false, &[]), [None, None]);
    assert_eq!(favored(false, &[black, black]), [white]);
    assert_eq!(favored(true, &[]), [None]);
    assert_eq!(favored(true, &[None]), [None]);
    assert_eq!(
        favored(true, &[black]),
        [white],
        "who won the first has White in the second"
    );
    assert_eq!(favored(true, &[white]), [black]);
    assert_eq!(favored(true, &[None, None]), [white]);
}

#[test]
fn tied_players_do_not_go_on_tying_for_ever() {
    let record = play(Format::Sections { is_live: false }, 64, ALL_DRAWN, 0);
    assert_eq!((record.round(), record.winners().len()), (5, 8));
    assert_eq!(
        play(Format::Knockout { is_live: false }, 2, ALL_DRAWN, 0).winners(),
        [1],
        "White wins a drawn decider"
    );
}

/// Returns the largest difference between anyone's games as Black and as White.
fn check_swiss(record: &Record) -> i32 {
    let mut met = HashSet::new();
    let mut seated = HashSet::new();
    let mut balances = vec![0i32; record.has_left.len()];
    for pairing in &record.pairings {
        let pair = pairing.white.map_or((pairing.black, usize::MAX), |white| {
            (pairing.black.min(white), pairing.black.max(white))
        });
        assert!(met.insert(pair), "a second meeting or bye: {pair:?}");
        assert!(
            pairing
                .players()
                .all(|seed| seated.insert((pairing.round, seed)))
        );
        if let Some(white) = pairing.white {
            balances[pairing.black] += 1;
            balances[white] -= 1;
        }
    }
    assert!(
        record
            .remaining()
            .iter()
            .all(|&seed| (1..=record.round()).all(|round| seated.contains(&(round, seed))))
    );
    balances.into_iter().map(i32::abs).max().unwrap()
}

#[test]
fn swiss_repeats_no_pair_and_no_bye_and_balances_colors() {
    for (record, is_whole) in simulations(|_| Format::Swiss { rounds: None }) {
        let players = record.has_left.len();
        assert!(
            check_swiss(&record)
                <= if record.remaining().len() > 2 * record.round() {
                    2
                } else {
                    3
                },
            "{record:?}"
        );
        let expected =
            (players.next_power_of_two().ilog2() as usize + 1).min(players - 1 + players % 2);
        assert!(!is_whole || record.round() == expected);
    }
}

#[test]
fn a_swiss_never_runs_out_of_pairings() {
    for (players, tries) in [
        (5, 50),
        (6, 100),
        (7, 100),
        (8, 300),
        (10, 30),
        (13, 5),
        (20, 1),
    ] {
        for seed in 0..tries {
            let record = play(Format::Swiss { rounds: Some(20) }, players, CALM, seed);
            check_swiss(&record);
            assert_eq!(
                record.round(),
                players - 1 + players % 2,
                "{players} players, seed {seed}"
            );
        }
    }
}

#[test]
fn swiss_opens_top_half_against_bottom_and_breaks_ties_by_buchholz_then_sonneborn_berger() {
    let mut record = Record {
        format: Format::Swiss { rounds: None },
        has_left: vec![false; 7],
        pairings: Vec::new(),
    };
    let pairs: Vec<_> = record
        .next_pairings()
        .iter()
        .map(|pairing| (pairing.black, pairing.white))
        .collect();
    assert_eq!(pairs, [(0, Some(3)), (4, Some(1)), (2, Some(5)), (6, None)]);

    let won = |black, white, winner| Pairing {
        result: Some(GameResult {
            winner,
            timed_out: false,
            plies: 9,
        }),
        ..Pairing::game(1, 0, black, white)
    };
    record.pairings = vec![
        won(1, 0, Some(Color::Black)),
        won(0, 2, Some(Color::Black)),
        won(3, 4, Some(Color::Black)),
        won(5, 6, None),
    ];
    let table: Vec<_> = record
        .standings()
        .iter()
        .map(|own| (own.rank, own.seed))
        .collect();
    assert_eq!(
        table,
        [(1, 1), (2, 0), (3, 3), (4, 5), (4, 6), (6, 2), (6, 4)]
    );
}

#[test]
fn a_knockout_is_seeded_and_each_match_swaps_colors() {
    for (record, is_whole) in simulations(|players| Format::Knockout {
        is_live: players % 2 == 0,
    }) {
        let bracket = knockout::bracket(&record);
        let players = record.has_left.len();
        assert!(bracket[0].iter().all(|one| {
            one.players[1].is_none_or(|seed| {
                seed + one.players[0].unwrap() == players.next_power_of_two() - 1
            })
        }));
        for (round, matches) in (1..).zip(&bracket) {
            for (group, one) in matches.iter().enumerate() {
                let pairings: Vec<_> = record
                    .in_round(round)
                    .filter(|pairing| pairing.group == group)
                    .collect();
                assert!(
                    pairings.len() <= 3
                        && pairings
                            .iter()
                            .flat_map(|pairing| pairing.players())
                            .all(|seed| one.players.contains(&Some(seed)))
                );
                if is_whole && one.players[1].is_some() {
                    assert_eq!(
                        (Some(pairings[0].black), pairings[0].white),
                        (pairings[1].white, Some(pairings[1].black))
                    );
                    let first_two: i32 = pairings[..2]
                        .iter()
                        .flat_map(|pairing| pairing.scores())
                        .filter(|score| Some(score.0) == one.winner)
                        .map(|score| score.2)
                        .sum();
                    assert!(if pairings.len() == 3 {
                        first_two == 2
                    } else {
                        first_two > 2
                    });
                }
            }
        }
        assert!(!is_whole || record.winners().len() == 1);
    }
}

#[test]
#[ignore = "a benchmark: use tests/run --benchmarks"]
fn benchmark_pairing_a_swiss_of_1000() {
    let format = Format::Swiss { rounds: Some(20) };
    let mut random = StdRng::seed_from_u64(1);
    let mut record = Record {
        format,
        has_left: vec![false; 1000],
        pairings: Vec::new(),
    };
    let mut times = Vec::new();
    for _ in 0..20 {
        let started = Instant::now();
        let pairings = record.next_pairings();
        times.push(started.elapsed());
        play_round(
            &mut record,
            pairings,
            Odds {
                withdrawal: 0.002,
                ..CALM
            },
            &mut random,
        );
    }
    assert!(check_swiss(&record) <= 2);
    println!("the rounds took {times:.2?}");
}

#[test]
fn in_a_round_robin_each_pair_meets_once_or_with_both_colours() {
    for is_double in [false, true] {
        for (record, is_whole) in simulations(|_| Format::RoundRobin { is_double }) {
            let players = record.has_left.len();
            let mut met = HashSet::new();
            let mut colour_leads = vec![0_i32; players];
            for pairing in &record.pairings {
                let Some(white) = pairing.white else { continue };
                let mut pair = [pairing.black, white];
                if !is_double {
                    pair.sort_unstable();
                }
                assert!(met.insert(pair));
                colour_leads[pairing.black] += 1;
                colour_leads[white] -= 1;
            }
            for round in record
                .pairings
                .chunk_by(|one, other| one.round == other.round)
            {
                let mut seated = HashSet::new();
                assert!(
                    round
                        .iter()
                        .flat_map(Pairing::players)
                        .all(|seed| seated.insert(seed))
                );
            }
            // Whoever stays has a result against everyone, by play or by walkover.
            let cycles = 1 + usize::from(is_double);
            for seed in record.remaining() {
                assert_eq!(
                    met.iter().filter(|pair| pair.contains(&seed)).count(),
                    cycles * (players - 1)
                );
            }
            if is_whole {
                assert_eq!(record.round(), record.format.round_count(players));
                assert!(
                    colour_leads
                        .iter()
                        .all(|lead| lead.abs() <= i32::from(!is_double)),
                    "{colour_leads:?}"
                );
                let points: i32 = record.standings().iter().map(|own| own.half_points).sum();
                assert_eq!(points as usize, 2 * met.len(), "a bye scores nothing");
            }
        }
    }
}
