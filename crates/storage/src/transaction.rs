use std::{
    fmt::Display,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use crate::{Error, Row, Value, postgres, sqlite_statement};

/// The name of something that transactions take turns on, such as a player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LockKey(pub(crate) i64);

impl LockKey {
    pub fn new(kind: &str, name: impl Display) -> Self {
        // FNV-1a. Replicas of different releases must agree, which rules out the standard hasher.
        let bytes = format!("{kind}:{name}").into_bytes().into_iter();
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self(bytes.fold(0xcbf2_9ce4_8422_2325, mix).cast_signed())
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

#[derive(Default)]
struct State {
    hooks: Vec<Hook>,
    failure: Option<Error>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Transaction {
    pub(crate) fn new(link: Link) -> Self {
        Self(Arc::new(Inner {
            link,
            state: Mutex::default(),
        }))
    }

    pub async fn query(&self, sql: &str, params: Vec<Value>) -> Result<Vec<Row>, Error> {
        self.note(match &self.0.link {
            Link::Sqlite(connection) => sqlite_statement::query(&lock(connection), sql, params),
            Link::Postgres(client) => postgres::query(client, sql, &params).await,
        })
    }

    pub async fn query_row(&self, sql: &str, params: Vec<Value>) -> Result<Option<Row>, Error> {
        Ok(self.query(sql, params).await?.into_iter().next())
    }

    /// Returns how many rows changed.
    pub async fn execute(&self, sql: &str, params: Vec<Value>) -> Result<u64, Error> {
        self.note(match &self.0.link {
            Link::Sqlite(connection) => sqlite_statement::execute(&lock(connection), sql, params),
            Link::Postgres(client) => postgres::execute(client, sql, &params).await,
        })
    }

    /// Runs any number of statements, and lifts the time limits for the rest of the transaction.
    pub(crate) async fn run_script(&self, script: &str) -> Result<(), Error> {
        self.note(match &self.0.link {
            Link::Sqlite(connection) => lock(connection).execute_batch(script).map_err(Error::from),
            Link::Postgres(client) => {
                let script = format!("{} {script}", postgres::LIFT_TIME_LIMITS);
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

    fn note<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        result.inspect_err(|error| lock(&self.0.state).failure = Some(error.clone()))
    }

    /// What to commit, given what the body returned. A failed statement spoils the transaction even
    /// if the body overlooked it, since PostgreSQL would answer the commit with a quiet rollback.
    pub(crate) fn conclude<T, E: From<Error>>(
        &self,
        returned: Result<T, E>,
    ) -> Result<(T, Vec<Hook>), E> {
        let State { hooks, failure } = std::mem::take(&mut *lock(&self.0.state));
        let value = returned?;
        failure.map_or(Ok((value, hooks)), |failure| Err(failure.into()))
    }
}
