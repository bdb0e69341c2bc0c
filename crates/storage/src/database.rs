use std::{path::Path, sync::Arc};

use futures_util::future::BoxFuture;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use crate::{
    Error, FromRow, LockKey, Row, Transaction, Value,
    postgres::Postgres,
    sqlite::{self, Sqlite},
    transaction::Body,
};

/// The records of one or more services. Clones share connections.
#[derive(Clone)]
pub struct Database {
    pub(crate) back_end: BackEnd,
    /// Work of low priority may use only some of the connections, so that moves find one free.
    low_priority_turns: Arc<Semaphore>,
}

#[derive(Clone)]
pub(crate) enum BackEnd {
    Sqlite(Arc<Sqlite>),
    Postgres(Arc<Postgres>),
}

/// A compare-and-swap: a statement that changes one row if its `WHERE` holds, and after which it no
/// longer does.
pub struct GuardedWrite {
    /// Names the row. A batch locks rows in the order of these, so two batches cannot deadlock.
    pub row: LockKey,
    /// `UPDATE … SET … WHERE …`, with no subquery before its `WHERE`.
    pub sql: &'static str,
    /// As `sql`, but it sets fewer columns, and holds only where the others would not change. SQLite tries it
    /// first, since it rewrites the indexes of every column that is set.
    pub narrow_sql: Option<&'static str>,
    pub params: Vec<Value>,
    /// Runs after the commit if a row changed, even when the caller has left. It must not block.
    pub on_applied: Box<dyn FnOnce() + Send>,
}

impl Database {
    fn new(back_end: BackEnd, connections: usize) -> Self {
        Self {
            back_end,
            low_priority_turns: Arc::new(Semaphore::new((connections / 3).max(1))),
        }
    }

    /// Opens the SQLite database in `folder`, making both if need be, and locks other servers out.
    pub fn open_sqlite(folder: &Path) -> Result<Self, Error> {
        let sqlite = Sqlite::open(folder, Some(sqlite::claim(folder)?))?;
        Ok(Self::new(
            BackEnd::Sqlite(Arc::new(sqlite)),
            sqlite::READERS,
        ))
    }

    /// Opens the SQLite database of a server that may be running, for a short command.
    pub fn visit_sqlite(folder: &Path) -> Result<Self, Error> {
        sqlite::existing_file(folder)?;
        let sqlite = Sqlite::open(folder, None)?;
        Ok(Self::new(
            BackEnd::Sqlite(Arc::new(sqlite)),
            sqlite::READERS,
        ))
    }

    /// Prepares a pool of at most `connections`. Nothing connects until the first statement.
    pub fn open_postgres(url: &str, connections: usize) -> Result<Self, Error> {
        let postgres = Postgres::open(url, connections)?;
        Ok(Self::new(
            BackEnd::Postgres(Arc::new(postgres)),
            connections,
        ))
    }

    async fn turn(&self) -> Option<OwnedSemaphorePermit> {
        match turnstone_scheduler::is_low_priority() {
            true => self.low_priority_turns.clone().acquire_owned().await.ok(),
            false => None,
        }
    }

    /// Reads what has been committed.
    pub async fn query(&self, sql: &str, params: Vec<Value>) -> Result<Vec<Row>, Error> {
        let _turn = self.turn().await;
        match &self.back_end {
            BackEnd::Sqlite(sqlite) => sqlite.query_each(sql, vec![params]).await,
            BackEnd::Postgres(postgres) => postgres.query(sql, params).await,
        }
    }

    /// As [`Transaction::each`], for a `SELECT`.
    pub async fn each<T: FromRow>(
        &self,
        sql: &str,
        params: Vec<Vec<Value>>,
    ) -> turnstone_domain::Result<Vec<T>> {
        if params.is_empty() {
            return Ok(Vec::new());
        }
        let _turn = self.turn().await;
        let mut rows = match &self.back_end {
            BackEnd::Sqlite(sqlite) => sqlite.query_each(sql, params).await?,
            BackEnd::Postgres(postgres) => postgres.query_each(sql, params).await?,
        };
        rows.iter_mut().map(T::read).collect()
    }

    /// Reads a few rows by their keys. It may hold up the thread meanwhile, so it suits nothing slower.
    pub async fn look_up(&self, sql: &str, params: Vec<Value>) -> Result<Vec<Row>, Error> {
        match &self.back_end {
            BackEnd::Sqlite(sqlite) => sqlite.look_up(sql, params),
            BackEnd::Postgres(_) => self.query(sql, params).await,
        }
    }

    /// Runs `body` while no other transaction holds any of `locks`, and commits if it returns `Ok`.
    /// The result arrives once the commit is durable, and dropping the future cancels nothing.
    ///
    /// `body` may await the statements of its [`Transaction`] and nothing else: on SQLite it runs on
    /// the writer's thread, where many share one commit.
    pub async fn transaction<T, E, F>(
        &self,
        locks: &[LockKey],
        body: impl FnOnce(Transaction) -> F + Send + 'static,
    ) -> Result<T, E>
    where
        F: Future<Output = Result<T, E>> + Send + 'static,
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        // Boxed here, so that each back end's machinery is compiled once and not for every caller.
        let (reply, returned) = oneshot::channel();
        let body: Body = Box::new(move |tx| {
            Box::pin(async move {
                let result = body(tx).await;
                let wants_commit = result.is_ok();
                let _ = reply.send(result);
                wants_commit
            })
        });
        self.run_body(locks, body).await?;
        returned.await.map_err(|_| Error::stopped())?
    }

    fn run_body<'a>(
        &'a self,
        locks: &'a [LockKey],
        body: Body,
    ) -> BoxFuture<'a, Result<(), Error>> {
        Box::pin(async move {
            let turn = self.turn().await;
            let usage = turnstone_scheduler::current_usage();
            // Both go with the body, which runs even if the caller leaves.
            let body: Body = Box::new(move |tx| {
                Box::pin(async move {
                    let wants_commit = body(tx.clone()).await;
                    usage.inspect(|usage| usage.charge_rows(tx.rows_touched()));
                    drop(turn);
                    wants_commit
                })
            });
            match &self.back_end {
                BackEnd::Sqlite(sqlite) => sqlite.transaction(body).await,
                BackEnd::Postgres(postgres) => postgres.transaction(locks, body).await,
            }
        })
    }

    /// Runs one statement in a transaction of its own, and returns its `RETURNING` rows.
    pub async fn write(
        &self,
        sql: impl Into<String>,
        params: Vec<Value>,
    ) -> Result<Vec<Row>, Error> {
        let sql = sql.into();
        match &self.back_end {
            BackEnd::Sqlite(_) => {
                self.transaction(&[], |tx| async move { tx.query(&sql, params).await })
                    .await
            }
            BackEnd::Postgres(postgres) => {
                let _turn = self.turn().await;
                postgres.write(sql, params).await
            }
        }
    }

    /// As [`Database::write`], for a statement that returns nothing.
    pub async fn run(&self, sql: &str, params: Vec<Value>) -> turnstone_domain::Result<()> {
        Ok(self.write(sql, params).await.map(drop)?)
    }

    /// Commits `write` together with concurrent ones, and tells whether it changed its row.
    pub async fn write_guarded(&self, write: GuardedWrite) -> turnstone_domain::Result<bool> {
        match &self.back_end {
            BackEnd::Postgres(postgres) => postgres.guarded_writes.submit(write).await,
            BackEnd::Sqlite(sqlite) => Ok(sqlite.write_guarded(write).await?),
        }
    }

    /// Has SQLite drop its log's copies of what has been deleted, within moments. PostgreSQL's own
    /// vacuum does the like.
    pub fn erase_deleted(&self) {
        if let BackEnd::Sqlite(sqlite) = &self.back_end {
            sqlite.checkpoints.request();
        }
    }

    /// Whether the database answers, and takes writes. One that is too busy to be asked does. Call it
    /// regularly: it is also what leaves a PostgreSQL server that has stopped being the primary.
    pub async fn ping(&self) -> Result<(), Error> {
        match &self.back_end {
            BackEnd::Sqlite(sqlite) => sqlite.ping().await,
            BackEnd::Postgres(postgres) => postgres.ping().await,
        }
    }

    /// Puts all that has been committed into SQLite's main file.
    pub async fn checkpoint(&self) -> Result<(), Error> {
        match &self.back_end {
            BackEnd::Sqlite(sqlite) => sqlite.checkpoint().await,
            BackEnd::Postgres(_) => Ok(()),
        }
    }
}
