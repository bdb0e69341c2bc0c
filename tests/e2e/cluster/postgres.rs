//! PostgreSQL as providers offer it.

use futures_util::future::join_all;
use turnstone_storage::{Database, Read, Transaction};
use turnstone_test_stores::{PgBouncer, PostgresDatabase};

use crate::{command_line::complaint, harness::*};

cluster_tests!(
    games_are_played_through_pgbouncer_in_transaction_mode,
    settings_reach_each_statement_through_pgbouncer_and_nobody_elses,
    a_pgbouncer_that_loses_prepared_statements_is_named_at_the_start,
    a_latin1_database_is_named_as_the_cause,
);

const TRANSACTION_MODE: &str = "pool_mode = transaction\ndefault_pool_size = 3";

fn settings(url: &str) -> Vec<String> {
    vec![
        "--listen=127.0.0.1:0".into(),
        format!("--database-url={url}"),
    ]
}

async fn games_are_played_through_pgbouncer_in_transaction_mode() {
    let postgres = PostgresDatabase::create();
    // Each transaction gets another server connection than the last.
    let pooler = PgBouncer::start(
        &postgres.url(),
        &format!("{TRANSACTION_MODE}\nserver_round_robin = 1"),
    );
    let server = Binary::serve(settings(&pooler.url));
    let [ada, bob] = Player::register_all(&server.url, ["ada", "bob"]).await;
    let games = (0..8).map(async |_| {
        let mut table = ada.host(&bob, None, true).await;
        table.play("h2h3 h7h6 g2g3 g7g6").await;
        table.lose(&bob).await;
    });
    join_all(games).await;
    crate::ratings::assert_unbroken_history(&ada, 8).await;
}

async fn settings_reach_each_statement_through_pgbouncer_and_nobody_elses() {
    const READ: &str = "SELECT current_setting('synchronous_commit') || ' ' || current_setting('statement_timeout')
        || ' ' || current_setting('transaction_isolation')";
    let postgres = PostgresDatabase::create();
    let url = postgres.url();
    let name = url.rsplit_once('/').unwrap().1;
    postgres.execute(&format!(
        "ALTER DATABASE {name} SET synchronous_commit = off;
         ALTER DATABASE {name} SET default_transaction_isolation = serializable"
    ));
    let poolers = ["", "ignore_startup_parameters = options"].map(|more| {
        PgBouncer::start(
            &url,
            &format!("pool_mode = transaction\ndefault_pool_size = 1\n{more}"),
        )
    });
    for url in [&url, &poolers[0].url, &poolers[1].url] {
        let database = Database::open_postgres(url, 2).unwrap();
        let alone: String = database.value(READ, vec![]).await.unwrap();
        let read = |tx: Transaction| async move { tx.value::<String>(READ, vec![]).await };
        assert_eq!(
            [alone, database.transaction(&[], read).await.unwrap()],
            ["on 10s read committed"; 2]
        );
        let others = turnstone_test_stores::run(
            std::process::Command::new("psql").args([url, "-XAtc", READ]),
        );
        assert_eq!(others.trim(), "off 0 serializable");
    }
}

async fn a_pgbouncer_that_loses_prepared_statements_is_named_at_the_start() {
    let postgres = PostgresDatabase::create();
    // As every version before 1.21 does.
    let pooler = PgBouncer::start(
        &postgres.url(),
        &format!("{TRANSACTION_MODE}\nmax_prepared_statements = 0"),
    );
    let said = complaint(&settings(&pooler.url));
    assert!(said.contains("PgBouncer must be 1.21 or later"), "{said}");

    let in_session_mode = PgBouncer::start(&postgres.url(), "max_prepared_statements = 0");
    Player::register(&Binary::serve(settings(&in_session_mode.url)).url, "ada").await;
}

async fn a_latin1_database_is_named_as_the_cause() {
    let postgres = PostgresDatabase::create_with("TEMPLATE template0 ENCODING 'LATIN1'");
    let said = complaint(&settings(&postgres.url()));
    assert!(said.contains("the database's encoding is LATIN1"), "{said}");
}
