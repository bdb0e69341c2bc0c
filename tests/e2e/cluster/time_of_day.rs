//! Machines whose time of day is wrong, as libfaketime makes it.

use std::{fs, path::Path, process::Command, time::Instant};

use tempfile::TempDir;
use turnstone_api::v1::{Color, EndReason};
use turnstone_test_stores::{free_port, run};

use crate::{clocks::black_remaining, harness::*};

cluster_tests!(
    jumps_neither_cost_nor_freeze_a_clock,
    a_skewed_replica_neither_costs_nor_freezes_a_clock
);

/// Its time of day is off by what the file `offset` says at each moment, such as `+2h`.
fn server(stores: &Stores, offset: &Path) -> Binary {
    let library = run(Command::new("faketime").args(["-m", "-f", "+0", "printenv", "LD_PRELOAD"]));
    let mut command = turnstone();
    command
        .args(stores.arguments())
        .arg(format!("--listen=127.0.0.1:{}", free_port()));
    command
        .env("LD_PRELOAD", library.trim())
        .env("FAKETIME_TIMESTAMP_FILE", offset);
    command
        .env("FAKETIME_NO_CACHE", "1")
        .env("DONT_FAKE_MONOTONIC", "1");
    Binary::launch(command).ready()
}

fn set_offset(file: &Path, offset: &str) {
    let draft = file.with_extension("new");
    fs::write(&draft, offset).unwrap();
    fs::rename(draft, file).unwrap();
}

/// Black's clock in a game of 600 seconds, which has run for no longer than since `started`.
struct Watched {
    game_id: String,
    started: Instant,
}

impl Watched {
    async fn start(black: &Player, white: &Player) -> Self {
        let started = Instant::now();
        let mut table = black.host(white, fischer(600, 0), false).await;
        table.play("a2a3 a7a6").await;
        Self {
            game_id: table.game.id,
            started,
        }
    }

    /// `offset` is that of the server which `viewer` calls, in seconds.
    async fn assert_runs_and_is_fair(&self, viewer: &Player, offset: f64) {
        let mut first = None;
        eventually("the clock runs", async || {
            let game = viewer.get_game(&self.game_id).await.unwrap();
            let left = black_remaining(&game);
            assert!(
                600.0 - left <= self.started.elapsed().as_secs_f64() + 0.01,
                "{left} s are left"
            );
            let now = seconds(Some(std::time::SystemTime::now().into()));
            assert!(
                (seconds(game.clocks.unwrap().as_of) - now - offset).abs() < 60.0,
                "the offset holds"
            );
            // Longer than a clock can run without a report.
            (*first.get_or_insert(left) - left > 1.1).then_some(())
        })
        .await;
    }
}

async fn jumps_neither_cost_nor_freeze_a_clock() {
    let folder = TempDir::new().unwrap();
    let offset = folder.path().join("offset");
    set_offset(&offset, "+0");
    let stores = Stores::new(BackEnd::Embedded);
    let mut server = server(&stores, &offset);
    let [ada, bob] = Player::register_all(&server.url, ["ada", "bob"]).await;
    let clock = Watched::start(&ada, &bob).await;
    for seconds in [0.8, 40.0 * DAY as f64, 0.0, -3600.0] {
        set_offset(&offset, &format!("{seconds:+}"));
        clock.assert_runs_and_is_fair(&ada, seconds).await;
    }
    set_offset(&offset, "+0");
    server.process.kill();
    server.start_again();
    clock.assert_runs_and_is_fair(&ada, 0.0).await;

    let mut table = ada.host(&bob, per_move(5), false).await;
    table.play("a2a3 a7a6").await;
    assert_eq!(
        result(table.await_end().await),
        (Color::White, EndReason::Timeout)
    );
}

async fn a_skewed_replica_neither_costs_nor_freezes_a_clock() {
    let folder = TempDir::new().unwrap();
    let stores = Stores::new(BackEnd::Cluster);
    let replica = |seconds: f64| {
        let offset = folder.path().join(format!("offset{seconds}"));
        set_offset(&offset, &format!("{seconds:+}"));
        server(&stores, &offset)
    };
    let right = replica(0.0);
    let [ada, bob] = Player::register_all(&right.url, ["ada", "bob"]).await;
    let clock = Watched::start(&ada, &bob).await;
    for seconds in [3600.0, -3600.0] {
        let skewed = replica(seconds);
        clock
            .assert_runs_and_is_fair(&ada.through(&skewed.url), seconds)
            .await;
        clock.assert_runs_and_is_fair(&ada, 0.0).await;

        let started_there =
            Watched::start(&ada.through(&skewed.url), &bob.through(&skewed.url)).await;
        drop(skewed);
        started_there.assert_runs_and_is_fair(&ada, 0.0).await;
    }
}
