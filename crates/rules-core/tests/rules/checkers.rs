use turnstone_rules_core::{Color, Draw, Game, Outcome, Position, Variant::Checkers, Win};

use crate::{game, refusal, sorted_moves};

const FORK: &str = "1w6/8/3w1w2/8/3w3w/2b3b1/8/b7 b";
/// The king on d2 can go round the four men either way, and end where it began.
const RING: &str = "7w/8/8/2w1w3/8/2w1w3/3B4/8 b";

#[test]
fn any_capture_may_be_chosen_and_none_may_be_left_out() {
    let game = game(Checkers, "1w6/8/3w1w2/8/1w1w4/2b3b1/8/b7 b", "");
    assert_eq!(sorted_moves(&game), "c3a5 c3e5c7 c3e5g7");
    assert!(game.position().must_capture());
}

#[test]
fn a_king_may_jump_in_a_ring() {
    assert_eq!(
        sorted_moves(&game(Checkers, RING, "")),
        "d2b4d6f4d2 d2f4d6b4d2"
    );
    let after = game(Checkers, RING, "d2xb4xd6xf4xd2");
    assert_eq!(after.position().to_string(), "7w/8/8/8/8/8/3B4/8 w");
    assert_eq!(after.last_captured().len(), 4);
}

#[test]
fn a_king_may_take_nine() {
    let game = game(Checkers, "8/2w1w1w1/8/2w1w1w1/8/2w1w1w1/1B6/8 b", "");
    let moves = game.legal_moves();
    let longest = moves
        .iter()
        .max_by_key(|legal| legal.squares().len())
        .unwrap();
    assert_eq!(game.clone().play(*longest).unwrap().len(), 9);
    assert_eq!(longest.to_string().parse(), Ok(*longest));
}

#[test]
fn being_crowned_ends_the_move() {
    let start = "8/2w1w3/1b6/8/8/8/8/8 b";
    assert_eq!(sorted_moves(&game(Checkers, start, "")), "b6d8");
    let crowned = game(Checkers, start, "b6d8");
    assert_eq!(crowned.position().to_string(), "3B4/4w3/8/8/8/8/8/8 w");
}

#[test]
fn a_refusal_names_the_rule() {
    let quiet = "1w6/8/8/8/3b4/2b5/8/8 b";
    for (position, attempt, reason) in [
        (
            FORK,
            "a1b2",
            "capturing is compulsory, and the piece on c3 can capture",
        ),
        (
            FORK,
            "c3e5",
            "the piece can jump again from e5, and so it must",
        ),
        (
            FORK,
            "c3g7",
            "a piece steps one square diagonally, or jumps two",
        ),
        (FORK, "c3e5f6", "f6 is occupied"),
        (FORK, "c3e5g7h8", "a move is one step, or jumps alone"),
        (FORK, "c3a5", "there is no enemy piece on b4 to jump"),
        (RING, "d2b4d6b4", "the piece on c5 cannot be jumped twice"),
        (quiet, "c3b2", "only a king moves or jumps backwards"),
        (quiet, "c3c4", "a piece steps one square diagonally"),
        (quiet, "c3e5", "there is no enemy piece on d4 to jump"),
        (quiet, "c3", "a move names each square on its way"),
        (quiet, "pass", "a move names each square on its way"),
        (
            "8/2w1w3/1b6/8/8/8/8/8 b",
            "b6d8f6",
            "the man is crowned on d8",
        ),
    ] {
        let said = refusal(&game(Checkers, position, ""), attempt);
        assert!(said.starts_with(reason), "{attempt}: {said}");
    }
}

#[test]
fn an_impossible_position_is_refused_with_the_cause() {
    for (text, cause) in [
        ("w7/8/8/8/8/8/8/b7 b", "a8 is a light square"),
        (
            "1b6/8/8/8/8/8/7w/8 b",
            "the man on b8 would have been crowned",
        ),
        (
            "1w6/8/8/8/1b6/b1b1b1b1/1b1b1b1b/b1b1b1b1 b",
            "black has 13 pieces",
        ),
        ("8/8/8/8/8/8/8/8 b", "the board is empty"),
    ] {
        let said = Position::parse(Checkers, text).unwrap_err().to_string();
        assert!(said.starts_with(cause), "{text}: {said}");
    }
}

#[test]
fn a_side_that_is_blocked_or_has_no_piece_loses() {
    let won = Some(Outcome::Won(Color::Black, Win::NoMoves));
    assert_eq!(
        game(Checkers, "8/8/7w/8/5b1b/8/8/8 b", "h4g5").outcome(),
        won
    );
    assert_eq!(
        game(Checkers, "8/8/8/8/3w4/2b5/8/8 b", "c3e5").outcome(),
        won
    );
}

#[test]
fn the_third_repetition_draws() {
    let there_and_back = "a1b2 h8g7 b2a1 g7h8 ";
    let game = game(Checkers, "7W/8/8/8/8/8/8/B7 b", &there_and_back.repeat(2));
    assert_eq!(game.outcome(), Some(Outcome::Drawn(Draw::Repetition)));
    assert_eq!(game.up_to(7).outcome(), None);
}

/// Moves kings for so many plies, with no capture on offer and no repetition.
fn idle(game: &mut Game, plies: usize) {
    for _ in 0..plies {
        let position = *game.position();
        let is_idle = |legal: &_| {
            let next = position.after(*legal);
            let is_king = position.kind_at(legal.from().unwrap()).unwrap().name == "king";
            is_king && !next.must_capture() && !game.repeatable_positions().contains(&next)
        };
        let moves: Vec<_> = game.legal_moves().into_iter().filter(is_idle).collect();
        game.play(moves[game.moves().len() * 7 % moves.len()])
            .unwrap();
    }
}

#[test]
fn forty_idle_moves_each_draw_and_a_mans_move_starts_the_count_again() {
    let mut game = game(Checkers, "1W1W1W2/8/8/8/8/8/7b/B1B1B3 b", "");
    idle(&mut game, 78);
    let mut reset = game.clone();
    idle(&mut game, 1);
    assert_eq!(game.outcome(), None);
    idle(&mut game, 1);
    assert_eq!(game.outcome(), Some(Outcome::Drawn(Draw::NoProgress)));

    reset.play("h2g3".parse().unwrap()).unwrap();
    assert!(reset.repeatable_positions().is_empty());
}
