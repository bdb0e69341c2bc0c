use super::*;

on_both_back_ends!(
    migrations_run_once_however_many_start_together,
    a_release_opens_a_newer_schema_only_if_it_may,
    a_database_that_ran_another_form_of_a_migration_is_refused,
    an_index_is_built_once_even_after_a_failed_try,
);

const COMPATIBLE: Migration = Migration {
    sql: "UPDATE things SET count = count + 1",
    oldest_reader: 1,
};
const INCOMPATIBLE: Migration = Migration {
    sql: "ALTER TABLE things DROP COLUMN data",
    oldest_reader: 2,
};

const INDEX: Migration = Migration {
    sql: "-- For the count.\nCREATE UNIQUE INDEX CONCURRENTLY things_by_count ON things (count)",
    oldest_reader: 1,
};

async fn migrations_run_once_however_many_start_together(back_end: BackEnd) {
    let (database, _store) = open(back_end).await;
    let starts = (0..8).map(|_| database.migrate(schema(&[FIRST, COMPATIBLE])));
    assert!(join_all(starts).await.iter().all(Result::is_ok));
    assert_eq!(count(&database).await, 1);
}

async fn a_release_opens_a_newer_schema_only_if_it_may(back_end: BackEnd) {
    let (database, _store) = open(back_end).await;
    database
        .migrate(schema(&[FIRST, COMPATIBLE]))
        .await
        .unwrap();
    database.migrate(schema(&[FIRST])).await.unwrap();

    database
        .migrate(schema(&[FIRST, COMPATIBLE, INCOMPATIBLE]))
        .await
        .unwrap();
    database
        .migrate(schema(&[FIRST, COMPATIBLE]))
        .await
        .unwrap();
    let refusal = database
        .migrate(schema(&[FIRST]))
        .await
        .unwrap_err()
        .to_string();
    assert!(refusal.contains("too old to open them. Run "), "{refusal}");
    assert_eq!(count(&database).await, 1);
}

async fn a_database_that_ran_another_form_of_a_migration_is_refused(back_end: BackEnd) {
    const EDITED: Migration = Migration {
        sql: "CREATE TABLE things (id TEXT NOT NULL PRIMARY KEY, count BIGINT NOT NULL)",
        ..FIRST
    };
    let (database, _store) = open(back_end).await;
    let refusal = database.migrate(schema(&[EDITED, COMPATIBLE])).await;
    let refusal = refusal.unwrap_err().to_string();
    assert!(refusal.contains("whose migration 1 differs"), "{refusal}");
    assert_eq!(count(&database).await, 0);
}

const SAME_COUNT: &str =
    "INSERT INTO things (id, count) SELECT 'b', count FROM things WHERE id = 'a'";

async fn an_index_is_built_once_even_after_a_failed_try(back_end: BackEnd) {
    let (database, _store) = open(back_end).await;
    // On PostgreSQL, this leaves an index that is not valid.
    database.run(SAME_COUNT, params![]).await.unwrap();
    database.migrate(schema(&[FIRST, INDEX])).await.unwrap_err();
    database
        .run("DELETE FROM things WHERE id = 'b'", params![])
        .await
        .unwrap();

    let starts = (0..4).map(|_| database.migrate(schema(&[FIRST, INDEX, COMPATIBLE])));
    join_all(starts).await.into_iter().for_each(Result::unwrap);
    assert_eq!(count(&database).await, 1);
    database.run(SAME_COUNT, params![]).await.unwrap_err();
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL: use tests/run"]
async fn writes_go_on_while_a_migration_builds_an_index() {
    // The index of a row cannot be made while the test holds this lock.
    const SLOW_INDEX: Migration = Migration {
        sql: "CREATE INDEX CONCURRENTLY things_slowly ON things (slowly(id))",
        oldest_reader: 1,
    };
    let store = PostgresDatabase::create();
    let database = Database::open_postgres(&store.url(), 8).unwrap();
    database.migrate(schema(&[FIRST])).await.unwrap();
    store.execute(
        "CREATE FUNCTION slowly(id TEXT) RETURNS TEXT IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN
            IF id = 'a' THEN PERFORM pg_advisory_xact_lock_shared(1); END IF; RETURN id; END $$",
    );
    let holder = Database::open_postgres(&store.url(), 1).unwrap();
    holder
        .query("SELECT 1 FROM pg_advisory_lock(1)", params![])
        .await
        .unwrap();
    let write_meanwhile = async {
        let is_building =
            "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objid = 1 AND NOT granted
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
        while !database.exists(is_building, params![]).await.unwrap() {
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
        let written = database.run(SAME_COUNT, params![]).await;
        holder
            .query("SELECT 1 FROM pg_advisory_unlock(1)", params![])
            .await
            .unwrap();
        written
    };
    let (migrated, written) = tokio::join!(
        database.migrate(schema(&[FIRST, SLOW_INDEX])),
        write_meanwhile
    );
    migrated.unwrap();
    written.unwrap();
}
