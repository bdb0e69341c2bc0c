//! `turnstone bench` measures and tidies up. No figure of speed is asserted.

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use turnstone_test_stores::run;

use crate::{command_line::complaint, harness::*};

on_both_back_ends!(it_loads_a_running_site_and_closes_its_accounts);

const SHORT: [&str; 5] = ["bench", "--seconds", "2", "--in-flight", "4"];

async fn it_loads_a_running_site_and_closes_its_accounts(back_end: BackEnd) {
    let site = Site::start(back_end);
    let report = run(turnstone()
        .args(SHORT)
        .args(["--json", "--server", &site.url]));
    let report: Value = serde_json::from_str(&report).unwrap();
    let rows = report["rows"].as_array().unwrap();
    let work: Vec<_> = rows.iter().map(|row| row["work"].clone()).collect();
    assert_eq!(
        work,
        ["empty_call", "move", "empty_call", "delivery", "match"]
    );
    let done = |row: usize| rows[row]["done"].as_u64().unwrap();
    assert!(done(0) > 0 && done(1) > 0, "{report}");
    assert_eq!(report["moves_checked"], done(1) + done(3));

    let visitor = site.visitor();
    let found = call!(
        visitor
            .profiles()
            .search_players(SearchPlayersRequest { query: "bench-" })
    );
    assert_eq!(found.await.unwrap().profiles, []);
}

#[test]
fn alone_it_brings_its_own_server_and_leaves_nothing_behind() {
    let folder = TempDir::new().unwrap();
    let table = run(turnstone()
        .args(SHORT)
        .args(["--rate", "20"])
        .env("TURNSTONE_DATABASE_URL", "a real site's")
        .env("OTEL_EXPORTER_OTLP_ENDPOINT", "a real site's")
        .current_dir(&folder));
    let moves = table.lines().find(|line| line.starts_with("Move"));
    assert_eq!(moves.unwrap().split_whitespace().nth(1), Some("20"));
    assert!(
        table.ends_with("acknowledged moves are stored.\n"),
        "{table}"
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_bad_address_is_named() {
    assert!(complaint(&["bench", "--server", "not a url"]).contains("is not a server's URL"));
    let url = format!("http://127.0.0.1:{}", turnstone_test_stores::free_port());
    let sentence = complaint(&["bench", "--server", &url]);
    assert!(
        sentence.contains(&format!("no server answers at {url}")) && !sentence.contains("tonic"),
        "{sentence}"
    );
}

#[test]
fn it_can_measure_one_kind_of_work() {
    let folder = TempDir::new().unwrap();
    let report = run(turnstone()
        .args(SHORT)
        .args(["--only", "move", "--json"])
        .current_dir(&folder));
    let report: Value = serde_json::from_str(&report).unwrap();
    let [row] = &report["rows"].as_array().unwrap()[..] else {
        panic!("{report}")
    };
    assert_eq!(
        (&row["work"], &row["done"]),
        (&"move".into(), &report["moves_checked"])
    );
    assert_eq!(row["resident_bytes"][0].is_u64(), cfg!(target_os = "linux"));
    assert!(complaint(&["bench", "--only", "match", "--rate", "5"]).contains("fixed --rate"));
}

#[test]
fn with_games_ahead_it_starts_none_while_it_times() {
    let folder = TempDir::new().unwrap();
    let output = turnstone()
        .args(["bench", "--only", "move", "--in-flight", "2"])
        .args(["--seconds", "3600", "--games-ahead", "2"])
        .current_dir(&folder)
        .output()
        .unwrap();
    let sentence = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success(), "{sentence}");
    assert!(sentence.contains("give more --games-ahead"), "{sentence}");

    // A game has at least 11 plies, so these 40 moves cannot use them up.
    let table = run(turnstone()
        .args(SHORT)
        .args(["--only", "move", "--rate", "20", "--games-ahead", "1"])
        .current_dir(&folder));
    assert!(table.ends_with("moves are stored.\n"), "{table}");
}

#[test]
fn it_measures_the_memory_of_watchers() {
    if !cfg!(target_os = "linux") {
        assert!(complaint(&["bench", "--watchers", "1"]).contains("needs Linux"));
        return;
    }
    let folder = TempDir::new().unwrap();
    let report = run(turnstone()
        .args(SHORT)
        .args(["--only", "empty-call", "--rate", "5", "--json"])
        // Enough to outweigh the 38 MB that the password hashes may give back meanwhile.
        .args(["--watchers", "2000"])
        .current_dir(&folder));
    let report: Value = serde_json::from_str(&report).unwrap();
    assert!(report["bytes_per_watcher"].as_u64() > Some(0), "{report}");
}

#[test]
fn a_terminal_shows_the_progress() {
    const IN_A_TERMINAL: &str =
        "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
    let folder = TempDir::new().unwrap();
    let screen = run(Command::new("python3")
        .args(["-c", IN_A_TERMINAL])
        .arg(turnstone().get_program())
        .args(SHORT)
        .args(["--only", "move", "--rate", "5"])
        .env("TERM", "xterm")
        .current_dir(&folder));
    assert!(
        screen.contains("Registering players") && screen.contains("0/2 s"),
        "{screen}"
    );
}
