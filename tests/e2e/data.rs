//! Backups, restores, and the move from SQLite to PostgreSQL.

use std::{fs, process::Command};

use tempfile::TempDir;
use turnstone_api::v1::{self, Variant};
use turnstone_test_stores::run;

use crate::{command_line::complaint, harness::*};

/// A site with something in every part of it.
struct History {
    players: [Player; 2],
    running: v1::Game,
    waiting: v1::Ticket,
    rating: v1::Rating,
}

impl History {
    async fn make(site: &Site) -> Self {
        let [ada, bob] = site.register(["Ada", "bob"]).await;
        let mut running = ada.meet(&bob, Variant::HasamiModern, None).await;
        running.play("a2a3 a8a7 b2b5").await;
        ada.meet(&bob, Variant::Breakthrough, None)
            .await
            .lose(&bob)
            .await;
        let waiting = ada
            .create_ticket(Variant::HasamiClassic, None, true)
            .await
            .unwrap();
        Self {
            rating: ada.rating_after(1).await,
            players: [ada, bob],
            running: running.game,
            waiting,
        }
    }

    /// The old tokens, passwords, game, rating and ticket all work on `site`.
    async fn continue_on(&self, site: &Site) {
        let [ada, bob] = self
            .players
            .each_ref()
            .map(|player| player.through(&site.url));
        assert_eq!(
            site.visitor().login("ada", PASSWORD).await.unwrap().1.name,
            "Ada"
        );
        assert_eq!(ada.rating_after(1).await.rating, self.rating.rating);
        let mut table = Table::of(&self.running.id, [&ada, &bob]).await;
        assert_eq!(
            (&table.game.moves, table.game.version),
            (&self.running.moves, self.running.version)
        );
        assert!(
            seconds(table.game.clocks.unwrap().deadline)
                >= seconds(self.running.clocks.unwrap().deadline)
        );
        table.play("i8i7").await;
        let ticket = bob
            .create_ticket(Variant::HasamiClassic, None, true)
            .await
            .unwrap();
        assert_eq!(
            bob.await_ticket(&ticket.id).await.unwrap().game_id,
            ada.ticket(&self.waiting.id).await.game_id
        );
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_backup_of_a_busy_server_is_restored() {
    let site = Site::start(BackEnd::Embedded);
    let history = History::make(&site).await;
    let [cyd, dee] = site.register(["cyd", "dee"]).await;
    let busy = tokio::spawn(async move {
        loop {
            let table = cyd.host(&dee, per_move(DAY), true).await;
            cyd.resign(&table.game.id).await.unwrap();
        }
    });

    let folder = TempDir::new().unwrap();
    let file = folder.path().join("turnstone.db");
    let back_up = [
        "backup",
        file.to_str().unwrap(),
        &site.stores.arguments()[0],
    ];
    run(turnstone().args(back_up));
    assert!(!busy.is_finished());
    busy.abort();
    assert!(complaint(&back_up).contains("exists already"));
    assert!(complaint(&["backup", "copy.db"]).contains("--data-dir"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);

    history
        .continue_on(&Site::start_on(Stores::Embedded(folder), &[]))
        .await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn a_dump_of_postgres_is_restored() {
    let site = Site::start(BackEnd::Cluster);
    let fresh = Stores::new(BackEnd::Cluster);
    let history = History::make(&site).await;
    let (Stores::Cluster(source, _), Stores::Cluster(target, _)) = (&site.stores, &fresh) else {
        unreachable!()
    };
    let dump = tempfile::NamedTempFile::new().unwrap();
    run(Command::new("pg_dump")
        .args(["--format=custom", &source.url(), "--file"])
        .arg(dump.path()));
    run(Command::new("pg_restore")
        .args([
            "--single-transaction",
            "--no-owner",
            "--dbname",
            &target.url(),
        ])
        .arg(dump.path()));
    history.continue_on(&Site::start_on(fresh, &[])).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn an_embedded_site_moves_to_postgres_and_redis_whole_or_not_at_all() {
    let mut site = Site::start(BackEnd::Embedded);
    let target = Stores::new(BackEnd::Cluster);
    let history = History::make(&site).await;
    let migrate = [
        vec!["migrate-data".into()],
        site.stores.arguments(),
        target.arguments(),
    ]
    .concat();
    assert!(complaint(&migrate).contains("another Turnstone is using"));
    site.binary().process.kill();

    // A table that PostgreSQL lacks fails the move near its end.
    let Stores::Embedded(folder) = &site.stores else {
        unreachable!()
    };
    let alter = async |sql| {
        turnstone_storage::Database::open_sqlite(folder.path())
            .unwrap()
            .write(sql, vec![])
            .await
            .unwrap()
    };
    alter("CREATE TABLE zoo (id BIGINT)").await;
    assert!(complaint(&migrate).contains("nothing was moved"));
    alter("DROP TABLE zoo -- /* small table */").await;

    let report = run(turnstone().args(&migrate));
    assert!(
        report.contains(" 2  games\n") && report.contains(" 5  tickets\n"),
        "{report}"
    );
    assert!(complaint(&migrate).contains("already has Turnstone's tables"));
    fs::remove_dir_all(folder).unwrap();
    history.continue_on(&Site::start_on(target, &[])).await;
}
