//! Gives concurrent guarded writes one PostgreSQL commit, with their statements pipelined.

use deadpool_postgres::{Object, Pool};
use futures_util::future::{join, join_all};
use tokio::sync::{mpsc, oneshot};

use crate::{Error, GuardedWrite, Value, postgres};

const WAITING_WRITES: usize = 4096;
const LARGEST_BATCH: usize = 128;
/// How long a batch waits for a row that another replica holds, before it is split up.
const BEGIN_BATCH: &str = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '100ms'";
const BEGIN_ALONE: &str = "BEGIN ISOLATION LEVEL READ COMMITTED";

type Waiting = (GuardedWrite, oneshot::Sender<Result<bool, Error>>);
type Statement = (&'static str, Vec<Value>);

pub(crate) struct Batcher(mpsc::Sender<Waiting>);

impl Batcher {
    pub(crate) fn start(pool: Pool) -> Self {
        let (sender, mut queue) = mpsc::channel(WAITING_WRITES);
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while queue.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
                commit_batch(&pool, std::mem::take(&mut batch)).await;
            }
        });
        Self(sender)
    }

    pub(crate) async fn submit(&self, write: GuardedWrite) -> Result<bool, Error> {
        let (reply, result) = oneshot::channel();
        self.0
            .try_send((write, reply))
            .map_err(|_| Error::Overloaded)?;
        result
            .await
            .map_err(|_| Error::Unavailable("it is shutting down".into()))?
    }
}

enum Failure {
    /// A statement failed and nothing was committed.
    RolledBack(Error),
    /// The connection failed, before or after the commit.
    Connection(Error),
}

async fn commit_batch(pool: &Pool, mut batch: Vec<Waiting>) {
    batch.sort_by_key(|(write, _)| write.row);
    let statements = batch
        .iter_mut()
        .map(|(write, _)| (write.sql, std::mem::take(&mut write.params)));
    let statements: Vec<_> = statements.collect();
    metrics::histogram!("turnstone_commit_batch_size").record(batch.len() as f64);
    match commit(pool, BEGIN_BATCH, &statements).await {
        Ok(applied) => batch
            .into_iter()
            .zip(applied)
            .for_each(|(w, applied)| finish(w, Ok(applied))),
        Err(Failure::Connection(error)) => batch
            .into_iter()
            .for_each(|w| finish(w, Err(error.clone()))),
        // One bad statement or one held row must neither fail nor delay the others.
        Err(Failure::RolledBack(_)) => {
            for (waiting, statement) in batch.into_iter().zip(statements) {
                tokio::spawn(commit_alone(pool.clone(), waiting, statement));
            }
        }
    }
}

async fn commit_alone(pool: Pool, waiting: Waiting, statement: Statement) {
    let result = match commit(&pool, BEGIN_ALONE, &[statement]).await {
        Ok(applied) => Ok(applied.contains(&true)),
        Err(Failure::RolledBack(error) | Failure::Connection(error)) => Err(error),
    };
    finish(waiting, result);
}

fn finish((write, reply): Waiting, result: Result<bool, Error>) {
    if matches!(result, Ok(true)) {
        (write.on_applied)();
    }
    let _ = reply.send(result);
}

async fn commit(pool: &Pool, begin: &str, statements: &[Statement]) -> Result<Vec<bool>, Failure> {
    let client = pool
        .get()
        .await
        .map_err(|error| Failure::Connection(error.into()))?;
    // Each future sends its request when first polled, so `BEGIN` goes ahead of the statements.
    let writes = statements
        .iter()
        .map(|(sql, params)| postgres::execute(&client, sql, params));
    let (begun, changed) = join(client.batch_execute(begin), join_all(writes)).await;
    let changed: Result<Vec<u64>, Error> = changed.into_iter().collect();
    let end = client
        .batch_execute(if changed.is_ok() {
            "COMMIT"
        } else {
            "ROLLBACK"
        })
        .await;
    if let Err(error) = begun.and(end) {
        drop(Object::take(client));
        return Err(Failure::Connection(error.into()));
    }
    Ok(changed
        .map_err(Failure::RolledBack)?
        .into_iter()
        .map(|rows| rows > 0)
        .collect())
}
