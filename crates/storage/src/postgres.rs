//! A pool of PostgreSQL connections.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use bytes::BytesMut;
use deadpool_postgres::{
    Hook, HookError, Manager, ManagerConfig, Object, Pool, QueueMode, Runtime,
};
use futures_util::future::{BoxFuture, join};
use tokio_postgres::{
    Config, Statement,
    types::{IsNull, ToSql, Type, to_sql_checked},
};

use crate::{
    Error, LockKey, Row, Transaction, Value, lock, postgres_arrays,
    postgres_batch::GuardedWrites,
    postgres_hosts::Hosts,
    postgres_session::{Pooler, Session, Sessions},
    postgres_url::DatabaseUrl,
    transaction::{Body, Link},
};

const WAIT_FOR_CONNECTION: Duration = Duration::from_secs(2);
const PING_TIMEOUT: Duration = Duration::from_millis(2800);
const TAKE_LOCKS: &str =
    "SELECT COUNT(pg_advisory_xact_lock(key)) FROM unnest($1::BIGINT[]) AS key";

/// A plan made for a tiny table may read all of it, and PostgreSQL keeps that plan until it next
/// analyses the table, a minute or more later. Tables grow with use, so a connection plans afresh
/// each time that its uses have doubled, and later at a steady rate.
fn is_due_for_new_plans(uses: usize) -> bool {
    uses >= 32 && (uses.is_power_of_two() || uses.is_multiple_of(4096))
}

pub(crate) struct Postgres {
    pub(crate) sessions: Sessions,
    pub(crate) hosts: Hosts,
    /// When the pool last lent a connection that had come back to it.
    last_reuse: Arc<Mutex<Instant>>,
    pub(crate) guarded_writes: GuardedWrites,
}

impl Postgres {
    pub(crate) fn open(url: &str, connections: usize) -> Result<Self, Error> {
        let hosts =
            Hosts::new(DatabaseUrl::parse(url)?).map_err(|e| Error::Fault(e.to_string()))?;
        let pooler = Pooler::default();
        let inspector = pooler.clone();
        let manager = Manager::from_connect(Config::new(), hosts.clone(), ManagerConfig::default());
        let last_reuse = Arc::new(Mutex::new(Instant::now()));
        let noted_reuse = last_reuse.clone();
        let pool = Pool::builder(manager)
            .max_size(connections)
            // The connection that was used last has its statements prepared and its memory in cache.
            .queue_mode(QueueMode::Lifo)
            .runtime(Runtime::Tokio1)
            .wait_timeout(Some(WAIT_FOR_CONNECTION))
            .post_recycle(Hook::sync_fn(move |_, _| {
                *lock(&noted_reuse) = Instant::now();
                Ok(())
            }))
            .post_recycle(Hook::async_fn(|client, metrics| {
                Box::pin(async {
                    if is_due_for_new_plans(metrics.recycle_count) {
                        let discarded = client.batch_execute("DISCARD PLANS").await;
                        discarded.map_err(HookError::Backend)?;
                    }
                    Ok(())
                })
            }))
            .create_timeout(Some(hosts.time_to_connect()))
            .post_create(Hook::async_fn(move |client, _| {
                let inspector = inspector.clone();
                Box::pin(async move { inspector.inspect(client).await })
            }))
            .build()
            .map_err(|error| Error::Fault(error.to_string()))?;
        let sessions = Sessions { pool, pooler };
        Ok(Self {
            guarded_writes: GuardedWrites::start(sessions.clone()),
            sessions,
            hosts,
            last_reuse,
        })
    }

    pub(crate) async fn ping(&self) -> Result<(), Error> {
        let read_only = "SELECT 1 WHERE current_setting('transaction_read_only') = 'on'";
        let cause =
            match tokio::time::timeout(PING_TIMEOUT, self.query(read_only, Vec::new())).await {
                Ok(Ok(rows)) if rows.is_empty() => return Ok(()),
                Ok(Ok(_)) => {
                    self.hosts.disconnect();
                    return Err(Error::Unavailable("it has turned read-only".into()));
                }
                // A busy database gives connections back, and one that hangs does not.
                Ok(Err(Error::Overloaded))
                    if lock(&self.last_reuse).elapsed() < WAIT_FOR_CONNECTION =>
                {
                    return Ok(());
                }
                Ok(Err(Error::Overloaded)) => "no connection to it comes back",
                Ok(Err(error)) => return Err(error),
                Err(_) => "it does not answer",
            };
        tokio::spawn(self.hosts.clone().fail_over());
        Err(Error::Unavailable(cause.into()))
    }

    pub(crate) fn query<'a>(
        &'a self,
        sql: &'a str,
        params: Vec<Value>,
    ) -> BoxFuture<'a, Result<Vec<Row>, Error>> {
        Box::pin(async move { query_alone(&self.sessions.get().await?, sql, &params).await })
    }

    pub(crate) fn query_each<'a>(
        &'a self,
        sql: &'a str,
        rows: Vec<Vec<Value>>,
    ) -> BoxFuture<'a, Result<Vec<Row>, Error>> {
        Box::pin(async move {
            let session = self.sessions.get().await?;
            let (statement, params) =
                postgres_arrays::prepare(&session.client, sql, "", rows).await?;
            read_alone(&session, &statement, &params).await
        })
    }

    /// A lone statement commits by itself, which saves two round trips.
    pub(crate) fn write(
        &self,
        sql: String,
        params: Vec<Value>,
    ) -> BoxFuture<'_, Result<Vec<Row>, Error>> {
        Box::pin(async move {
            let session = self.sessions.get().await?;
            uncancelled(async move { query_alone(&session, &sql, &params).await }).await
        })
    }

    pub(crate) async fn transaction(&self, locks: &[LockKey], body: Body) -> Result<(), Error> {
        let mut locks: Vec<_> = locks.iter().map(|key| key.0).collect();
        locks.sort();
        let session = self.sessions.get().await?;
        let begin = session.begin();
        let take_locks = session.client.prepare_cached(TAKE_LOCKS).await?;
        let client = Arc::new(session.client);
        uncancelled(async move {
            let mut unfinished = DiscardOnDrop(Some(client.clone()));
            let client = client;
            let locked = async {
                match locks.is_empty() {
                    true => Ok(0),
                    false => client.execute(&take_locks, &[&locks]).await,
                }
            };
            // Each is sent when first polled, so the two share a round trip.
            let (begun, locked) = join(client.batch_execute(begin), locked).await;
            begun.and(locked)?;
            let tx = Transaction::new(Link::Postgres(client.clone()));
            let outcome = tx.conclude(body(tx.clone()).await);
            let is_kept = matches!(outcome, Ok(Some(_)));
            let end = client
                .batch_execute(if is_kept { "COMMIT" } else { "ROLLBACK" })
                .await;
            if end.is_ok() {
                unfinished.0 = None;
            }
            if let Some(hooks) = outcome? {
                end?;
                hooks.into_iter().for_each(|hook| hook());
            }
            Ok(())
        })
        .await
    }
}

/// Gives `work` a task of its own, so that the caller's leaving cannot stop it half way.
async fn uncancelled<T: Send + 'static>(
    work: impl Future<Output = Result<T, Error>> + Send + 'static,
) -> Result<T, Error> {
    tokio::spawn(work)
        .await
        .map_err(|error| match error.is_panic() {
            true => Error::Fault("a transaction panicked".into()),
            false => Error::stopped(),
        })?
}

/// Keeps a connection that may still be inside a transaction from returning to the pool.
struct DiscardOnDrop(Option<Arc<Object>>);

impl Drop for DiscardOnDrop {
    fn drop(&mut self) {
        if let Some(client) = self.0.take().and_then(Arc::into_inner) {
            drop(Object::take(client));
        }
    }
}

pub(crate) fn borrow(params: &[Value]) -> Vec<&(dyn ToSql + Sync)> {
    params.iter().map(|param| param as _).collect()
}

async fn query_alone(session: &Session, sql: &str, params: &[Value]) -> Result<Vec<Row>, Error> {
    read_alone(session, &session.client.prepare_cached(sql).await?, params).await
}

async fn read_alone(
    session: &Session,
    statement: &Statement,
    params: &[Value],
) -> Result<Vec<Row>, Error> {
    let rows = session
        .alone(session.client.query(statement, &borrow(params)))
        .await?;
    rows.iter().map(read_row).collect()
}

// These are boxed, or every caller's future would hold the driver's.
pub(crate) fn query<'a>(
    client: &'a Object,
    sql: &'a str,
    params: &'a [Value],
) -> BoxFuture<'a, Result<Vec<Row>, Error>> {
    Box::pin(async move {
        let statement = client.prepare_cached(sql).await?;
        let rows = client.query(&statement, &borrow(params)).await?;
        rows.iter().map(read_row).collect()
    })
}

pub(crate) fn execute<'a>(
    client: &'a Object,
    sql: &'a str,
    params: &'a [Value],
) -> BoxFuture<'a, Result<u64, Error>> {
    Box::pin(async move {
        let statement = client.prepare_cached(sql).await?;
        Ok(client.execute(&statement, &borrow(params)).await?)
    })
}

pub(crate) fn query_each<'a>(
    client: &'a Object,
    sql: &'a str,
    rows: Vec<Vec<Value>>,
) -> BoxFuture<'a, Result<Vec<Row>, Error>> {
    Box::pin(async move {
        if let [alone] = &*rows {
            return query(client, sql, alone).await;
        }
        let (statement, columns) = postgres_arrays::prepare(client, sql, "", rows).await?;
        let rows = client.query(&statement, &borrow(&columns)).await?;
        rows.iter().map(read_row).collect()
    })
}

fn read_row(row: &tokio_postgres::Row) -> Result<Row, Error> {
    let columns = row.columns().iter().enumerate().map(|(index, column)| {
        Ok(match *column.type_() {
            Type::INT8 => row.try_get::<_, Option<i64>>(index)?.into(),
            Type::INT4 => row.try_get::<_, Option<i32>>(index)?.into(),
            Type::FLOAT8 => row.try_get::<_, Option<f64>>(index)?.into(),
            Type::BYTEA => row.try_get::<_, Option<Vec<u8>>>(index)?.into(),
            _ => row.try_get::<_, Option<String>>(index)?.into(),
        })
    });
    Ok(Row::new(columns.collect::<Result<_, Error>>()?))
}

impl ToSql for Value {
    fn to_sql(
        &self,
        kind: &Type,
        out: &mut BytesMut,
    ) -> Result<IsNull, Box<dyn std::error::Error + Sync + Send>> {
        match self {
            Self::Null => Ok(IsNull::Yes),
            // PostgreSQL takes a parameter that meets only a literal for a 32-bit integer.
            Self::Integer(number) if *kind == Type::INT4 => {
                i32::try_from(*number)?.to_sql(kind, out)
            }
            Self::Integer(number) => number.to_sql_checked(kind, out),
            Self::Real(number) => number.to_sql_checked(kind, out),
            Self::Text(text) => text.to_sql_checked(kind, out),
            Self::Blob(bytes) => bytes.to_sql_checked(kind, out),
            Self::List(items) => items.to_sql_checked(kind, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}
