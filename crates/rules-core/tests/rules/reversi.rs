use turnstone_rules_core::{Color, Diagram, Draw, Outcome, Variant::Reversi, Win};

use crate::{game, refusal, sorted_moves};

const START: &str = "8/8/8/3bw3/3wb3/8/8/8 b";
const TWO_TO_TAKE: &str = "bw6/8/8/8/8/8/8/bw6 b";

#[test]
fn every_closed_run_turns_and_no_other() {
    assert_eq!(sorted_moves(&game(Reversi, START, "")), "c4 d3 e6 f5");
    let star = "8/b2b2b1/1w1w1w2/2www3/bww1wwww/2www3/1b1w1w2/3b4 b";
    let after = game(Reversi, star, "d4");
    assert_eq!(
        after.position().to_string(),
        "8/b2b2b1/1b1b1b2/2bbb3/bbbbwwww/2bbw3/1b1b1w2/3b4 w"
    );
}

#[test]
fn a_side_that_cannot_place_has_the_one_move_pass() {
    let mut game = game(Reversi, TWO_TO_TAKE, "c1");
    assert_eq!(sorted_moves(&game), "pass");
    assert!(refusal(&game, "c8").ends_with("must pass"));
    game.pass_if_forced();
    assert_eq!(game.position().turn(), Color::Black);
    assert_eq!(game.ply_of_last_choice(Color::White), None);
    let shown = Diagram::of_game(&game, Color::White, None);
    assert_eq!(shown.last_move, "c1".parse().ok());
    assert!(shown.text().starts_with("1  b b b . . . . .\n"));
    assert!(
        shown
            .text()
            .ends_with("8  b w * . . . . .\n   a b c d e f g h\n")
    );
}

#[test]
fn the_count_decides_when_neither_side_can_place() {
    let outcome = |position, moves| game(Reversi, position, moves).outcome().unwrap();
    assert_eq!(
        outcome(TWO_TO_TAKE, "c1 pass c8"),
        Outcome::Won(Color::Black, Win::PieceCount)
    );
    assert_eq!(
        outcome("wwww4/8/8/8/8/8/8/bw6 b", "c1"),
        Outcome::Won(Color::White, Win::PieceCount)
    );
    assert_eq!(
        outcome("www5/8/8/8/8/8/8/bw6 b", "c1"),
        Outcome::Drawn(Draw::PieceCount)
    );
}

#[test]
fn a_refusal_names_the_rule() {
    for (attempt, reason) in [
        ("a1", "a disc on a1 would turn nothing"),
        ("d4", "d4 is occupied"),
        ("i1", "i1 is not on this board"),
        ("pass", "a side that can place a disc may not pass"),
        ("e4e6", "a move is one square, such as f5"),
    ] {
        let said = refusal(&game(Reversi, START, ""), attempt);
        assert!(said.starts_with(reason), "{attempt}: {said}");
    }
}
