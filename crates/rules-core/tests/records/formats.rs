use turnstone_rules_core::{
    Color::{Black, White},
    Variant,
    record::{self, Cause, Ending, Reason},
};

use crate::harness::*;

#[test]
fn little_golems_white_is_our_black() {
    for text in [
        LITTLE_GOLEM,
        &LITTLE_GOLEM.replace("www.littlegolem.net", ""),
    ] {
        let record = one(text);
        assert_eq!((&*record.black, &*record.white), ("Adá", "bob"));
        assert_eq!(record.game.position().to_string(), POSITION);
        assert_eq!(record.ending, won(Black, Reason::Resignation));
    }
}

#[test]
fn a_record_is_written_with_its_result_in_words_and_its_colours_stay() {
    let text = "[Event \"Spring cup\"]\n[Site \"www.littlegolem.net\"]\n[Black \"Adá\"]\n\
        [White \"bob\"]\n[Variant \"Breakthrough\"]\n[Result \"black-wins\"]\n\
        [Termination \"resignation\"]\n\n1. d2d3 e7e6 2. d3d4 e6e5 3. d4e5 black-wins\n\n";
    assert_eq!(one(LITTLE_GOLEM).to_string(), text);
    assert_eq!(one(text), one(LITTLE_GOLEM));
}

#[test]
fn links_openspiel_and_bare_lists_give_the_same_game() {
    for text in [
        MOVES,
        "http://www.trmph.com/breakthrough/board#8,d2d3e7e6d3d4e6e5d4e5",
        "Look at <https://trmph.com/breakthrough/board#8,d2d3e7e6d3d4e6e5d4e5>.",
        "Look (https://trmph.com/breakthrough/board#8,d2d3e7e6d3d4e6e5d4e5)",
        "d7d6 e2e3 d6d5 e3e4 d5e4*",
        "d7d6,e2e3, d6d5,e3e4,d5e4*",
        "d7d6\ne2e3\nd6d5\ne3e4\nd5e4*\n",
        "['d7d6', 'e2e3', 'd6d5', 'e3e4', 'd5e4*']",
        "1. d2-d3 e7-e6 2. d3-d4 e6-e5 3. d4xe5 *",
    ] {
        let record = one(text);
        assert_eq!(record.game.position().to_string(), POSITION, "{text}");
        assert_eq!((&*record.black, record.ending), ("", None), "{text}");
    }
}

#[test]
fn a_variant_is_inferred_only_when_one_fits() {
    let variant = |text: &str| one(text).game.position().variant();
    assert_eq!(variant("a2b3"), Variant::Breakthrough);
    assert_eq!(
        variant("[Site \"littlegolem.net\"] 1. a2-a3 *"),
        Variant::Breakthrough
    );
    assert_eq!(variant(&format!("{RANK_FIVE} i7i6")), Variant::HasamiModern);
    for text in [
        "a2a3",
        "a2a3 a8a7",
        RANK_FIVE,
        "[Variant \"Hasami Shogi\"] a2a3",
    ] {
        assert_eq!(refusal(text).cause, Cause::AmbiguousVariant, "{text}");
    }
}

#[test]
fn the_given_variant_is_for_games_that_name_none() {
    let text = format!("{RANK_FIVE} *\n[Variant \"HT\"]\n{RANK_FIVE}");
    let games = record::read(&text, Some(Variant::HasamiClassic));
    let endings: Vec<_> = games.map(|game| game.unwrap().ending).collect();
    assert_eq!(endings, [won(Black, Reason::FiveInARow), None]);
}

#[test]
fn the_board_overrules_the_text() {
    let record = one(&format!(
        "[Variant \"HS\"][Result \"white-wins\"] {RANK_FIVE} draw"
    ));
    assert_eq!(record.ending, won(Black, Reason::FiveInARow));
}

#[test]
fn results_are_read_as_people_write_them() {
    for (result, ending) in [
        ("1-0", won(Black, Reason::Unknown)),
        ("0–1 on time", won(White, Reason::Unknown)),
        ("\nResult: 0-1", won(White, Reason::Unknown)),
        ("\nWhite wins.", won(White, Reason::Unknown)),
        ("Resigns", won(Black, Reason::Resignation)),
        ("resign 0-1", won(White, Reason::Resignation)),
        ("\nBlack resigns", won(White, Reason::Resignation)),
        (
            "1/2-1/2",
            Some(Ending {
                winner: None,
                reason: Reason::Unknown,
            }),
        ),
        ("\nDraw offered", None),
    ] {
        assert_eq!(one(&format!("{MOVES} {result}")).ending, ending, "{result}");
    }
}
