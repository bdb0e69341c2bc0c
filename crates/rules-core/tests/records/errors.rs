use turnstone_rules_core::{
    PositionError,
    record::{Cause, Reason},
};

use crate::harness::*;

#[test]
fn an_illegal_move_names_its_place_and_fails_only_its_own_game() {
    let bad = LITTLE_GOLEM.replace("d4xe5", "d4-d6");
    let games = read_all(
        &[LITTLE_GOLEM, &bad, LITTLE_GOLEM]
            .concat()
            .replace('\n', "\r\n"),
    );
    let [Ok(_), Err(error), Ok(_)] = &games[..] else {
        panic!("{games:?}")
    };
    assert_eq!((error.game, error.ply, error.line), (2, Some(5), 14));
    assert_eq!(
        error.to_string(),
        "game 2, line 14: move 3, \"d4-d6\", is illegal in Breakthrough: \
         a piece steps one square forward, straight or diagonally"
    );
}

#[test]
fn a_broken_game_leaves_the_next_one_whole() {
    for (bad, good) in [
        ("d2d3 e7e6 d3d5 e6e5\n", MOVES),
        ("1. d2d3 {oh\n", LITTLE_GOLEM),
        (&LITTLE_GOLEM.replace("cup\"]", "cup"), LITTLE_GOLEM),
    ] {
        let games = read_all(&format!("{bad}{good}"));
        assert!(
            matches!(&games[..], [Err(_), Ok(next)] if *next == one(good)),
            "{games:?}"
        );
    }
}

#[test]
fn an_error_counts_moves_and_names_squares_as_the_record_does() {
    for (text, expected) in [
        ("1. d2d3 2. e7e6 3. d3d5", "move 3, \"d3d5\""),
        ("d2d3 e7e6 d3d4 e6e4", "move 2, \"e6e4\""),
        ("d7d6 e2e3 a6a5", "there is no piece on a6"),
        ("a2a3 a7a5", "illegal in Breakthrough"),
        ("a2a5 a8b7", "never diagonally"),
    ] {
        let message = refusal(text).to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_mistyped_move_is_never_skipped() {
    for (text, ply) in [
        ("d2d33\ne7e6\nd3d4", 1),
        ("I played d2d3\ne7e6", 1),
        ("d2d3 e7e6 oops d3d4", 3),
        ("d2d3\ne7e6\nd3d", 3),
        ("d2d3\ne7e6\n3d4", 3),
        ("1. d2d3 e7e6\n2. resing", 3),
        ("1. d2d3 e7e6\n2. resing 0-1", 3),
        ("d2d3 e7e6\nd3d44 and so on", 3),
        ("board#8,d2d3e7e6d3", 3),
    ] {
        let error = refusal(text);
        assert!(matches!(error.cause, Cause::NotAMove { .. }), "{error}");
        assert_eq!(error.ply, Some(ply), "{text}");
    }
}

#[test]
fn an_illegal_move_after_a_blank_line_is_not_taken_for_a_new_game() {
    assert_eq!(refusal("d2d3 e7e6\n\nd2d3 a7a6").ply, Some(3));
}

#[test]
fn what_cannot_be_believed_is_refused_with_its_cause() {
    for (text, cause) in [
        (
            "[Variant \"Chess\"] e2e4",
            Cause::UnknownVariant("Chess".into()),
        ),
        ("board#9,a2a3", Cause::UnknownVariant("board#9".into())),
        ("[Variant HS]\na2a3", Cause::BrokenTag),
        ("a2b3 {a7a6", Cause::UnclosedComment('{')),
        ("[Result \"ada\"] a2b3", Cause::UnknownResult("ada".into())),
        ("[Result \"1-0\"] a2b3 0-1", Cause::ConflictingResults),
        ("a2b3 resign 1/2-1/2", Cause::ConflictingResults),
        (
            "[Black \"ada\"][White \"bob\"] a2b3 1-0",
            Cause::AmbiguousScore,
        ),
        (
            "[Termination \"far_row\"] a2b3 black-wins",
            Cause::EndingNotReached(Reason::FarRow),
        ),
        (
            "[Position \"9/9/9/9/9/9/9/9/x b\"]",
            Cause::StartPosition(PositionError::Character('x')),
        ),
    ] {
        assert_eq!(refusal(text).cause, cause, "{text}");
    }
}

#[test]
fn an_unclosed_comment_spoils_only_its_own_game() {
    let text = "1. d2-e3 e7-e6 {oops\n\n1. a2b3 a7b6";
    let plies = turnstone_rules_core::record::read(text, None)
        .map(|record| Some(record.ok()?.game.moves().len()));
    assert_eq!(plies.collect::<Vec<_>>(), [None, Some(2)]);
}
