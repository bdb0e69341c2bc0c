use turnstone_rules_core::record::{Cause, decode, read};

use crate::harness::*;

#[test]
fn every_encoding_gives_the_same_text() {
    let text = LITTLE_GOLEM.replace("bob", "bob’s €");
    let marked = format!("\u{feff}{text}");
    assert_eq!(decode(text.as_bytes()), text);
    assert_eq!(decode(marked.as_bytes()), text);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = |text: &str| decode(&text.encode_utf16().flat_map(order).collect::<Vec<_>>());
        assert_eq!(utf16(&marked), text);
        let unmarked: Vec<_> = read(&utf16(&text), None)
            .map(|game| game.unwrap_err().cause)
            .collect();
        assert_eq!(unmarked, [Cause::NotText]);
    }
    assert_eq!(decode(b"Ad\xe1 bob\x92s \x80\x9f"), "Adá bob’s €Ÿ");
}

#[test]
fn a_tagged_file_as_people_save_it_reads_as_the_clean_one() {
    let clean = LITTLE_GOLEM;
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n"),
        clean.replace('\n', " "),
        clean.replace('\n', "\t\n  "),
        clean.replace(". ", "."),
        clean.replace(". ", ".\u{a0}"),
        clean.replace('-', "–"),
        clean.replace(" \"", " “").replace("\"]", "”]"),
        clean
            .replace("[White", "[WHITE")
            .replace("d4xe5 resign", "D4XE5 RESIGN"),
        clean.replace(
            "e7-e6",
            "{or e7-e5,\n1-0 :) } 1... e7-e6!? $1 (1... a7a6 (a7b6))",
        ),
        clean.replace("e6-e5", "e6-e5 ; a7a6 was safer"),
        format!("\u{feff}My games, 2024\n=====\n\n{clean}\nSent from my phone\n\x1a"),
        format!("The d2d3 opening\n{clean}"),
        format!("3 May\n01.05.2024\n{clean}"),
        format!("Oh dear :(\n{clean}"),
        format!("# a2a3\n// a2a3\n% a2a3\n; a2a3\n{clean}"),
    ] {
        assert_eq!(one(&text), one(clean), "{text}");
    }
}

#[test]
fn a_list_as_people_type_it_reads_as_the_clean_one() {
    for text in [
        "D2D3 E7E6 D3D4 E6E5 D4E5",
        "1.d2d3 e7e6 2.d3d4 e6e5 3.d4e5",
        "1) d2d3 e7e6\n2) d3d4 e6e5\n3) d4e5",
        "1. d2d3 2. e7e6 3. d3d4 4. e6e5 5. d4e5",
        "1. d2d3 1. e7e6 2. d3d4 2. e6e5 3. d4e5",
        "d2d3\n\ne7e6\n\nd3d4\n\ne6e5\n\nd4e5\n",
        "d2d3 e7e6\n\nd3d4 e6e5 d4e5",
        "d2d3; e7e6; d3d4; e6e5; d4e5",
        "* d2d3 e7e6\n* d3d4 e6e5\n* d4e5",
        "ada vs bob, 1-0\n2024-05-01\nMoves: d2d3 e7e6 d3d4 e6e5 d4e5",
        "Black: d2d3\nWhite: e7e6\nBlack: d3d4\nWhite: e6e5\nBlack: d4e5",
        "d2d3\nA quiet start\ne7e6 d3d4 e6e5 d4e5",
    ] {
        assert_eq!(one(text), one(MOVES), "{text}");
    }
}

#[test]
fn several_games_are_told_apart() {
    let link = "trmph.com/breakthrough/board#8,d2d3e7e6d3d4e6e5d4e5";
    let numbered = "1. d2d3 e7e6 2. d3d4 e6e5 3. d4e5";
    let column = MOVES.replace(' ', "\n");
    for (game, between) in [
        (LITTLE_GOLEM, ""),
        (LITTLE_GOLEM, "\u{feff}"),
        (link, "\n"),
        (numbered, "\n"),
        (MOVES, "\n"),
        (MOVES, " * "),
        (MOVES, "\nThe rematch\n"),
        (&column, "\n\n"),
        ("a2b3", "\nGame 2: "),
        ("[Event \"x\"]\n[Variant \"HS\"]\n[Result \"*\"]", "\n"),
    ] {
        let text = [game; 3].join(between);
        assert_eq!(read_all(&text), vec![Ok(one(game)); 3], "{text}");
    }
}

#[test]
fn a_bare_list_after_a_game_with_no_result_is_its_own_game() {
    let tagged = format!("[Variant \"KB\"]\n{MOVES}");
    for first in [&tagged, "1. d2d3 e7e6 2. d3d4"] {
        let text = format!("{first}\n\n{MOVES}");
        assert_eq!(read_all(&text), [Ok(one(first)), Ok(one(MOVES))]);
    }
}

#[test]
fn text_with_no_game_gives_nothing() {
    for text in [
        "",
        " \n\n",
        "Dear bob,\nsee you at 8.",
        "{a2a3}",
        "1-0",
        "1. 2.",
    ] {
        assert_eq!(read_all(text), [], "{text}");
    }
}
