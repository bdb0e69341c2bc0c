#![cfg(test)]

mod migrations;

use std::any::Any;

use futures_util::{FutureExt, future::join_all};
use tokio::sync::oneshot;
use turnstone_storage::{
    Database, DueRows, Error, GuardedWrite, LockKey, Migration, Read, Schema, Transaction, Value,
    params,
};
use turnstone_test_stores::{BackEnd, PostgresDatabase, PostgresServer, on_both_back_ends};

on_both_back_ends!(
    values_come_back_as_they_went_in,
    a_lock_makes_check_then_write_safe,
    a_failed_transaction_leaves_nothing_and_spares_its_neighbours,
    a_commit_goes_on_when_its_caller_leaves,
    one_of_many_guarded_writes_wins,
    each_guarded_write_of_a_batch_has_its_own_fate,
    a_guarded_write_applies_once_whether_or_not_its_narrow_form_holds,
    a_list_can_be_read_as_a_table,
    due_rows_are_found_by_a_key_of_several_columns,
    a_statement_runs_for_each_row_of_parameters,
);

const FIRST: Migration = Migration {
    sql: "CREATE TABLE things (id TEXT NOT NULL PRIMARY KEY, count BIGINT NOT NULL,
              weight DOUBLE PRECISION, data BYTEA);
          INSERT INTO things (id, count) VALUES ('a', 0)",
    oldest_reader: 1,
};

fn schema(migrations: &'static [Migration]) -> Schema {
    Schema {
        service: "test",
        migrations,
    }
}

async fn open(back_end: BackEnd) -> (Database, Box<dyn Any>) {
    let (database, store): (_, Box<dyn Any>) = match back_end {
        BackEnd::Embedded => {
            let folder = tempfile::tempdir().unwrap();
            (
                Database::open_sqlite(folder.path()).unwrap(),
                Box::new(folder),
            )
        }
        BackEnd::Cluster => {
            let store = PostgresDatabase::create();
            (
                Database::open_postgres(&store.url(), 8).unwrap(),
                Box::new(store),
            )
        }
    };
    database.migrate(schema(&[FIRST])).await.unwrap();
    (database, store)
}

const READ_COUNT: &str = "SELECT count FROM things WHERE id = 'a'";
const INCREMENT: &str = "UPDATE things SET count = count + 1 WHERE id = 'a'";

async fn count(database: &Database) -> i64 {
    database.value(READ_COUNT, params![]).await.unwrap()
}

fn swap(id: &str, from: i64, to: Option<i64>) -> GuardedWrite {
    GuardedWrite {
        row: LockKey::new("thing", id),
        sql: "UPDATE things SET count = $3, data = $4 WHERE id = $1 AND count = $2",
        narrow_sql: None,
        params: params![id, from, to, to.map(|to| vec![to as u8])],
        on_applied: Box::new(|| ()),
    }
}

async fn values_come_back_as_they_went_in(back_end: BackEnd) {
    let (database, _store) = open(back_end).await;
    let text = "'; DROP TABLE things; -- $1 é";
    let insert = "INSERT INTO things (data, weight, count, id) VALUES ($4, $3, $2, $1)";
    database
        .write(insert, params![text, i64::MAX, 1500.0, vec![0u8, 255]])
        .await
        .unwrap();

    let select =
        "SELECT id, count, weight, data FROM things WHERE id = ANY($1) ORDER BY count DESC";
    let mut rows = database
        .query(select, params![Value::list([text, "a", "none"])])
        .await
        .unwrap();
    assert_eq!(rows.len(), 2);
    assert_eq!(rows[0].take::<String>().unwrap(), text);
    assert_eq!(rows[0].take::<i64>().unwrap(), i64::MAX);
    assert_eq!(rows[0].take::<f64>().unwrap(), 1500.0);
    assert_eq!(rows[0].take::<Vec<u8>>().unwrap(), [0, 255]);
    assert!(rows[1].take::<i64>().is_err());
}

async fn a_lock_makes_check_then_write_safe(back_end: BackEnd) {
    let (database, _store) = open(back_end).await;
    let a = LockKey::new("thing", "a");
    let b = LockKey::new("thing", "b");
    let orders = [[a, b], [b, a]];
    let increments = (0..40).map(|n| {
        database.transaction(&orders[n % 2], |tx| async move {
            let seen: i64 = tx.value(READ_COUNT, params![]).await?;
            tx.run(
                "UPDATE things SET count = $1 WHERE id = 'a'",
                params![seen + 1],
            )
            .await
        })
    });
    assert!(join_all(increments).await.iter().all(Result::is_ok));
    assert_eq!(count(&database).await, 40);
}

async fn a_failed_transaction_leaves_nothing_and_spares_its_neighbours(back_end: BackEnd) {
    let (database, _store) = open(back_end).await;
    let attempts = (0..40).map(|n| {
        database.transaction(&[], move |tx| async move {
            tx.execute(INCREMENT, params![]).await?;
            match n % 4 {
                0 => Ok(()),
                1 => Err(Error::Fault("refused".into())),
                2 => panic!("a bug in a transaction"),
                _ => {
                    let duplicate = "INSERT INTO things (id, count) VALUES ('a', 0)";
                    let _overlooked = tx.execute(duplicate, params![]).await;
                    Ok(())
                }
            }
        })
    });
    let succeeded: Vec<_> = join_all(attempts).await.iter().map(Result::is_ok).collect();
    assert_eq!(succeeded, [true, false, false, false].repeat(10));
    assert_eq!(count(&database).await, 10);
}

async fn a_commit_goes_on_when_its_caller_leaves(back_end: BackEnd) {
    let (database, _store) = open(back_end).await;
    let (committed, on_commit) = oneshot::channel();
    let write = GuardedWrite {
        on_applied: Box::new(|| committed.send(()).unwrap()),
        ..swap("a", 0, Some(1))
    };
    let _polled_once_and_dropped = database.write_guarded(write).now_or_never();
    on_commit.await.unwrap();
    assert_eq!(count(&database).await, 1);
}

async fn one_of_many_guarded_writes_wins(back_end: BackEnd) {
    let (database, _store) = open(back_end).await;
    let results = join_all((1..=50).map(|n| database.write_guarded(swap("a", 0, Some(n))))).await;
    let winners: Vec<i64> = (1..)
        .zip(results)
        .filter_map(|(n, won)| won.unwrap().then_some(n))
        .collect();
    assert_eq!(winners, [count(&database).await]);
}

async fn each_guarded_write_of_a_batch_has_its_own_fate(back_end: BackEnd) {
    let (database, _store) = open(back_end).await;
    let others = "INSERT INTO things (id, count) VALUES ('b', 0), ('c', 0)";
    database.write(others, params![]).await.unwrap();
    let fates = async |writes: [GuardedWrite; 3]| {
        let results = join_all(writes.map(|write| database.write_guarded(write))).await;
        results.into_iter().map(Result::ok).collect::<Vec<_>>()
    };
    let one_stale = [
        swap("c", 0, Some(3)),
        swap("b", 9, Some(2)),
        swap("a", 0, Some(1)),
    ];
    assert_eq!(
        fates(one_stale).await,
        [Some(true), Some(false), Some(true)]
    );
    let one_bad = [
        swap("a", 1, Some(4)),
        swap("b", 0, None),
        swap("c", 9, Some(6)),
    ];
    assert_eq!(fates(one_bad).await, [Some(true), None, Some(false)]);
    let all = "SELECT count, data FROM things WHERE id >= 'a' ORDER BY id";
    let stored: Vec<(i64, Option<Vec<u8>>)> = database.all(all, params![]).await.unwrap();
    assert_eq!(stored, [(4, Some(vec![4])), (0, None), (3, Some(vec![3]))]);
}

async fn a_guarded_write_applies_once_whether_or_not_its_narrow_form_holds(back_end: BackEnd) {
    let (database, _store) = open(back_end).await;
    for (from, data, applies) in [(0, 7u8, true), (1, 7, true), (1, 7, false), (2, 8, true)] {
        let write = GuardedWrite {
            sql: "UPDATE things SET count = count + 1, data = $3 WHERE id = $1 AND count = $2",
            narrow_sql: Some(
                "UPDATE things SET count = count + 1 WHERE id = $1 AND count = $2 AND data = $3",
            ),
            params: params!["a", from, vec![data]],
            ..swap("a", 0, None)
        };
        assert_eq!(database.write_guarded(write).await.unwrap(), applies);
        let sql = "SELECT count, data FROM things WHERE id = 'a'";
        let stored: Vec<(i64, Vec<u8>)> = database.all(sql, params![]).await.unwrap();
        assert_eq!(stored, [(from + 1, vec![data])]);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: use tests/run"]
async fn a_held_row_holds_up_no_other_write_of_its_batch() {
    let (database, _store) = open(BackEnd::Cluster).await;
    let other = "INSERT INTO things (id, count) VALUES ('b', 0)";
    database.write(other, params![]).await.unwrap();
    let (hold, is_held) = oneshot::channel();
    let (release, is_released) = oneshot::channel();
    let holder = database.transaction(&[], |tx| async move {
        tx.query(&format!("{READ_COUNT} FOR UPDATE"), params![])
            .await?;
        hold.send(()).unwrap();
        is_released.await.unwrap();
        Ok::<_, Error>(())
    });
    let writes = async {
        is_held.await.unwrap();
        let mut write = swap("b", 0, Some(1));
        write.on_applied = Box::new(|| release.send(()).unwrap());
        join_all([swap("a", 0, Some(1)), write].map(|write| database.write_guarded(write))).await
    };
    // PostgreSQL ends a holder that has waited for 3 seconds.
    let (held, written) = tokio::join!(holder, writes);
    held.unwrap();
    assert!(written.into_iter().all(Result::unwrap));
}

async fn a_list_can_be_read_as_a_table(back_end: BackEnd) {
    let (database, _store) = open(back_end).await;
    let sql = "SELECT value, (SELECT COUNT(*) FROM things WHERE id = value)
               FROM unnest(CAST($1 AS TEXT[])) AS value ORDER BY value";
    let counts = database.all::<(String, i64)>(sql, params![Value::list(["b", "a"])]);
    assert_eq!(counts.await.unwrap(), [("a".into(), 1), ("b".into(), 0)]);
}

#[tokio::test]
#[cfg_attr(
    not(debug_assertions),
    ignore = "only debug builds look at query plans"
)]
async fn a_query_without_an_index_is_refused_in_tests() {
    let (database, _store) = open(BackEnd::Embedded).await;
    let refusal = database
        .query("SELECT id FROM things WHERE count = 1", params![])
        .await;
    assert!(
        refusal
            .unwrap_err()
            .to_string()
            .contains("no index serves this query")
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL: use tests/run"]
async fn postgres_starts_no_workers_for_a_range_that_it_takes_to_be_long() {
    let (database, _store) = open(BackEnd::Cluster).await;
    let plan = database.transaction(&[], |tx| async move {
        for sql in [
            "INSERT INTO things (id, count) SELECT md5(n::text), n FROM generate_series(1, 20000) AS n",
            // As a table of millions would, these make workers seem to pay.
            "SET LOCAL parallel_setup_cost = 0",
            "SET LOCAL min_parallel_table_scan_size = 0",
            "SET LOCAL min_parallel_index_scan_size = 0",
        ] {
            tx.execute(sql, params![]).await?;
        }
        tx.all::<String>("EXPLAIN SELECT SUM(count) FROM things WHERE id > '1'", params![]).await
    });
    let plan = plan.await.unwrap().join("\n");
    assert!(
        plan.contains("things_pkey") && !plan.contains("Gather"),
        "{plan}"
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL: use tests/run"]
async fn postgres_does_not_keep_a_plan_that_suits_only_a_tiny_table() {
    let server = PostgresDatabase::create();
    let database = Database::open_postgres(&server.url(), 1).unwrap();
    database.migrate(schema(&[FIRST])).await.unwrap();
    server.execute("ALTER TABLE things SET (autovacuum_enabled = false); ANALYZE things");
    let rows_read_by_a_look_up = || {
        database.transaction(&[], |tx| async move {
            let so_far = "SELECT pg_stat_get_xact_tuples_returned(CAST('things_pkey' AS regclass))";
            let look_up =
                "SELECT count FROM unnest(CAST($1 AS TEXT[])) AS value, things WHERE id = value";
            let before: i64 = tx.value(so_far, params![]).await?;
            tx.query(look_up, params![Value::list(["a"])]).await?;
            turnstone_domain::Result::<_>::Ok(tx.value::<i64>(so_far, params![]).await? - before)
        })
    };
    assert_eq!(rows_read_by_a_look_up().await.unwrap(), 1);
    server
        .execute("INSERT INTO things (id, count) SELECT n, n FROM generate_series(1, 20000) AS n");
    for _ in 0..40 {
        database.ping().await.unwrap();
    }
    assert_eq!(rows_read_by_a_look_up().await.unwrap(), 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: use tests/run"]
async fn a_commit_waits_for_the_disk_whatever_the_database_is_set_to() {
    let store = PostgresServer::start();
    for (set, used) in [("off", "on"), ("remote_apply", "remote_apply")] {
        store.execute(&format!(
            "ALTER DATABASE postgres SET synchronous_commit = {set}"
        ));
        let database = Database::open_postgres(&store.url(), 2).unwrap();
        let mode: String = database
            .value("SELECT current_setting('synchronous_commit')", params![])
            .await
            .unwrap();
        assert_eq!(mode, used);
    }
}

#[tokio::test]
async fn text_that_was_deleted_without_zeroing_leaves_the_file_at_the_next_start() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("turnstone.db");
    let script = "PRAGMA secure_delete = OFF; CREATE TABLE notes (text TEXT);
                  INSERT INTO notes VALUES ('kept'), (printf('%.9000c', 'q')); DELETE FROM notes WHERE text <> 'kept'";
    rusqlite::Connection::open(&file)
        .unwrap()
        .execute_batch(script)
        .unwrap();
    let holds = |text: &str| String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains(text);
    assert!(holds("qqqqqqqq"));
    let _database = Database::open_sqlite(folder.path()).unwrap();
    assert!(holds("kept") && !holds("qqqqqqqq"));
}

async fn a_statement_runs_for_each_row_of_parameters(back_end: BackEnd) {
    let (database, _store) = open(back_end).await;
    let each = async |sql: &'static str, rows: Vec<Vec<Value>>| {
        let run = move |tx: Transaction| async move { tx.each(sql, rows).await };
        let mut found: Vec<(String, i64)> = database.transaction(&[], run).await.unwrap();
        found.sort();
        Vec::from_iter(found.iter().map(|(id, count)| format!("{id}={count}")))
    };
    let insert = "INSERT INTO things (id, count, data) VALUES ($1, $2, $3) ON CONFLICT (id) DO NOTHING RETURNING id, count";
    let rows = vec![
        params!["a", 1, vec![1u8]],
        params!["b", 2, Value::Null],
        params!["c') $1", 3, vec![0u8]],
    ];
    assert_eq!(each(insert, rows).await, ["b=2", "c') $1=3"]);
    let update = "UPDATE things SET count = count + $2 WHERE id = $1 RETURNING id, count";
    let rows = vec![params!["b", 10], params!["none", 1], params!["a", 20]];
    assert_eq!(each(update, rows).await, ["a=20", "b=12"]);
    let select = "SELECT id, count FROM things WHERE id = $1 AND count > $2";
    assert_eq!(
        each(select, vec![params!["a", 15], params!["b", 15]]).await,
        ["a=20"]
    );
    assert_eq!(each(select, vec![params!["b", 0]]).await, ["b=12"]);
    assert_eq!(each(select, Vec::new()).await, [""; 0]);
}

/// A debug build refuses a statement that reads the whole table.
async fn due_rows_are_found_by_a_key_of_several_columns(back_end: BackEnd) {
    const PAIRS: Migration = Migration::new(
        1,
        "CREATE TABLE pairs (a TEXT NOT NULL, b TEXT NOT NULL, due BIGINT NOT NULL, PRIMARY KEY (a, b));
         CREATE INDEX pairs_by_due ON pairs (due);
         INSERT INTO pairs VALUES ('x', 'x', 1), ('x', 'y', 9), ('y', 'x', 2), ('y', 'y', 3)",
    );
    let (database, _store) = open(back_end).await;
    database
        .migrate(Schema {
            service: "pairs",
            migrations: &[PAIRS],
        })
        .await
        .unwrap();
    let due = DueRows::new("pairs", "due < $1", 5, 2).with_key("a, b");
    for deleted in [2, 1, 0] {
        assert_eq!(due.delete(&database).await.unwrap(), deleted);
    }
    let left: Vec<i64> = database
        .all("SELECT due FROM pairs WHERE due > 0", params![])
        .await
        .unwrap();
    assert_eq!(left, [9]);
}
