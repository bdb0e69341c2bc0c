use std::{
    fmt::Display,
    sync::{Arc, Mutex},
};

use futures_util::future::BoxFuture;
use turnstone_domain::{Id, IdKind};

use crate::{Error, FromRow, Row, Value, lock, postgres, sqlite_statement, stable_hash};

/// The name of something that transactions take turns on, such as a player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LockKey(pub(crate) i64);

impl LockKey {
    pub fn new(kind: &str, name: impl Display) -> Self {
        Self(stable_hash(&format!("{kind}:{name}")))
    }
}

/// Something that has a lock of its own.
pub trait Lockable {
    fn lock_key(self) -> LockKey;
}

impl<K: IdKind> Lockable for Id<K> {
    fn lock_key(self) -> LockKey {
        LockKey::new(K::NOUN, self)
    }
}

/// The handle that the body of [`Database::transaction`](crate::Database::transaction) gets.
#[derive(Clone)]
pub struct Transaction(Arc<Inner>);

struct Inner {
    link: Link,
    state: Mutex<State>,
}

pub(crate) enum Link {
    Sqlite(Arc<Mutex<rusqlite::Connection>>),
    Postgres(Arc<deadpool_postgres::Object>),
}

pub(crate) type Hook = Box<dyn FnOnce() + Send>;

/// Makes a transaction's statements, and tells whether to commit them.
pub(crate) type Body = Box<dyn FnOnce(Transaction) -> BoxFuture<'static, bool> + Send>;

#[derive(Default)]
struct State {
    hooks: Vec<Hook>,
    failure: Option<Error>,
    /// Read and changed.
    rows: u64,
}

impl Transaction {
    pub(crate) fn new(link: Link) -> Self {
        Self(Arc::new(Inner {
            link,
            state: Mutex::default(),
        }))
    }

    pub async fn query(&self, sql: &str, params: Vec<Value>) -> Result<Vec<Row>, Error> {
        let rows = self.note(match &self.0.link {
            Link::Sqlite(connection) => sqlite_statement::query(&lock(connection), sql, &params),
            Link::Postgres(client) => postgres::query(client, sql, &params).await,
        })?;
        lock(&self.0.state).rows += rows.len() as u64;
        Ok(rows)
    }

    /// Returns how many rows changed.
    pub async fn execute(&self, sql: &str, params: Vec<Value>) -> Result<u64, Error> {
        let changed = self.note(match &self.0.link {
            Link::Sqlite(connection) => sqlite_statement::execute(&lock(connection), sql, &params),
            Link::Postgres(client) => postgres::execute(client, sql, &params).await,
        })?;
        lock(&self.0.state).rows += changed;
        Ok(changed)
    }

    /// As [`Transaction::execute`], where it does not matter how many.
    pub async fn run(&self, sql: &str, params: Vec<Value>) -> turnstone_domain::Result<()> {
        Ok(self.execute(sql, params).await.map(drop)?)
    }

    /// Runs `sql` for each row of parameters, and gives all that it returns, in no order. On PostgreSQL that
    /// is one statement, so no two may change the same row. It takes no list, and is a `SELECT`, an `INSERT` with no
    /// brackets inside its `VALUES (…)`, or an `UPDATE` with no subquery before its `WHERE`.
    pub async fn each<T: FromRow>(
        &self,
        sql: &str,
        params: Vec<Vec<Value>>,
    ) -> turnstone_domain::Result<Vec<T>> {
        if params.is_empty() {
            return Ok(Vec::new());
        }
        lock(&self.0.state).rows += params.len() as u64;
        let mut rows = self.note(match &self.0.link {
            Link::Sqlite(connection) => {
                sqlite_statement::query_each(&lock(connection), sql, params)
            }
            Link::Postgres(client) => postgres::query_each(client, sql, params).await,
        })?;
        rows.iter_mut().map(T::read).collect()
    }

    /// As [`Transaction::each`], for a statement that returns nothing.
    pub async fn run_each(
        &self,
        sql: &str,
        params: Vec<Vec<Value>>,
    ) -> turnstone_domain::Result<()> {
        self.each::<Value>(sql, params).await.map(drop)
    }

    /// Runs any number of statements, and lifts the time limits for the rest of the transaction.
    pub(crate) async fn run_script(&self, script: &str) -> Result<(), Error> {
        self.note(match &self.0.link {
            Link::Sqlite(connection) => lock(connection).execute_batch(script).map_err(Error::from),
            Link::Postgres(client) => {
                let script = format!("{} {script}", crate::postgres_session::LIFT_LIMITS);
                client.batch_execute(&script).await.map_err(Error::from)
            }
        })
    }

    pub(crate) fn postgres(&self) -> Option<&deadpool_postgres::Object> {
        match &self.0.link {
            Link::Sqlite(_) => None,
            Link::Postgres(client) => Some(client),
        }
    }

    /// Runs `hook` once the commit is durable, even if the caller has left. It must not block.
    pub fn after_commit(&self, hook: impl FnOnce() + Send + 'static) {
        lock(&self.0.state).hooks.push(Box::new(hook));
    }

    pub(crate) fn rows_touched(&self) -> u64 {
        lock(&self.0.state).rows
    }

    fn note<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        result.inspect_err(|error| lock(&self.0.state).failure = Some(error.clone()))
    }

    /// The hooks of a commit, or `None` for a rollback. A failed statement spoils the transaction even
    /// if the body overlooked it, since PostgreSQL would answer the commit with a quiet rollback.
    pub(crate) fn conclude(&self, wants_commit: bool) -> Result<Option<Vec<Hook>>, Error> {
        let State { hooks, failure, .. } = std::mem::take(&mut *lock(&self.0.state));
        match failure {
            Some(failure) if wants_commit => Err(failure),
            _ => Ok(wants_commit.then_some(hooks)),
        }
    }
}
