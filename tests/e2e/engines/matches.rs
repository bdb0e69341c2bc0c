use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;
use turnstone_rules_core::{
    Variant,
    record::{self, Reason, Record},
};
use turnstone_test_stores::run;

use super::{ours, scripted};
use crate::{command_line::complaint, harness::turnstone};

/// No test's engine is late by accident, however busy the machine.
const PATIENT: &str = "--margin=60000";

fn play(variant: &str, [first, second]: [&str; 2], options: &[&str]) -> (Value, Vec<Record>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut command = turnstone();
    command.args([
        "match",
        variant,
        "--engine",
        first,
        "--engine",
        second,
        "--json",
        "--records",
    ]);
    let printed = run(command.arg(file.path()).args(options));
    assert!(printed.starts_with("{\"wins\":"), "{printed}");
    let records = fs::read_to_string(&file).unwrap();
    let records = record::read(&records, None).map(Result::unwrap).collect();
    (serde_json::from_str(&printed).unwrap(), records)
}

fn tag<'a>(record: &'a Record, name: &str) -> &'a str {
    &record.tags.iter().find(|(own, _)| own == name).unwrap().1
}

#[test]
fn equal_engines_split_each_pair_of_every_game() {
    for variant in Variant::ALL {
        let options = ["--games=4", "--nodes=50", "--concurrency=2", PATIENT];
        let (result, mut records) = play(variant.code(), [&ours(""); 2], &options);
        assert_eq!(
            (&result["pairs"], &result["score"]),
            (&json!([0, 0, 2, 0, 0]), &json!(0.5)),
            "{variant}"
        );
        records.sort_by_key(|record| tag(record, "Round").to_owned());
        assert_eq!(
            (&records[0].game, &records[0].black),
            (&records[1].game, &records[1].white)
        );
        assert_ne!(records[0].game, records[2].game);
        assert!(records.iter().all(|record| record.game.outcome().is_some()));
    }
}

#[test]
fn a_clear_lead_ends_the_sprt_early_on_a_clock() {
    let options = [
        "--games=400",
        "--clock=30+0.1",
        "--sprt=0,200",
        "--first-option=Level=3",
        PATIENT,
    ];
    let (result, records) = play("KB", [&ours(""), &ours("--level 1")], &options);
    assert_eq!(result["sprt"]["accepted"], "H1", "{result}");
    assert!(records.len() < 100 && records.len() % 2 == 0 && result["games"] == records.len());
    assert!(result["elo_interval"][0].as_f64().unwrap() > 0.0);
}

#[test]
fn a_crash_a_hang_or_an_illegal_move_loses_that_game_with_its_cause() {
    let folder = TempDir::new().unwrap();
    for (name, action, reason, cause) in [
        (
            "crasher",
            "exit 3",
            Reason::Forfeit,
            "crasher stopped (exit status: 3)",
        ),
        (
            "sleeper",
            ":",
            Reason::Timeout,
            "sleeper gave no answer in 1001 ms",
        ),
        (
            "cheat",
            "echo bestmove e2e8",
            Reason::Forfeit,
            "cheat played \"e2e8\": a piece steps one square",
        ),
        (
            "babbler",
            "echo bestmove",
            Reason::Forfeit,
            "babbler played \"\": a move is two squares",
        ),
    ] {
        let engine = scripted(folder.path(), name, action);
        let options = ["--games=1", "--millis=1", "--opening-plies=0"];
        let (result, records) = play("KB", [&engine, &ours("")], &options);
        assert_eq!(
            (&result["losses"], &result["forfeits"]),
            (&json!(1), &json!([1, 0]))
        );
        assert_eq!(records[0].ending.unwrap().reason, reason);
        assert!(tag(&records[0], "Cause").starts_with(cause), "{records:?}");
    }
}

#[test]
fn an_engine_that_crashed_plays_the_next_game_from_a_listed_opening() {
    let folder = TempDir::new().unwrap();
    let engine = scripted(
        folder.path(),
        "flaky",
        "if [ -e crashed ]; then echo bestmove a7a8; else touch crashed; exit; fi",
    );
    let openings = folder.path().join("openings.txt");
    fs::write(&openings, "[Position \"7w/b7/8/8/8/8/8/8 b\"]\n").unwrap();
    let options = [
        "--games=4",
        "--openings",
        openings.to_str().unwrap(),
        PATIENT,
    ];
    let (result, _) = play("KB", [&engine, &ours("")], &options);
    assert_eq!(
        (&result["wins"], &result["losses"], &result["forfeits"]),
        (&json!(1), &json!(3), &json!([1, 0]))
    );
}

#[test]
fn a_match_that_cannot_begin_says_why() {
    let own = ours("");
    for (options, cause) in [
        (
            vec!["--engine", "no-such-engine"],
            "the engine no-such-engine could not be started",
        ),
        (vec!["--engine", "true"], "the engine true stopped"),
        (
            vec!["--engine", &own, "--second-option", "Colour=red"],
            "has no option \"Colour\"",
        ),
        (vec![], "give --engine twice"),
    ] {
        let said = complaint(&[vec!["match", "KB", "--engine", &own], options].concat());
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
#[ignore = "needs Fairy-Stockfish: use tests/run"]
fn fairy_stockfish_plays_breakthrough_over_uci() {
    for limit in ["--millis=5", "--clock=0.5+0.01"] {
        let (result, records) = play(
            "KB",
            ["fairy-stockfish", &ours("--level 1")],
            &["--games=2", limit, PATIENT],
        );
        assert_eq!(result["forfeits"], json!([0, 0]), "{result}");
        assert!(
            records[0].black.starts_with("Fairy-Stockfish") && records[1].game.outcome().is_some()
        );
    }
    let said = complaint(&[
        "match",
        "RV",
        "--engine",
        "fairy-stockfish",
        "--engine",
        &ours(""),
    ]);
    assert!(said.contains("does not list reversi"), "{said}");
}
