use turnstone_rules_core::{
    Color, Move, Variant,
    record::{Reason, Record},
};

use crate::harness::*;

/// Black has no move after these.
const TO_A_PASS: &str = "d3c3b3b2f5a3a1c1";
/// Black turns every disc.
const SHORTEST_GAME: &str = "d3c3b3d2e1d6d7e3f4";

fn lengths(text: &str) -> Vec<usize> {
    read_all(text)
        .into_iter()
        .map(|game| game.unwrap().game.moves().len())
        .collect()
}

#[test]
fn a_transcript_is_read_however_it_is_typed() {
    let expected = one("f5d6c3d3c4");
    assert_eq!(expected.game.start().variant(), Variant::Reversi);
    assert_eq!(expected.game.moves().len(), 5);
    for text in [
        "F5D6C3D3C4",
        "F5d6C3d3C4\r\n",
        "f5 d6 c3 d3 c4",
        "f5,d6,c3,d3,c4",
        "f5;d6;c3;d3;c4",
        "f5-d6-c3-d3-c4",
        "f5d6\nc3d3\nc4",
        "f5\nd6\nc3\nd3\nc4",
        "1. F5 D6\n2. C3 D3\n3. C4",
        "1.f5 2.d6 3.c3 4.d3 5.c4!",
        "Tiger opening: f5d6c3d3c4",
        "+f5-d6+c3-d3+c4: +00 10",
        "[Variant \"Othello\"]\nf5d6c3d3c4 *",
    ] {
        assert_eq!(one(text), expected, "{text}");
    }
}

#[test]
fn a_pass_is_played_whether_or_not_it_is_written() {
    let expected = one(&format!("{TO_A_PASS}e3"));
    assert_eq!(expected.game.moves()[8], Move::Pass);
    for pass in ["PA", "--", " pass ", "\npass\n"] {
        assert_eq!(one(&format!("{TO_A_PASS}{pass}e3")), expected, "{pass}");
    }
    assert!(
        expected
            .to_string()
            .ends_with(&format!("\n\n{TO_A_PASS}e3\n*\n\n"))
    );
    assert!(refusal("f5 pass").to_string().ends_with("may not pass"));
}

#[test]
fn a_count_of_discs_is_a_result() {
    for (text, winner) in [
        (
            "[Black \"ada\"][White \"bob\"][Result \"34-30\"]\n1. F5 D6",
            Some(Color::Black),
        ),
        ("f5d6c3 20-44", Some(Color::White)),
        ("f5d6c3 32-32", None),
    ] {
        assert_eq!(one(text).ending.unwrap().winner, winner, "{text}");
    }
    let record: Record = one(SHORTEST_GAME);
    assert_eq!(record.ending, won(Color::Black, Reason::PieceCount));
    assert!(
        record
            .to_string()
            .contains("[Result \"1-0\"]\n[Termination \"piece_count\"]")
    );
}

#[test]
fn each_line_of_a_list_is_a_game() {
    assert_eq!(
        lengths(&format!("{SHORTEST_GAME}\n{SHORTEST_GAME} 64-0\nf5d6c3")),
        [9, 9, 3]
    );
    assert_eq!(lengths("f5d6c3d3c4\nf5f6\nf5f4e3"), [5, 2, 3]);
    assert_eq!(lengths("C4c3\nC4c3D3c5\nC4e3\nF5d6"), [2, 4, 2, 2]);
    assert_eq!(lengths("f5d6c3\nd3c4f4"), [6]);
}

#[test]
fn a_slip_is_named_and_loses_no_game() {
    for (text, message) in [
        (
            "f5d6c3d3a1",
            "move 3, \"a1\", is illegal in Reversi: a disc on a1 would turn nothing",
        ),
        (
            "f5d6c3d3cc4",
            "move 3, \"cc4\", cannot be read: a move is one square",
        ),
        ("f5 d6 c3 oops", "\"oops\", cannot be read"),
    ] {
        let said = refusal(text).to_string();
        assert!(said.contains(message), "{text}: {said}");
    }
}
