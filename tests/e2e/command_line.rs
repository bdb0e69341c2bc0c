use std::{fs, net::TcpListener};

use tempfile::TempDir;
use turnstone_storage::{Database, params};
use turnstone_test_stores::run;

use crate::harness::*;

on_both_back_ends!(a_database_from_a_later_release_stops_the_start);

/// What a command that must fail says.
pub fn complaint(arguments: &[impl AsRef<std::ffi::OsStr>]) -> String {
    let folder = TempDir::new().unwrap();
    let output = turnstone()
        .args(arguments)
        .current_dir(&folder)
        .output()
        .unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        !output.status.success() && output.stdout.is_empty() && !said.contains("panicked"),
        "{said}"
    );
    said
}

#[test]
fn perft_prints_its_count_last() {
    let perft = |arguments: &[&str]| run(turnstone().arg("perft").args(arguments));
    assert_eq!(perft(&["kb", "4"]), "256036\n");
    assert_eq!(perft(&["Hasami-Modern", "3", "--threads", "3"]), "177272\n");
    assert_eq!(perft(&["KB", "0"]), "1\n");
    assert_eq!(
        perft(&["KB", "1", "--position", "7w/8/8/8/3b4/8/8/8 b"]),
        "3\n"
    );
    assert!(complaint(&["perft", "chess", "1"]).contains("KB (breakthrough)"));
    assert!(
        complaint(&["perft", "HS", "1", "--position", "8/8 b"]).contains("this game has 9 ranks")
    );
}

#[tokio::test]
async fn without_arguments_it_serves_by_its_variables() {
    let folder = TempDir::new().unwrap();
    let mut command = turnstone();
    command
        .current_dir(&folder)
        .env("TURNSTONE_LISTEN", "127.0.0.1:0")
        .env("TURNSTONE_NO_RATE_LIMITS", "1");
    let mut binary = Binary::launch(command).ready();
    Player::register(&binary.url, "ada").await;
    assert!(folder.path().join("turnstone-data/turnstone.db").exists());
    assert!(
        tokio::task::spawn_blocking(move || binary.terminate())
            .await
            .unwrap()
            .success()
    );
}

#[test]
fn a_start_that_cannot_work_says_what_to_do() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let said = complaint(&["--listen", &taken.local_addr().unwrap().to_string()]);
    assert!(
        said.contains("is already in use") && said.contains("--listen"),
        "{said}"
    );

    let folder = TempDir::new().unwrap();
    let with_data_dir = |path: &std::path::Path| {
        complaint(&["--listen=127.0.0.1:0", "--data-dir", path.to_str().unwrap()])
    };
    fs::write(
        folder.path().join("turnstone.db"),
        "not a database, but somebody's file",
    )
    .unwrap();
    assert!(
        with_data_dir(&folder.path().join("turnstone.db/below-a-file"))
            .contains("Make it writable")
    );
    assert!(with_data_dir(folder.path()).contains("restore a backup"));
    assert!(
        fs::read_to_string(folder.path().join("turnstone.db"))
            .unwrap()
            .ends_with("somebody's file")
    );

    let site = Site::start(BackEnd::Embedded);
    let Stores::Embedded(in_use) = &site.stores else {
        unreachable!()
    };
    assert!(with_data_dir(in_use.path()).contains("another Turnstone is using"));

    for (setting, advice) in [
        (
            "--database-url=mysql://ada:hunter2@host/db",
            "must look like postgres://",
        ),
        ("--redis-url=hunter2", "must look like redis://"),
        ("--cluster-secret=hunter2 and more", "without spaces"),
        ("--cluster-secret=hunter2", "16 or more"),
        (
            "--cluster-secret=long-enough-by-itself,hunter2",
            "16 or more",
        ),
        ("--services=game", "--cluster-secret"),
        ("--services=chess", "the services are gateway, player"),
        ("--peer=http://game", "a peer looks like"),
    ] {
        let said = complaint(&["serve", "--listen=127.0.0.1:0", setting]);
        assert!(said.contains(advice) && !said.contains("hunter2"), "{said}");
    }
}

async fn a_database_from_a_later_release_stops_the_start(back_end: BackEnd) {
    let mut site = Site::start(back_end);
    site.binary().process.kill();
    let database = match &site.stores {
        Stores::Embedded(folder) => Database::open_sqlite(folder.path()),
        Stores::Cluster(postgres, _) => Database::open_postgres(&postgres.url(), 2),
    };
    let upgrade = "INSERT INTO schema_migrations (service, version, digest, oldest_reader, written_by) VALUES ('game', 99, 0, 98, '9.0.0')";
    database.unwrap().write(upgrade, params![]).await.unwrap();
    let said = complaint(&[site.stores.arguments(), vec!["--listen=127.0.0.1:0".into()]].concat());
    assert!(
        said.contains("Run 9.0.0 or later, or restore a backup"),
        "{said}"
    );
}

#[test]
fn the_operations_page_lists_every_setting() {
    use clap::CommandFactory;
    for setting in turnstone::Settings::command().get_arguments() {
        let flag = setting.get_long().unwrap();
        let variable = setting.get_env().unwrap();
        let row = format!("| `--{flag}` | `{}` |", variable.display());
        assert!(
            include_str!("../../docs/operations.md").contains(&row),
            "{row}"
        );
    }
}
