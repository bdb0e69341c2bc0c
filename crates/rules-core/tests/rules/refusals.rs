use turnstone_rules_core::{Move, Position, Variant};

fn position(variant: &str, text: &str) -> Result<Position, String> {
    Position::parse(variant.parse().unwrap(), text).map_err(|error| error.to_string())
}

#[test]
fn an_illegal_move_says_why() {
    let breakthrough = position("KB", "8/8/8/2wwb3/3b4/8/8/8 b").unwrap();
    let hasami = position("HS", "8w/9/9/9/b2w3b1/9/9/9/9 b").unwrap();
    let won = position("KB", "b6w/8/8/8/8/8/8/8 w").unwrap();
    for (mut position, attempt, reason) in [
        (
            breakthrough,
            "d4d5",
            "a piece cannot capture straight ahead",
        ),
        (breakthrough, "d4d3", "a piece steps one square forward"),
        (breakthrough, "d4e5", "e5 is occupied"),
        (breakthrough, "d4i9", "i9 is not on this board"),
        (breakthrough, "a1a2", "there is no piece on a1"),
        (breakthrough, "d5d4", "the piece on d5 is the opponent's"),
        (hasami, "a5a5", "a piece must move to another square"),
        (hasami, "a5b6", "a piece moves along its rank or file"),
        (hasami, "a5d5", "d5 is occupied"),
        (hasami, "a5e5", "the piece on d5 is in the way"),
        (hasami, "h5b5", "the piece on d5 is in the way"),
        (won, "h8h7", "the game is over"),
    ] {
        let said = position
            .play(attempt.parse().unwrap())
            .unwrap_err()
            .to_string();
        assert!(said.starts_with(reason), "{attempt}: {said}");
    }
}

#[test]
fn an_impossible_position_is_refused_with_the_cause() {
    for (variant, text, cause) in [
        ("KB", "", "a position is its ranks"),
        ("KB", "w7/8/8/8/8/8/8/b7", "a position is its ranks"),
        (
            "HS",
            "w7/8/8/8/8/8/8/b7 b",
            "this game has 9 ranks, and the position has 8",
        ),
        ("KB", "w8/8/8/8/8/8/8/b7 b", "rank 8 must have 8 squares"),
        ("KB", "w7/8/8/8/8/8/7/b7 b", "rank 2 must have 8 squares"),
        ("KB", "w7/8/8/8/8/8/8b/b7 b", "rank 2 must have 8 squares"),
        ("KB", "w7/8/8/8/8/8/8/k7 b", "'k' is neither"),
        (
            "KB",
            "w7/8/8/8/8/b7/bbbbbbbb/bbbbbbbb b",
            "black has 17 pieces",
        ),
        ("KB", "b7/8/8/8/8/8/8/w7 b", "both sides have already won"),
        (
            "HS",
            "9/9/wwwww4/9/9/9/bbbbb4/9/9 b",
            "both sides have already won",
        ),
        ("HT", "w8/9/9/9/9/9/9/9/b8 b", "both sides have already won"),
    ] {
        let said = position(variant, text).unwrap_err();
        assert!(said.starts_with(cause), "{text}: {said}");
    }
}

#[test]
fn moves_are_read_in_every_usual_form_and_written_plainly() {
    for text in ["d4e5", "d4-e5", "d4xe5", "d4e5*", "D4XE5", " d4e5\n"] {
        assert_eq!(text.parse::<Move>().unwrap().to_string(), "d4e5");
    }
    for text in [
        "", "d4", "d4e", "d4e55", "j1a1", "a0a1", "d4 e5", "d4e5**", "é4e5", "d4\0e5",
    ] {
        assert!(Variant::HasamiClassic.parse_move(text).is_err(), "{text:?}");
    }
}

#[test]
fn a_move_of_any_game_has_one_text() {
    for (text, plain) in [
        ("C3xE5-g7", "c3e5g7"),
        ("F5", "f5"),
        ("Pass", "pass"),
        ("p16a10", "p16a10"),
    ] {
        assert_eq!(text.parse::<Move>().unwrap().to_string(), plain);
    }
    for text in [
        "q1",
        "a17",
        "a1-",
        "-a1",
        "a1--a2",
        "passa1",
        &"a1".repeat(11),
    ] {
        assert!(text.parse::<Move>().is_err(), "{text:?}");
    }
}

#[test]
fn a_variant_is_named_by_code_or_slug_in_any_case() {
    assert_eq!("ht".parse(), Ok(Variant::HasamiModern));
    assert_eq!("Hasami-Classic".parse(), Ok(Variant::HasamiClassic));
    assert!("chess".parse::<Variant>().is_err());
}
