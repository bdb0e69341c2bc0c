//! The settings under which every statement runs. A connection asks for them as it starts. Behind a
//! pooler, which does not pass that on, each transaction sets them for itself.

use std::{
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use deadpool_postgres::{HookError, Object, Pool};
use futures_util::future::join3;
use tokio_postgres::{Client, SimpleQueryMessage};

use crate::Error;

/// The first limit frees the locks of a replica that froze or vanished in mid-transaction.
///
/// Every query is written for an index and nested loops, as SQLite runs it. Held to those, a plan
/// suits all values, so it is kept and not made for each call. Such a plan takes a range for a
/// large share of its table, and would spend 10 ms on compiling or on starting workers.
const SETTINGS: [&str; 8] = [
    "idle_in_transaction_session_timeout=3000",
    "statement_timeout=10000",
    "plan_cache_mode=force_generic_plan",
    "enable_seqscan=off",
    "enable_hashjoin=off",
    "enable_mergejoin=off",
    "jit=off",
    "max_parallel_workers_per_gather=0",
];
pub(crate) const LIFT_LIMITS: &str = "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0;
    SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on; SET LOCAL enable_mergejoin = on;";
const OLDEST_SERVER: i32 = 12;

/// The last shows afterwards whether the others have arrived.
pub(crate) static AT_CONNECTION: LazyLock<String> = LazyLock::new(|| {
    let settings = SETTINGS.join(" -c ");
    format!(
        r"-c {settings} -c default_transaction_isolation=read\ committed -c turnstone.direct=on"
    )
});
static BEGIN_BEHIND_POOLER: LazyLock<String> = LazyLock::new(|| {
    let settings = SETTINGS.join("; SET LOCAL ");
    format!(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL {settings}; {}",
        durable_commits(true)
    )
});

/// A commit must be on disk before it is acknowledged, whatever the database's own setting. Any mode
/// that ensures this is kept.
fn durable_commits(is_local: bool) -> String {
    format!(
        "SELECT set_config('synchronous_commit', REPLACE(current_setting('synchronous_commit'), 'off', 'on'), {is_local})"
    )
}

/// The first row of a query that prepares no statement, with NULL as empty text.
pub(crate) async fn first_row(
    client: &Client,
    sql: &str,
) -> Result<Vec<String>, tokio_postgres::Error> {
    let row = client
        .simple_query(sql)
        .await?
        .into_iter()
        .find_map(|message| match message {
            SimpleQueryMessage::Row(row) => Some(row),
            _ => None,
        });
    let text = |row: tokio_postgres::SimpleQueryRow| {
        (0..row.len())
            .map(|column| row.get(column).unwrap_or_default().to_owned())
            .collect()
    };
    Ok(row.map(text).unwrap_or_default())
}

/// Why Turnstone cannot use such a server, if it cannot.
fn unfitness(version_number: &str, encoding: &str) -> Option<String> {
    let major = version_number.parse().unwrap_or(i32::MAX) / 10_000;
    if major < OLDEST_SERVER {
        return Some(format!(
            "this is PostgreSQL {major}, and Turnstone needs {OLDEST_SERVER} or later. Upgrade the server"
        ));
    }
    // SQL_ASCII stores any bytes as they come.
    (!["UTF8", "SQL_ASCII"].contains(&encoding)).then(|| {
        format!(
            "the database's encoding is {encoding}, which cannot hold all that players write. Make one with \
             CREATE DATABASE … TEMPLATE template0 ENCODING 'UTF8', and move any records there with pg_dump"
        )
    })
}

/// Whether any connection has turned out to lead to a pooler.
#[derive(Clone, Default)]
pub(crate) struct Pooler(Arc<AtomicBool>);

impl Pooler {
    /// Readies a new connection.
    pub(crate) async fn inspect(&self, client: &Client) -> Result<(), HookError> {
        let sql =
            "SELECT current_setting('server_version_num'), current_setting('server_encoding'),
            current_setting('turnstone.direct', true)";
        let row = first_row(client, sql).await.map_err(HookError::Backend)?;
        let [version, encoding, direct] = &*row else {
            return Err(HookError::message("the server is not PostgreSQL"));
        };
        if let Some(cause) = unfitness(version, encoding) {
            return Err(HookError::message(cause));
        }
        if direct == "on" {
            return client
                .batch_execute(&durable_commits(false))
                .await
                .map_err(HookError::Backend);
        }
        if !self.0.swap(true, Relaxed) {
            tracing::info!(
                "--database-url leads to a pooler, so each transaction brings its own settings"
            );
        }
        Ok(())
    }
}

#[derive(Clone)]
pub(crate) struct Sessions {
    pub pool: Pool,
    pub pooler: Pooler,
}

pub(crate) struct Session {
    pub client: Object,
    is_behind_pooler: bool,
}

impl Sessions {
    pub(crate) async fn get(&self) -> Result<Session, Error> {
        let client = self.pool.get().await?;
        Ok(Session {
            client,
            is_behind_pooler: self.pooler.0.load(Relaxed),
        })
    }

    /// Fails behind a pooler that loses prepared statements when it changes server connections.
    pub(crate) async fn check_pooler(&self) -> Result<(), Error> {
        let first = self.get().await?;
        if !first.is_behind_pooler {
            return Ok(());
        }
        let first = Object::take(first.client);
        let second = Object::take(self.get().await?.client);
        let statement = first.prepare("SELECT 1").await?;
        // This takes the server connection that was used last, so the statement gets another.
        second.batch_execute("BEGIN").await?;
        let answer =
            tokio::time::timeout(Duration::from_secs(2), first.execute(&statement, &[])).await;
        second.batch_execute("COMMIT").await?;
        Ok(answer.map_or(Ok(()), |rows| rows.map(drop))?)
    }
}

impl Session {
    pub(crate) fn begin(&self) -> &'static str {
        if self.is_behind_pooler {
            &BEGIN_BEHIND_POOLER
        } else {
            "BEGIN"
        }
    }

    /// Runs a prepared statement as a transaction of its own, in one round trip.
    pub(crate) async fn alone<T>(
        &self,
        statement: impl Future<Output = Result<T, tokio_postgres::Error>>,
    ) -> Result<T, Error> {
        if !self.is_behind_pooler {
            return Ok(statement.await?);
        }
        let begin = self.client.batch_execute(self.begin());
        let (begun, result, ended) =
            join3(begin, statement, self.client.batch_execute("COMMIT")).await;
        Ok(begun.and(result).and_then(|value| ended.map(|()| value))?)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_server_before_12_is_too_old() {
        let refusal = super::unfitness("110005", "UTF8").unwrap();
        assert!(
            refusal.contains("PostgreSQL 11, and Turnstone needs 12"),
            "{refusal}"
        );
        assert_eq!(super::unfitness("120000", "UTF8"), None);
    }
}
