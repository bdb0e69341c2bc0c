use turnstone_domain::TimeBudget;
use turnstone_rules_core::{Color::*, Variant};

use super::*;

const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

fn at(second: i64) -> Now {
    Now::at(Timestamp(second * 1000))
}

fn attempt(text: &str) -> Attempt {
    Attempt {
        wanted: text.parse().unwrap(),
        ply: None,
        takebacks: None,
        think_time: None,
    }
}

pub fn game(time_control: TimeControl, abortable: bool) -> Game {
    let players = [PlayerId::generate(), PlayerId::generate()];
    let terms = Terms {
        players,
        time_control,
        rated: true,
        origin: Origin::AutoMatch,
        abortable,
        limits_first_moves: true,
        draw_favors: None,
    };
    Game::new(
        GameId::generate(),
        terms,
        Position::start(Variant::Breakthrough),
        at(0),
    )
}

fn play(game: &mut Game, text: &str, second: i64) {
    let mover = game.turn().unwrap();
    game.make_move(mover, attempt(text), at(second).game, at(second))
        .unwrap();
}

fn result(game: &Game) -> (EndReason, Option<Color>, bool) {
    let end = game.end.as_ref().unwrap();
    (end.reason, end.winner, game.changes_ratings())
}

#[test]
fn a_fischer_clock_gains_its_increment_up_to_the_cap() {
    let control = TimeControl::new(TimeBudget::Fischer {
        initial: seconds(60),
        increment: seconds(10),
        cap: Some(seconds(65)),
    });
    let mut game = game(control, true);
    play(&mut game, "a2a3", 1);
    play(&mut game, "a7a6", 21);
    assert_eq!(game.clocks, [seconds(65), seconds(50)]);
    assert_eq!(game.deadline(), Some(at(86).game));
    assert_eq!(game.remaining(Black, at(31).game), seconds(55));
    assert_eq!(game.remaining(White, at(31).game), seconds(50));
}

#[test]
fn a_per_move_clock_starts_afresh_each_turn() {
    let mut game = game(TimeControl::per_move(seconds(60)), true);
    play(&mut game, "a2a3", 20);
    play(&mut game, "a7a6", 40);
    assert!(!game.end_if_overdue(at(99).game, at(99)));
    assert!(game.end_if_overdue(at(100).game, at(100)));
    assert_eq!(result(&game), (EndReason::Timeout, Some(White), true));
    assert_eq!(game.clocks, [seconds(0), seconds(60)]);
}

#[test]
fn the_time_for_a_first_move_fits_the_time_control() {
    let fischer = |initial, increment| {
        TimeControl::new(TimeBudget::Fischer {
            initial: seconds(initial),
            increment: seconds(increment),
            cap: None,
        })
    };
    for (control, limit) in [
        (fischer(10, 0), 10),
        (fischer(180, 2), 30),
        (fischer(600, 5), 35),
        (fischer(3600, 0), 180),
        (fischer(3600, 3600), 3600),
        (fischer(86_400, 0), 86_400),
        (TimeControl::per_move(seconds(5)), 5),
        (TimeControl::per_move(seconds(3600)), 3600),
    ] {
        let mut started = game(control, true);
        assert_eq!(started.deadline(), Some(at(limit).game), "{control}");
        play(&mut started, "a2a3", 1);
        assert_eq!(started.deadline(), Some(at(1 + limit).game), "{control}");
    }
}

#[test]
fn a_takeback_to_the_start_hurries_nobody() {
    let mut game = game(
        TimeControl::new(TimeBudget::Fischer {
            initial: seconds(600),
            increment: seconds(0),
            cap: None,
        }),
        true,
    );
    game.terms.rated = false;
    play(&mut game, "a2a3", 0);
    game.offer(Black, turnstone_api::v1::OfferKind::Takeback, None, at(0))
        .unwrap();
    game.accept_offer(White, "1", at(0)).unwrap();
    assert_eq!(game.deadline(), Some(at(600).game));
}

#[test]
fn leaving_before_both_have_moved_aborts_or_forfeits_and_is_never_rated() {
    for (abortable, expected) in [
        (true, (EndReason::Aborted, None, false)),
        (false, (EndReason::Forfeit, Some(Black), false)),
    ] {
        let mut resigned = game(TimeControl::per_move(seconds(60)), abortable);
        play(&mut resigned, "a2a3", 1);
        let mut timed_out = resigned.clone();
        resigned.resign(White, None, at(2)).unwrap();
        assert!(timed_out.end_if_overdue(at(61).game, at(61)));
        assert_eq!([result(&resigned), result(&timed_out)], [expected; 2]);
    }
}

#[test]
fn time_spent_inside_the_server_is_charged_to_nobody() {
    let mut game = game(
        TimeControl::new(TimeBudget::Fischer {
            initial: seconds(20),
            increment: seconds(0),
            cap: None,
        }),
        true,
    );
    game.make_move(Black, attempt("a2a3"), at(2).game, at(9))
        .unwrap();
    assert_eq!(
        Color::ALL.map(|color| game.remaining(color, at(9).game)),
        [seconds(18), seconds(20)]
    );
}

#[test]
fn a_takeback_refunds_no_time_and_takes_the_increment_back() {
    let control = TimeControl::new(TimeBudget::Fischer {
        initial: seconds(100),
        increment: seconds(30),
        cap: None,
    });
    let mut game = game(control, true);
    game.terms.rated = false;
    play(&mut game, "a2a3", 10);
    game.offer(Black, turnstone_api::v1::OfferKind::Takeback, None, at(11))
        .unwrap();
    game.accept_offer(White, "1", at(15)).unwrap();
    assert_eq!(
        Color::ALL.map(|color| game.remaining(color, at(17).game)),
        [seconds(88), seconds(95)]
    );
}

#[test]
fn lag_goes_back_on_the_clock_up_to_a_bound() {
    for (initial, thought, charged) in [
        (300, None, 2000),
        (300, Some(1800), 1800),
        (300, Some(0), 1500),
        (300, Some(9000), 2000),
        (20, Some(0), 1900),
    ] {
        let mut game = game(TimeControl::parse(&format!("{initial}+0")).unwrap(), true);
        let attempt = Attempt {
            think_time: thought.map(Duration::from_millis),
            ..attempt("a2a3")
        };
        game.make_move(Black, attempt, at(2).game, at(2)).unwrap();
        assert_eq!(
            seconds(initial) - game.clocks[0],
            Duration::from_millis(charged),
            "{thought:?}"
        );
    }
}

#[test]
fn a_claim_never_gives_more_time_than_the_clock_holds() {
    let mut game = game(TimeControl::per_move(seconds(20)), true);
    play(&mut game, "a2a3", 1);
    play(&mut game, "a7a6", 2);
    assert!(game.claim(White, true, at(15)).is_err());
    assert!(game.end_if_overdue(at(22).game, at(22)));
    assert_eq!(result(&game), (EndReason::Timeout, Some(White), true));
}
