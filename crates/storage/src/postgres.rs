//! A pool of PostgreSQL connections.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use bytes::BytesMut;
use deadpool_postgres::{
    Hook, HookError, Manager, ManagerConfig, Object, Pool, QueueMode, Runtime,
};
use futures_util::future::BoxFuture;
use tokio_postgres::{
    Config,
    config::TargetSessionAttrs,
    types::{IsNull, ToSql, Type, to_sql_checked},
};

use crate::{
    Error, LockKey, Row, Transaction, Value, lock,
    postgres_batch::GuardedWrites,
    postgres_hosts::{self, Hosts, TIME_FOR_A_HOST},
    postgres_tls,
    transaction::{Body, Link},
};

/// The first limit frees the locks of a replica that froze or vanished in mid-transaction.
///
/// Every query is written for an index and nested loops, as SQLite runs it. Held to those, a plan
/// suits all values, so it is kept and not made for each call. Such a plan takes a range for a
/// large share of its table, and would spend 10 ms on compiling or on starting workers.
///
/// A commit must be on disk before it is acknowledged, whatever the database's own setting. Any mode
/// that ensures this is kept.
const SESSION: &str =
    "SET idle_in_transaction_session_timeout = '3s'; SET statement_timeout = '10s';
    SET default_transaction_isolation = 'read committed'; SET plan_cache_mode = force_generic_plan;
    SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET jit = off;
    SET max_parallel_workers_per_gather = 0;
    SELECT set_config('synchronous_commit', REPLACE(current_setting('synchronous_commit'), 'off', 'on'), false);
    PREPARE take_locks (BIGINT[]) AS SELECT COUNT(pg_advisory_xact_lock(key)) FROM unnest($1) AS key";
pub(crate) const LIFT_LIMITS: &str =
    "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0;
    SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on; SET LOCAL enable_mergejoin = on;";

const WAIT_FOR_CONNECTION: Duration = Duration::from_secs(2);
const PING_TIMEOUT: Duration = Duration::from_millis(2800);

/// A plan made for a tiny table may read all of it, and PostgreSQL keeps that plan until it next
/// analyses the table, a minute or more later. Tables grow with use, so a connection plans afresh
/// each time that its uses have doubled, and later at a steady rate.
fn is_due_for_new_plans(uses: usize) -> bool {
    uses >= 32 && (uses.is_power_of_two() || uses.is_multiple_of(4096))
}

pub(crate) struct Postgres {
    pool: Pool,
    hosts: Hosts,
    /// When the pool last lent a connection that had come back to it.
    last_reuse: Arc<Mutex<Instant>>,
    pub(crate) guarded_writes: GuardedWrites,
}

fn configure(url: &str) -> Result<Config, Error> {
    // The error leaves the URL out, since it may hold a password.
    const FORM: &str = "--database-url must look like postgres://USER:PASSWORD@HOST:5432/DATABASE. For TLS add \
                        ?sslmode=require, and name a private authority in SSL_CERT_FILE, not in the URL";
    let parsed = postgres_tls::verified_as_required(url).parse();
    let mut config: Config = parsed.map_err(|_| Error::Setup(FORM.into()))?;
    config
        .application_name("turnstone")
        .target_session_attrs(TargetSessionAttrs::ReadWrite)
        .connect_timeout(Duration::from_secs(2))
        .tcp_user_timeout(Duration::from_secs(10))
        .keepalives_idle(Duration::from_secs(5))
        .keepalives_interval(Duration::from_secs(2));

    Ok(config)
}

impl Postgres {
    pub(crate) fn open(url: &str, connections: usize) -> Result<Self, Error> {
        let config = configure(url)?;
        let tls = postgres_tls::connector(&config).map_err(|e| Error::Fault(e.to_string()))?;
        let urls = postgres_hosts::split(url);
        let configs = urls.iter().map(|url| configure(url));
        let hosts = Hosts::new(configs.collect::<Result<_, _>>()?, tls);
        let manager = Manager::from_connect(config, hosts.clone(), ManagerConfig::default());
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
            .create_timeout(Some(
                Duration::from_secs(3) + TIME_FOR_A_HOST * urls.len() as u32,
            ))
            .post_create(Hook::async_fn(|client, _| {
                Box::pin(async {
                    client
                        .batch_execute(SESSION)
                        .await
                        .map_err(HookError::Backend)
                })
            }))
            .build()
            .map_err(|error| Error::Fault(error.to_string()))?;
        Ok(Self {
            guarded_writes: GuardedWrites::start(pool.clone()),
            pool,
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
        Box::pin(async move { query(&self.pool.get().await?, sql, &params).await })
    }

    /// A lone statement commits by itself, which saves two round trips.
    pub(crate) fn write(
        &self,
        sql: String,
        params: Vec<Value>,
    ) -> BoxFuture<'_, Result<Vec<Row>, Error>> {
        Box::pin(async move {
            let client = self.pool.get().await?;
            uncancelled(async move { query(&client, &sql, &params).await }).await
        })
    }

    pub(crate) async fn transaction(&self, locks: &[LockKey], body: Body) -> Result<(), Error> {
        let mut locks = locks.to_vec();
        locks.sort();
        let keys: Vec<_> = locks.iter().map(|key| key.0.to_string()).collect();
        let begin = match keys.is_empty() {
            true => "BEGIN".into(),
            false => format!("BEGIN; EXECUTE take_locks ('{{{}}}')", keys.join(",")),
        };
        let client = Arc::new(self.pool.get().await?);
        uncancelled(async move {
            let mut unfinished = DiscardOnDrop(Some(client.clone()));
            let client = client;
            client.batch_execute(&begin).await?;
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

// These two are boxed, or every caller's future would hold the driver's.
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
