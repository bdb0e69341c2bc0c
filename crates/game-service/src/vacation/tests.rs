use std::time::Duration;

use rand::{RngExt, SeedableRng, rngs::StdRng};
use turnstone_api::v1::{EndReason, Origin};
use turnstone_domain::{GameId, PlayerId, TimeControl, Timestamp};
use turnstone_rules_core::{Color, Position, Variant};

use super::{Agenda, Vacation};

type Played = turnstone_rules_core::Game;
use crate::{
    game::{Attempt, Game, Terms},
    game_time::Now,
};

const DAY: Duration = Duration::from_hours(24);

/// Black is the player, and is to move in a game for each of `clocks`.
fn agenda(start: Timestamp, clocks: &[Duration]) -> Agenda<Played> {
    let players = [PlayerId::generate(), PlayerId::generate()];
    let now = Now::at(start);
    let games = clocks.iter().map(|&each| {
        let terms = Terms {
            players,
            time_control: TimeControl::per_move(each),
            rated: true,
            origin: Origin::AutoMatch,
            abortable: true,
            limits_first_moves: true,
            draw_favors: None,
        };
        let mut game = Game::new(
            GameId::generate(),
            terms,
            Position::start(Variant::Breakthrough),
            now,
        );
        for (mover, text) in [(Color::Black, "a2a3"), (Color::White, "a7a6")] {
            let attempt = Attempt {
                wanted: text.parse().unwrap(),
                ply: None,
                takebacks: None,
                think_time: None,
            };
            game.make_move(mover, attempt, now.game, now).unwrap();
        }
        game
    });
    Agenda::new(players[0], Vacation::unused(30 * DAY), games.collect(), now)
}

fn pass(agenda: &mut Agenda<Played>, time: Duration) {
    agenda.now = Now::at(agenda.now.real + time);
    while !agenda.catch_up(agenda.now.game) {}
}

fn days_left(agenda: &Agenda<Played>) -> Duration {
    agenda.vacation.remaining(agenda.now.game, agenda.now)
}

#[test]
fn no_sequence_of_starts_and_stops_gains_or_loses_time() {
    for seed in 0..300 {
        let mut random = StdRng::seed_from_u64(seed);
        let clock = random.random_range(1..20) * DAY;
        let mut agenda = agenda(Timestamp::start_of_year(2030), &[clock, clock + DAY]);
        let mut passed = Duration::ZERO;
        while passed < clock + 30 * DAY {
            let [first, second] =
                [0, 1].map(|index| agenda.games[index].remaining(Color::Black, agenda.now.game));
            assert_eq!(
                first + days_left(&agenda) + passed,
                clock + 30 * DAY,
                "seed {seed}"
            );
            assert_eq!(
                (second - first, agenda.games[0].end.is_none()),
                (DAY, true),
                "seed {seed}"
            );
            let _ = if random.random() {
                agenda.start()
            } else {
                agenda.stop()
            };
            let step = Duration::from_millis(
                random.random_range(0..200_000_000) >> random.random_range(0..30),
            );
            pass(&mut agenda, step);
            passed += step;
        }
        assert_eq!(
            agenda.games[0].end.as_ref().unwrap().reason,
            EndReason::Timeout,
            "seed {seed}"
        );
    }
}

#[test]
fn a_vacation_over_new_year_uses_each_years_own_days() {
    let new_year = Timestamp::start_of_year(2032);
    let mut agenda = agenda(new_year - 40 * DAY, &[30 * DAY]);
    agenda.start().unwrap();
    pass(&mut agenda, 20 * DAY);
    agenda.stop().unwrap();
    pass(&mut agenda, 13 * DAY);
    agenda.start().unwrap();
    assert_eq!(
        agenda.vacation.absence.unwrap().until.0,
        new_year + 30 * DAY
    );
    pass(&mut agenda, 9 * DAY);
    agenda.stop().unwrap();
    assert_eq!(days_left(&agenda), 28 * DAY);
    assert_eq!(
        agenda.games[0].remaining(Color::Black, agenda.now.game),
        17 * DAY
    );
}

#[test]
fn a_late_review_gives_what_a_punctual_one_would() {
    let mut agenda = agenda(Timestamp::start_of_year(2030), &[10 * DAY, 3 * DAY]);
    pass(&mut agenda, 35 * DAY);
    assert_eq!(
        agenda.games[1].end.as_ref().unwrap().reason,
        EndReason::Timeout
    );
    assert_eq!(
        agenda.games[0].remaining(Color::Black, agenda.now.game),
        5 * DAY
    );
    assert!(agenda.vacation.absence.is_none() && agenda.start().is_err());
}
