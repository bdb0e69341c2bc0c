use turnstone_rules_core::{
    Color, Variant,
    record::{Reason, Record},
};

use crate::harness::*;

const PDN: &str =
    "1. 11-15 24-20 2. 8-11 23-18 3. 4-8 26-23 4. 15-19 23x16 5. 12x19 27-23 6. 19x26 30x23";
const PLAIN: &str = "c3d4 b6a5 b2c3 d6e5 a1b2 e7d6 d4c5 d6b4 a3c5 c7d6 c5e7 f8d6";
const FORK: &str = "[FEN \"B:W15,22,23:B11\"]";

fn moves(record: &Record) -> String {
    let moves: Vec<_> = record
        .game
        .moves()
        .iter()
        .map(ToString::to_string)
        .collect();
    moves.join(" ")
}

#[test]
fn a_game_is_written_as_checkers_players_keep_it() {
    let record = Record {
        black: "ada".into(),
        white: "bob".into(),
        ending: won(Color::White, Reason::Resignation),
        ..one(PLAIN)
    };
    let expected = "[Black \"ada\"]\n[White \"bob\"]\n[GameType \"21\"]\n[Result \"0-1\"]\n\
        [Termination \"resignation\"]\n\n\
        1. 11-15 24-20 2. 8-11 23-18 3. 4-8 26-23 4. 15-19 23x16 5. 12x19 27-23\n6. 19x26 30x23 0-1\n\n";
    assert_eq!(record.to_string(), expected);
}

#[test]
fn moves_are_read_however_they_are_typed() {
    for text in [
        PDN.to_owned(),
        PDN.replace('x', "-"),
        PDN.replace('-', "x").to_uppercase(),
        PDN.replace('x', ":"),
        PDN.replace('-', " - ").replace('x', "x "),
        PDN.replace(". ", ".").replace("4-8", "04-08!"),
        PDN.replace(
            "8-11",
            "8-11* {best; see 9-13 \"Edinburgh\"}(2. 15-19 (2. 9-13)) $1",
        ),
        PDN.replace(' ', "\r\n"),
        PDN.split(' ')
            .filter(|word| !word.ends_with('.'))
            .collect::<Vec<_>>()
            .join("\n"),
        PDN.split(' ')
            .filter(|word| !word.ends_with('.'))
            .collect::<Vec<_>>()
            .join(";"),
        format!("Match 3-1\n{PDN}"),
    ] {
        let record = one(&text);
        assert_eq!(record.game.start().variant(), Variant::Checkers);
        assert_eq!(moves(&record), PLAIN, "{text}");
    }
    assert_eq!(moves(&one("11-15")), "c3d4");
}

#[test]
fn a_score_puts_black_first_whoever_begins() {
    for (result, winner) in [
        ("1-0", Some(Color::Black)),
        ("2-0", Some(Color::Black)),
        ("black-wins", Some(Color::Black)),
        ("0-1", Some(Color::White)),
        ("1/2-1/2", None),
        ("1-1", None),
    ] {
        let record = one(&format!(
            "[White \"bob\"][Red \"ada\"][Result \"{result}\"][FEN \"W:W21:B1\"]\n1. 21-17 {result}"
        ));
        assert_eq!(record.ending.unwrap().winner, winner, "{result}");
        assert_eq!(
            (record.black.as_str(), record.white.as_str()),
            ("ada", "bob")
        );
    }
}

#[test]
fn a_fen_alone_is_a_game_of_checkers() {
    for fen in [
        "W:W21,K5:B1-3,K17",
        "w:bk17,3,2,01:wK5,21.",
        "W: W21,K5 : B1-3,K17",
    ] {
        let record = one(&format!("[Setup \"1\"]\n[FEN \"{fen}\"]\n0-1"));
        assert_eq!(
            record.game.start().to_string(),
            "8/8/7w/6B1/8/8/7W/2b1b1b1 w"
        );
        assert!(record.tags.is_empty());
        assert!(record.to_string().contains("[FEN \"W:WK5,21:B1,2,3,K17\"]"));
    }
}

#[test]
fn a_fen_needs_no_tag() {
    assert_eq!(one("W:W21,K5:B1,2,K17"), one("[FEN \"W:W21,K5:B1,2,K17\"]"));
}

#[test]
fn a_chain_may_be_cut_to_its_ends_unless_two_fit() {
    assert_eq!(moves(&one(&format!("{FORK} 11x25"))), "c3e5g7");
    assert!(
        one(&format!("{FORK} 11x25"))
            .to_string()
            .contains("1. 11x18x25 ")
    );
    let diamond = "[FEN \"B:W10,11,18,19,32:B7\"]";
    assert!(
        refusal(&format!("{diamond} 7x23"))
            .to_string()
            .ends_with("name each square on the way")
    );
    assert_eq!(moves(&one(&format!("{diamond} 7x16x23"))), "d2b4d6");
}

#[test]
fn a_refusal_speaks_in_numbers_too() {
    for (text, message) in [
        (
            "1. 11-15 22-18 2. 8-11",
            "move 2, \"8-11\", is illegal in Checkers: capturing is compulsory, and the piece on 15 (d4) can capture",
        ),
        ("1. 11-33", "a move is the numbers of its squares"),
        ("1. 15-19", "there is no piece on 15 (d4)"),
        ("1. 11-15 33-28", "a move is the numbers of its squares"),
        (
            "1. 11-15 22-18\n2. 15x",
            "line 2: move 2, \"15x\", cannot be read",
        ),
        ("1. 11-15 22-18\n2. 15x22 oops", "\"oops\", cannot be read"),
        (
            "[GameType \"20\"] 1. 32-28",
            "\"GameType 20\" is not a variant played here",
        ),
        (
            "[GameType \"22,W,8,8,N2,1\"] 1. 11-15",
            "\"GameType 22\" is not",
        ),
        (
            "[FEN \"B:W3:B15\"]",
            "square 3 holds a man who would have been crowned",
        ),
        ("[FEN \"B:W21:B21\"]", "square 21 holds two pieces"),
        ("[FEN \"B:W33:B1\"]", "a square that this board lacks"),
        (
            "[FEN \"B:WK32:BK1\"] 1-5 32-28 5-1 28-32 1-5 32-28 5-1 28-32 1-6",
            "needs no claim",
        ),
    ] {
        let said = refusal(text).to_string();
        assert!(said.contains(message), "{text}: {said}");
    }
}

#[test]
fn a_score_on_a_line_of_its_own_is_no_move_of_another_game() {
    let text = format!("3-1\n{MOVES}\n12-10\n\n3-1\n{LITTLE_GOLEM}");
    let games: Vec<_> = read_all(&text)
        .into_iter()
        .map(|game| moves(&game.unwrap()))
        .collect();
    assert_eq!(games, [MOVES; 2]);
}
