//! A real Prometheus scrapes a cluster, loads the alert rules and answers the dashboard's queries.

use std::{
    collections::BTreeSet,
    fs,
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use turnstone_api::v1::Variant;
use turnstone_test_stores::{Process, free_port};

use crate::harness::{plain_http::send, *};

cluster_tests!(prometheus_has_every_metric_that_the_alerts_and_the_dashboard_use);

const ALERTS: &str = include_str!("../../../deploy/monitoring/alerts.yaml");
const DASHBOARD: &str = include_str!("../../../deploy/monitoring/dashboard.json");

async fn prometheus_has_every_metric_that_the_alerts_and_the_dashboard_use() {
    let mut targets = Vec::new();
    let front = Site::start(BackEnd::Embedded);
    let mut cluster = Cluster::start_with(
        "gateway player game ladder matchmaking matchmaking tournament bot event",
        false,
        |command| {
            targets.push(format!("127.0.0.1:{}", free_port()));
            command.args(["--metrics-listen", targets.last().unwrap()]);
            command.args(["--probe-url", &front.url]);
        },
    )
    .await;
    let folder = tempfile::tempdir().unwrap();
    let address = format!("127.0.0.1:{}", free_port());
    let settings = json!({
        "global": { "scrape_interval": "1s", "evaluation_interval": "1s" },
        "rule_files": ["alerts.yaml"],
        "scrape_configs": [{ "job_name": "turnstone", "static_configs": [{ "targets": targets }] }],
    });
    fs::write(folder.path().join("prometheus.yml"), settings.to_string()).unwrap();
    fs::write(folder.path().join("alerts.yaml"), ALERTS).unwrap();
    let _prometheus = Process::spawn(
        Command::new("prometheus")
            .args([
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address",
                &address,
            ])
            .current_dir(&folder)
            .stderr(Stdio::null()),
    );
    eventually("Prometheus listens", async || {
        tokio::net::TcpStream::connect(&address).await.ok()
    })
    .await;
    let has_series = async |query: &str| {
        let form: String = query.bytes().map(|byte| format!("%{byte:02x}")).collect();
        let answer = send(
            &format!("http://{address}"),
            "GET",
            &format!("/api/v1/query?query={form}"),
            &[],
            "",
        )
        .await;
        assert_ne!(answer.status, 400, "{query}");
        (answer.status == 200 && answer.json()["data"]["result"] != json!([])).then_some(())
    };

    let [ada, bob] = cluster.register(["ada", "bob"]).await;
    let mut stream = ada
        .games()
        .watch_my_games(turnstone_api::v1::WatchMyGamesRequest {})
        .await
        .unwrap()
        .into_inner();
    next(&mut stream).await.unwrap();
    for _ in 0..4 {
        ada.meet(&bob, Variant::Breakthrough, None)
            .await
            .play("a2a3")
            .await;
    }
    ada.queue(None).await;
    ada.get_game("unknown").await.unwrap_err();

    let is_name = |character: char| character.is_ascii_lowercase() || character == '_';
    let words = [ALERTS, DASHBOARD]
        .into_iter()
        .flat_map(|text| text.split(move |c| !is_name(c)));
    for metric in words
        .filter(|word| word.starts_with("turnstone_"))
        .collect::<BTreeSet<_>>()
    {
        eventually(metric, async || has_series(metric).await).await;
    }
    for panel in serde_json::from_str::<Value>(DASHBOARD).unwrap()["panels"]
        .as_array()
        .unwrap()
    {
        let query = panel["targets"][0]["expr"].as_str().unwrap();
        eventually(query, async || has_series(query).await).await;
    }
    for fact in [
        r#"max(turnstone_queue_depth{pool="KB:259200:rated"}) == 1"#,
        r#"sum(turnstone_pairings_total{result="paired"}) == 4"#,
        r#"count(turnstone_calls_total{layer="service", rpc="MatchmakingService/CreateTicket"}) == 2"#,
        "absent(ALERTS)",
    ] {
        eventually(fact, async || has_series(fact).await).await;
    }

    cluster.redis.stop();
    cluster.replica("player", 0).process.kill();
    cluster.replica("ladder", 0).process.kill();
    for alert in [
        "TurnstoneRedisDown",
        "TurnstoneMovesBlocked",
        "TurnstoneServiceMissing",
    ] {
        eventually(alert, async || {
            has_series(&format!(r#"ALERTS{{alertname="{alert}"}}"#)).await
        })
        .await;
    }
}
