//! How often the patterns err, on invented players. To see the table:
//! `SIMULATION_RUNS=200 cargo test -p turnstone-player-service simulation -- --nocapture`

use std::ops::RangeInclusive;

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use turnstone_api::v1::EndReason;
use turnstone_domain::{GameId, PlayerId, Speed, Timestamp};
use turnstone_rules_core::{Color, Variant};

use super::patterns::{self, GameResult, Played};

struct Person {
    strength: f64,
    address: usize,
    is_new: bool,
    /// The share of their losses that they give up within a few moves.
    impatience: f64,
    history: Vec<Played>,
    /// How many games they had played when they were first reported.
    reported_after: Option<usize>,
    games: usize,
}

struct Population {
    random: StdRng,
    people: Vec<Person>,
    games: i64,
}

impl Population {
    /// Without an address, they have their own.
    fn join(
        &mut self,
        count: usize,
        address: Option<usize>,
        is_new: bool,
        impatience: f64,
    ) -> Vec<usize> {
        let first = self.people.len();
        for number in first..first + count {
            // Nearly normal, with a deviation of 250.
            let strength = (0..3)
                .map(|_| self.random.random_range(-250.0..250.0))
                .sum();
            self.people.push(Person {
                strength,
                address: address.unwrap_or(1000 + number),
                is_new,
                impatience: impatience * self.random.random_range(0.0..2.0),
                history: Vec::new(),
                reported_after: None,
                games: 0,
            });
        }
        (first..first + count).collect()
    }

    fn end(&mut self, winner: usize, loser: usize, reason: EndReason, speed: Speed, plies: i32) {
        self.games += 1;
        let sides = [winner, loser];
        let game = GameResult {
            id: GameId::from_bits(self.games as u128),
            players: sides.map(|number| PlayerId::from_bits(number as u128)),
            are_new: sides.map(|number| self.people[number].is_new),
            winner: Some(Color::Black),
            reason,
            variant: Variant::DEFAULT,
            speed,
            plies,
            at: Timestamp(self.games),
        };
        let played = game.played(sides.map(|number| &*self.people[number].history));
        for (number, latest) in sides.into_iter().zip(played) {
            patterns::add(&mut self.people[number].history, latest);
            let own = &self.people[number];
            let mut sharing = patterns::opponents_of_note(&own.history);
            let is_worth_a_look = !sharing.is_empty();
            sharing.retain(|other| self.people[other.bits() as usize].address == own.address);
            let is_suspect = is_worth_a_look && !patterns::find(&own.history, &sharing).is_empty();
            let own = &mut self.people[number];
            own.games += 1;
            own.reported_after = own.reported_after.or(is_suspect.then_some(own.games));
        }
    }

    fn resign(&mut self, winner: usize, loser: usize, plies: i32) {
        self.end(winner, loser, EndReason::Resignation, Speed::Live, plies);
    }

    /// Honestly, with Elo's odds.
    fn play(&mut self, one: usize, other: usize) {
        let odds = 10f64.powf((self.people[one].strength - self.people[other].strength) / 400.0);
        let (winner, loser) = if self.random.random_bool(odds / (1.0 + odds)) {
            (one, other)
        } else {
            (other, one)
        };
        let plies = if self.random.random_bool(self.people[loser].impatience) {
            6
        } else {
            50
        };
        self.resign(winner, loser, plies);
    }

    fn mingle(&mut self, people: &[usize], rounds: usize, games_a_round: usize) {
        let mut people = people.to_vec();
        for _ in 0..rounds {
            people.shuffle(&mut self.random);
            for pair in people.chunks_exact(2) {
                (0..games_a_round).for_each(|_| self.play(pair[0], pair[1]));
            }
        }
    }

    /// Twenty people who have played each other a little.
    fn regulars(&mut self) -> Vec<usize> {
        let regulars = self.join(20, None, false, 0.05);
        self.mingle(&regulars, 6, 1);
        regulars
    }

    /// A cheat wins 60 games from puppets in turn, and plays so many honest ones after each.
    fn boost(
        &mut self,
        puppets: usize,
        is_one_address: bool,
        plies: i32,
        honest_games: usize,
    ) -> Vec<usize> {
        let regulars = self.regulars();
        let accounts = self.join(1 + puppets, is_one_address.then_some(0), true, 0.05);
        for game in 0..60 {
            self.resign(accounts[0], accounts[1 + game % puppets], plies);
            (0..honest_games).for_each(|extra| {
                self.play(accounts[0], regulars[(game * 3 + extra) % regulars.len()])
            });
        }
        vec![accounts[0]]
    }
}

/// Plays, and gives those whom the figure is about.
type Story = fn(&mut Population) -> Vec<usize>;

/// With the share that is reported, in percent.
const HONEST: [(&str, RangeInclusive<f64>, Story); 7] = [
    ("Strangers, 100 games each", 0.0..=0.5, |site| {
        let people = site.join(10, None, false, 0.05);
        site.mingle(&people, 100, 1);
        people
    }),
    (
        "Two friends at one address, a game a day for a year",
        0.0..=0.0,
        |site| {
            let friends = site.join(2, Some(0), true, 0.0);
            site.mingle(&friends, 365, 1);
            friends
        },
    ),
    (
        "A class of 30 at one address, 20 rounds",
        0.0..=0.5,
        |site| {
            let class = site.join(30, Some(0), true, 0.1);
            site.mingle(&class, 20, 1);
            class
        },
    ),
    (
        "That class, keeping partners for 5 games",
        0.0..=1.0,
        |site| {
            let class = site.join(30, Some(0), true, 0.1);
            site.mingle(&class, 4, 5);
            class
        },
    ),
    ("A teacher who beats 30 new pupils", 0.0..=0.0, |site| {
        let class = site.join(31, Some(0), true, 0.0);
        class[1..]
            .iter()
            .for_each(|&pupil| site.resign(class[0], pupil, 40));
        vec![class[0]]
    }),
    (
        "Someone whose opponent abandons 15 slow games",
        0.0..=0.0,
        |site| {
            let people = site.join(2, None, false, 0.0);
            (0..15)
                .for_each(|_| site.end(people[0], people[1], EndReason::Timeout, Speed::Slow, 4));
            people
        },
    ),
    (
        "A parent 400 points stronger than two children, 40 games",
        30.0..=80.0,
        |site| {
            let family = site.join(3, Some(0), true, 0.0);
            (0..3).for_each(|member| {
                site.people[family[member]].strength = if member == 0 { 400.0 } else { 0.0 }
            });
            (0..40).for_each(|game| site.play(family[0], family[1 + game % 2]));
            vec![family[0]]
        },
    ),
];

/// The last three get away.
const CHEATS: [(&str, RangeInclusive<f64>, Story); 9] = [
    ("Short wins from 60 puppets", 100.0..=100.0, |site| {
        site.boost(60, true, 2, 0)
    }),
    (
        "Short wins from one puppet elsewhere, and 2 honest games after each",
        100.0..=100.0,
        |site| site.boost(1, false, 2, 2),
    ),
    (
        "Long wins from 3 puppets at one address",
        100.0..=100.0,
        |site| site.boost(3, true, 40, 0),
    ),
    (
        "Long wins from 5 puppets elsewhere, and an honest game after each",
        100.0..=100.0,
        |site| site.boost(5, false, 40, 1),
    ),
    (
        "Long wins from 60 puppets elsewhere",
        100.0..=100.0,
        |site| site.boost(60, false, 40, 0),
    ),
    (
        "Sandbagging: 30 short losses, and an honest game after each",
        100.0..=100.0,
        |site| {
            let regulars = site.regulars();
            for &other in regulars[1..].iter().cycle().take(30) {
                site.resign(other, regulars[0], 4);
                site.play(regulars[0], other);
            }
            vec![regulars[0]]
        },
    ),
    ("Long wins from one puppet", 0.0..=0.0, |site| {
        site.boost(1, true, 40, 0)
    }),
    (
        "Long wins from 60 puppets, and an honest game after each",
        0.0..=0.0,
        |site| site.boost(60, true, 40, 1),
    ),
    (
        "Long wins from 6 puppets that also play each other",
        0.0..=0.0,
        |site| {
            let accounts = site.join(7, Some(0), true, 0.0);
            for game in 0..60 {
                site.mingle(&accounts[1..], 1, 1);
                site.resign(accounts[0], accounts[1 + game % 6], 40);
            }
            vec![accounts[0]]
        },
    ),
];

fn percent_reported(name: &str, story: Story) -> f64 {
    let mut outcomes = Vec::new();
    let runs = std::env::var("SIMULATION_RUNS").map_or(20, |runs| runs.parse().unwrap());
    for seed in 0..runs {
        let mut site = Population {
            random: StdRng::seed_from_u64(seed),
            people: Vec::new(),
            games: 0,
        };
        let people = story(&mut site);
        outcomes.extend(
            people
                .iter()
                .map(|&number| site.people[number].reported_after),
        );
    }
    let mut reported: Vec<_> = outcomes.iter().flatten().collect();
    reported.sort_unstable();
    let percent = 100.0 * reported.len() as f64 / outcomes.len() as f64;
    let median = reported
        .get(reported.len() / 2)
        .map_or(String::new(), ToString::to_string);
    println!(
        "| {name} | {} of {} | {median} |",
        reported.len(),
        outcomes.len()
    );
    percent
}

#[test]
fn the_patterns_err_as_often_as_the_docs_say() {
    let stories = HONEST.iter().chain(&CHEATS);
    let wrong = stories
        .filter(|(name, expected, story)| !expected.contains(&percent_reported(name, *story)));
    assert_eq!(wrong.map(|each| each.0).collect::<Vec<_>>(), [""; 0]);
}
