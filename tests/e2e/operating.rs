//! What an operator gives a process, and reads from it: secrets in files, probes, metrics and logs.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;
use turnstone_test_stores::{PostgresServer, free_port, run};

use crate::harness::{
    plain_http::{metric, send},
    *,
};

on_both_back_ends!(metrics_count_games_players_and_endings);

async fn metrics_count_games_players_and_endings(back_end: BackEnd) {
    let address = format!("127.0.0.1:{}", free_port());
    let mut site = Site::start_with(back_end, &["--metrics-listen", &address]);
    let mut table = site.table(None).await;
    for time_control in [per_move(DAY), per_move(3600), per_move(DAY)] {
        table.black.host(&table.white, time_control, false).await;
    }
    let resignations = r#"turnstone_games_ended_total{reason="resignation"}"#;
    assert_eq!(metric(&address, resignations).await, Some(0.0));
    table.lose(&table.white.clone()).await;
    assert_eq!(metric(&address, resignations).await, Some(1.0));
    eventually("both are here", async || {
        let listed = call!(
            table
                .black
                .profiles()
                .list_players_here(ListPlayersHereRequest {})
        );
        let here = listed
            .await
            .unwrap()
            .profiles
            .into_iter()
            .filter_map(|profile| profile.player);
        (here
            .filter(|player| ["ada", "bob"].contains(&&*player.name))
            .count()
            == 2)
            .then_some(())
    })
    .await;

    // A start counts at once.
    assert!(site.binary().terminate().success());
    site.binary().start_again();
    for (series, expected) in [
        (r#"turnstone_running_games{speed="live"}"#, 1.0),
        (r#"turnstone_running_games{speed="slow"}"#, 2.0),
        ("turnstone_players_here", 2.0),
    ] {
        assert_eq!(
            eventually(series, async || metric(&address, series).await).await,
            expected,
            "{series}"
        );
    }
}

#[tokio::test]
async fn a_calls_log_lines_name_its_game_and_player() {
    let mut site = Site::start_with(
        BackEnd::Embedded,
        &["--log-format=json", "--log-level=debug"],
    );
    let mut table = site.table(None).await;
    table.play("a2a3").await;
    table.black.get_game("a caller's text").await.unwrap_err();
    let log = site.binary().log();
    let lines = log
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let of_move = lines.filter(|line| line["rpc"] == "GameService/MakeMove");
    let named = of_move.map(|line| {
        [
            &line["layer"],
            &line["span"]["game"],
            &line["span"]["player"],
        ]
        .map(Value::clone)
    });
    let expected = ["service", "gateway"].map(|layer| [layer, &table.game.id, &table.black.id]);
    assert_eq!(Vec::from_iter(named), expected);
    assert!(!log.contains("a caller's text"));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL: use tests/run"]
async fn probes_follow_a_database_whose_url_comes_from_a_file() {
    let mut postgres = PostgresServer::start();
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("database-url");
    fs::write(&file, format!("\u{feff}{}\r\n", postgres.url())).unwrap();
    let with_file = || {
        let mut command = turnstone();
        command
            .env("TURNSTONE_DATABASE_URL_FILE", &file)
            .current_dir(&folder);
        command
    };
    let [main, metrics] = [(); 2].map(|()| format!("127.0.0.1:{}", free_port()));
    let statuses = async || {
        let mut statuses = Vec::new();
        for (address, path) in [
            (&main, "/healthz"),
            (&metrics, "/healthz"),
            (&main, "/readyz"),
            (&metrics, "/readyz"),
        ] {
            statuses.push(
                send(&format!("http://{address}"), "GET", path, &[], "")
                    .await
                    .status
                    .as_u16(),
            );
        }
        statuses
    };
    let mut command = with_file();
    command.args(["--listen", &main, "--metrics-listen", &metrics]);
    let binary = Binary::launch(command).ready();
    assert_eq!(statuses().await, [200; 4]);
    Player::register(&binary.url, "ada").await;
    assert!(run(with_file().args(["admin", "grant", "ada"])).contains("ada is an admin"));
    assert!(!run(with_file().args(["serve", "--help"])).contains(&postgres.url()));
    let backup = with_file().args(["backup", "copy.db"]).output().unwrap();
    assert!(String::from_utf8_lossy(&backup.stderr).contains("pg_dump"));

    postgres.crash();
    eventually("it is alive and not ready", async || {
        (statuses().await == [200, 200, 503, 503]).then_some(())
    })
    .await;
}

#[test]
fn a_secrets_file_that_cannot_be_used_is_named_with_the_cause() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("secret");
    let complaint = |variable: &str, is_also_set: bool| {
        let mut command = turnstone();
        command.args(["--listen=no address"]).current_dir(&folder);
        command.env(format!("{variable}_FILE"), &file);
        command.envs(is_also_set.then_some((variable, "hunter2")));
        let output = command.output().unwrap();
        let text = String::from_utf8(output.stderr).unwrap();
        assert!(
            !output.status.success() && !text.contains("hunter2"),
            "{text}"
        );
        text
    };
    for secret in [
        "DATABASE_URL",
        "REDIS_URL",
        "SMTP_URL",
        "CLUSTER_SECRET",
        "OIDC_CLIENT_SECRET",
    ] {
        let text = complaint(&format!("TURNSTONE_{secret}"), false);
        assert!(
            text.contains(&format!("{secret}_FILE, {}", file.display())),
            "{text}"
        );
    }
    let in_utf_16: Vec<_> = "\u{feff}hunter2\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (content, cause) in [
        (&b" \n"[..], "it is empty"),
        (b"hunter2\nhunter2", "more than one line"),
        (b"hunter2\xff", "not UTF-8"),
        (&[b'a'; 70_000], "over 64 KiB"),
        // It is read, and found too short.
        (&in_utf_16, "--cluster-secret is not valid"),
    ] {
        fs::write(&file, content).unwrap();
        let text = complaint("TURNSTONE_CLUSTER_SECRET", false);
        assert!(text.contains(cause), "{text}");
    }
    assert!(complaint("TURNSTONE_CLUSTER_SECRET", true).contains("not both"));
}

#[test]
fn a_providers_secret_without_its_issuer_is_pointed_out() {
    let mut site = Site::start_with(BackEnd::Embedded, &["--oidc-client-secret=hunter2"]);
    let log = site.binary().log();
    assert!(log.contains("no effect without --oidc-issuer"), "{log}");
    assert!(!log.contains("hunter2"), "{log}");
}
