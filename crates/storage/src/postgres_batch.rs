//! Gives concurrent guarded writes one PostgreSQL statement and one commit.

use std::collections::HashMap;

use deadpool_postgres::{Object, Pool};
use futures_util::future::join3;
use tokio::sync::{mpsc, oneshot};
use tokio_postgres::types::Type;

use crate::{Error, GuardedWrite, Value, postgres};

const WAITING_WRITES: usize = 4096;
const LARGEST_BATCH: usize = 128;
/// How long a batch waits for a row that another replica holds, before it is split up.
const BEGIN: &str = "BEGIN; SET LOCAL lock_timeout = '100ms'";

type Waiting = (GuardedWrite, oneshot::Sender<Result<bool, Error>>);

pub(crate) struct Batcher(mpsc::Sender<Waiting>);

impl Batcher {
    pub(crate) fn start(pool: Pool) -> Self {
        let (sender, mut queue) = mpsc::channel::<Waiting>(WAITING_WRITES);
        let mut committer = Committer {
            pool,
            batch_forms: HashMap::new(),
        };
        tokio::spawn(async move {
            let mut waiting = Vec::new();
            while queue.recv_many(&mut waiting, LARGEST_BATCH).await > 0 {
                waiting.sort_by_key(|(write, _)| write.row);
                while let Some(sql) = waiting.first().map(|(write, _)| write.sql) {
                    let alike = waiting
                        .extract_if(.., |(write, _)| write.sql == sql)
                        .collect();
                    committer.settle(sql, alike).await;
                }
            }
        });
        Self(sender)
    }

    pub(crate) async fn submit(&self, write: GuardedWrite) -> Result<bool, Error> {
        let (reply, result) = oneshot::channel();
        self.0
            .try_send((write, reply))
            .map_err(|_| Error::Overloaded)?;
        result.await.map_err(|_| Error::stopped())?
    }
}

enum Failure {
    /// The statement failed and nothing was committed.
    RolledBack(Error),
    /// The connection failed, before or after the commit.
    Connection(Error),
}

struct Committer {
    pool: Pool,
    batch_forms: HashMap<&'static str, String>,
}

impl Committer {
    async fn settle(&mut self, sql: &'static str, batch: Vec<Waiting>) {
        metrics::histogram!("turnstone_commit_batch_size").record(batch.len() as f64);
        let width = batch.first().map_or(0, |(write, _)| write.params.len());
        let column = |index| {
            Value::list(
                batch
                    .iter()
                    .map(|(write, _)| write.params.get(index).cloned()),
            )
        };
        let columns: Vec<_> = (0..width).map(column).collect();
        match self.commit(sql, &columns).await {
            Ok(applied) => {
                for (place, waiting) in (1..).zip(batch) {
                    finish(waiting, Ok(applied.contains(&place)));
                }
            }
            Err(Failure::Connection(error)) => {
                for waiting in batch {
                    finish(waiting, Err(error.clone()));
                }
            }
            // One bad value or one held row must neither fail nor delay the others.
            Err(Failure::RolledBack(error)) => {
                tracing::debug!(%error, "a batch is split up");
                for waiting in batch {
                    tokio::spawn(commit_alone(self.pool.clone(), waiting));
                }
            }
        }
    }

    /// Returns the places in the batch, from 1, of the writes that changed their rows.
    async fn commit(&mut self, sql: &'static str, columns: &[Value]) -> Result<Vec<i64>, Failure> {
        let lost = |error: tokio_postgres::Error| Failure::Connection(error.into());
        let client = self
            .pool
            .get()
            .await
            .map_err(|error| Failure::Connection(error.into()))?;
        let single = client.prepare_cached(sql).await.map_err(lost)?;
        let batch_form = self
            .batch_forms
            .entry(sql)
            .or_insert_with(|| batch_form(sql, single.params()));
        let statement = client.prepare_cached(batch_form).await.map_err(lost)?;
        // Each future sends its request when first polled, so the three travel together and in order.
        // After a failed statement, `COMMIT` rolls back.
        let (begun, rows, ended) = join3(
            client.batch_execute(BEGIN),
            client.query(&statement, &postgres::borrow(columns)),
            client.batch_execute("COMMIT"),
        )
        .await;
        if let Err(error) = begun.and(ended) {
            drop(Object::take(client));
            return Err(lost(error));
        }
        let rows = rows.map_err(|error| Failure::RolledBack(error.into()))?;
        rows.iter()
            .map(|row| row.try_get(0).map_err(lost))
            .collect()
    }
}

/// The statement with an array in place of each parameter, and a row of those for each write.
fn batch_form(sql: &str, types: &[Type]) -> String {
    let numbered = || (1..).zip(types);
    let arrays: Vec<_> = numbered()
        .map(|(n, kind)| format!("${n}::{}[]", kind.name()))
        .collect();
    let names: String = numbered().map(|(n, _)| format!("p{n}, ")).collect();
    let source = format!(
        "FROM unnest({}) WITH ORDINALITY AS batch ({names}place) WHERE",
        arrays.join(", ")
    );
    sql.replace('$', "batch.p").replacen("WHERE", &source, 1) + " RETURNING batch.place"
}

async fn commit_alone(pool: Pool, mut waiting: Waiting) {
    let sql = waiting.0.sql;
    let params = std::mem::take(&mut waiting.0.params);
    let changed = async move { postgres::execute(&pool.get().await?, sql, &params).await };
    finish(waiting, changed.await.map(|rows| rows > 0));
}

fn finish((write, reply): Waiting, result: Result<bool, Error>) {
    if matches!(result, Ok(true)) {
        (write.on_applied)();
    }
    let _ = reply.send(result);
}
