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
    }
}

fn game(time_control: TimeControl, abortable: bool) -> Game {
    let players = [PlayerId::generate(), PlayerId::generate()];
    let terms = Terms {
        players,
        time_control,
        rated: true,
        origin: Origin::AutoMatch,
        abortable,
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
    let control = TimeControl::Fischer {
        initial: seconds(60),
        increment: seconds(10),
        cap: Some(seconds(65)),
    };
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
    let mut game = game(TimeControl::PerMove(seconds(60)), true);
    play(&mut game, "a2a3", 20);
    play(&mut game, "a7a6", 40);
    assert!(!game.end_if_overdue(at(99).game, at(99)));
    assert!(game.end_if_overdue(at(100).game, at(100)));
    assert_eq!(result(&game), (EndReason::Timeout, Some(White), true));
    assert_eq!(game.clocks, [seconds(0), seconds(60)]);
}

#[test]
fn only_a_live_game_hurries_the_first_moves() {
    let mut live = game(TimeControl::PerMove(seconds(600)), true);
    assert_eq!(live.deadline(), Some(at(30).game));
    play(&mut live, "a2a3", 10);
    assert_eq!(live.deadline(), Some(at(40).game));
    assert_eq!(
        game(TimeControl::PerMove(seconds(5)), true).deadline(),
        Some(at(5).game)
    );
    assert_eq!(
        game(TimeControl::PerMove(seconds(86_400)), true).deadline(),
        Some(at(86_400).game)
    );
}

#[test]
fn leaving_before_both_have_moved_aborts_or_forfeits_and_is_never_rated() {
    for (abortable, expected) in [
        (true, (EndReason::Aborted, None, false)),
        (false, (EndReason::Forfeit, Some(Black), false)),
    ] {
        let mut resigned = game(TimeControl::PerMove(seconds(60)), abortable);
        play(&mut resigned, "a2a3", 1);
        let mut timed_out = resigned.clone();
        resigned.resign(White, None, at(2)).unwrap();
        assert!(timed_out.end_if_overdue(at(31).game, at(31)));
        assert_eq!([result(&resigned), result(&timed_out)], [expected; 2]);
    }
}

#[test]
fn time_spent_inside_the_server_is_charged_to_nobody() {
    let mut game = game(
        TimeControl::Fischer {
            initial: seconds(20),
            increment: seconds(0),
            cap: None,
        },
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
    let control = TimeControl::Fischer {
        initial: seconds(100),
        increment: seconds(30),
        cap: None,
    };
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
