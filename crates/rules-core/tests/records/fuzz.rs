//! Mutates good input. `FUZZ_CASES` sets how many cases each test tries.

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};
use turnstone_rules_core::{
    Move, Position, Variant,
    record::{self, decode},
};

use crate::{harness::*, round_trip::records};

const SPLINTERS: &[&str] = &[
    "[",
    "]",
    "\"",
    "\\",
    "\\u",
    "{",
    "}",
    "(",
    ")",
    ";",
    "#",
    "\n",
    "\r",
    "\n\n",
    " ",
    "*",
    "/",
    "1.",
    "1...",
    "9",
    "b",
    "w",
    "x",
    "é",
    "“",
    "\0",
    "a2a3",
    "i9i1",
    "0-1",
    " resign ",
    "Game 2:",
    "board#8,",
    "[Variant \"HT\"]",
    "[Result \"draw\"]",
    "99999999999999999999.",
];

fn cases() -> u32 {
    std::env::var("FUZZ_CASES").map_or(2000, |cases| cases.parse().unwrap())
}

fn mutated(good: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let insertion = prop_oneof![
        vec(any::<u8>(), 0..2),
        select(SPLINTERS).prop_map(|text| text.as_bytes().to_vec()),
    ];
    let edits = vec((any::<Index>(), 0..4usize, insertion), 1..5);
    (good, edits).prop_map(|(good, edits)| {
        let mut bytes = good.into_bytes();
        for (place, removed, inserted) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + removed), inserted);
        }
        decode(&bytes)
    })
}

fn good_records() -> impl Strategy<Value = String> {
    let foreign = [
        LITTLE_GOLEM,
        MOVES,
        RANK_FIVE,
        "d7d6,e2e3",
        "board#8,d2d3e7e6",
        "A title",
    ];
    prop_oneof![
        1 => records().prop_map(|record| record.to_string()),
        3 => vec(select(foreign.to_vec()), 1..4).prop_map(|games| games.join("\n")),
    ]
}

fn assert_is_a_short_line(error: &impl ToString) {
    let message = error.to_string();
    assert!(
        message.len() < 400 && !message.contains(char::is_control),
        "{message:?}"
    );
}

proptest! {
    #![proptest_config(seeded(cases()))]

    #[test]
    fn a_mutated_move_is_refused_or_round_trips(text in mutated("[a-i][1-9][-x]?[a-i][1-9]")) {
        if let Ok(parsed) = text.parse::<Move>() {
            prop_assert_eq!(parsed.to_string().parse(), Ok(parsed));
        }
    }

    #[test]
    fn a_mutated_position_is_refused_or_playable(
        text in mutated(select(vec![POSITION, "4w4/9/wwww5/9/9/ww7/9/9/bb7 b"]).prop_map(String::from)),
    ) {
        for &variant in Variant::ALL {
            match Position::parse(variant, &text) {
                Ok(parsed) => {
                    prop_assert_eq!(Position::parse(variant, &parsed.to_string()), Ok(parsed));
                    prop_assert_eq!(parsed.legal_moves().is_empty(), parsed.outcome().is_some());
                }
                Err(error) => assert_is_a_short_line(&error),
            }
        }
    }

    #[test]
    fn a_mutated_record_is_refused_or_round_trips(
        text in mutated(good_records()),
        variant in proptest::option::of(select(Variant::ALL)),
    ) {
        for (game, number) in record::read(&text, variant).zip(1..) {
            match game {
                Ok(record) => prop_assert_eq!(one(&record.to_string()), record),
                Err(error) => {
                    assert_is_a_short_line(&error);
                    prop_assert_eq!(error.game, number);
                    prop_assert!((1..=text.split(['\n', '\r']).count()).contains(&error.line));
                }
            }
        }
    }
}

/// Quadratic work would take hours here.
#[test]
fn a_mebibyte_of_any_one_thing_is_read_to_its_end() {
    let longer = [
        "[A \"",
        "[A \"b\"]",
        "a2a3;",
        "a2a3 a7a6 b2b3\n",
        "a2a3\n\n",
        "{\n",
        "a2a3 * ",
        "a (",
    ];
    for piece in SPLINTERS.iter().chain(&longer) {
        for prefix in ["", "a2a3 ", "[Variant \""] {
            let text = format!("{prefix}{}", piece.repeat((1 << 20) / piece.len()));
            let errors = record::read(&text, None).filter_map(Result::err);
            errors.for_each(|error| assert_is_a_short_line(&error));
        }
    }
}
