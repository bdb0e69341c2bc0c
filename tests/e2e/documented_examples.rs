//! Runs the shell examples that call a server, as they are printed but for the port.

use std::process::Command;

use turnstone_test_stores::run;

use crate::harness::{plain_http::authority, *};

fn run_examples(page: &str) -> String {
    let site = Site::start_with(BackEnd::Embedded, &["--webhook-network=127.0.0.1"]);
    let key = page
        .contains("$KEY")
        .then(|| site.key("studio", "players,games,events"));
    let key = key.as_ref().and_then(|key| key.token()).unwrap_or_default();
    let page = page.replace("https://studio.example.org", &site.url);
    let blocks = page
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split_once("```").unwrap().0);
    let script: String = blocks
        .filter(|block| block.contains("curl ") || block.contains("call "))
        .collect();
    run(Command::new("bash").env("KEY", key).args([
        "-euo",
        "pipefail",
        "-c",
        &script.replace("127.0.0.1:8080", authority(&site.url)),
    ]))
}

#[test]
#[ignore = "needs curl, jq and grpcurl: use tests/run"]
fn the_readme_plays_a_rated_game() {
    let output = run_examples(include_str!("../../README.md"));
    for expected in [
        "END_REASON_RESIGNATION",
        "1662.3",
        "turnstone.v1.GameService\n",
        "\"legalMoves\"",
    ] {
        assert!(output.contains(expected), "no {expected} in:\n{output}");
    }
}

#[test]
#[ignore = "needs curl, jq and grpcurl: use tests/run"]
fn the_api_page_shows_real_errors_and_streams() {
    let output = run_examples(include_str!("../../docs/api.md"));
    for expected in ["\"reason\": \"ILLEGAL_MOVE\"", "\"synced\""] {
        assert!(output.contains(expected), "no {expected} in:\n{output}");
    }
}

#[test]
#[ignore = "needs curl, jq and grpcurl: use tests/run"]
fn the_playing_page_triggers_a_conditional_move() {
    assert!(run_examples(include_str!("../../docs/playing.md")).contains(r#"["c2c3","d7d6"]"#));
}

#[tokio::test]
#[ignore = "needs curl, jq and grpcurl: use tests/run"]
async fn the_pages_for_integrations_adjudicate_a_game_and_make_a_webhook() {
    let output = run_examples(
        &[
            include_str!("../../docs/keys.md"),
            include_str!("../../docs/events.md"),
        ]
        .concat(),
    );
    for expected in [
        r#"["Ада","鮑勃"]"#,
        "END_REASON_ADJUDICATION",
        "\"0000",
        "whsec_",
    ] {
        assert!(output.contains(expected), "no {expected} in:\n{output}");
    }
}
