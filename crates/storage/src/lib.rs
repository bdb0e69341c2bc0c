//! SQLite or PostgreSQL behind one handle, and the Redis connection. Internal to Turnstone.
//!
//! Write each query once, in the SQL that both databases speak: `$1` parameters, and columns of
//! `BIGINT` (also for booleans and times), `DOUBLE PRECISION`, `TEXT` and `BYTEA`. A few PostgreSQL
//! phrases are translated for SQLite: `= ANY($1)` and `FROM unnest(CAST($1 AS TEXT[])) AS value`, each
//! with a [`Value::List`], and `FOR UPDATE`, with or without `SKIP LOCKED`.

mod backup;
mod batches;

mod database;
mod domain_values;
mod due_rows;
mod error;
mod migration;
mod postgres;
mod postgres_arrays;
mod postgres_batch;
mod postgres_hosts;
mod postgres_index;
mod postgres_session;
mod postgres_tls;
mod postgres_url;
mod read;
mod redis;
mod redis_url;
mod row_type;
mod sqlite;
mod sqlite_checkpoint;
mod sqlite_damage;
mod sqlite_statement;
mod transaction;
mod transfer;
mod value;

pub use crate::redis::{Redis, RedisConnection, refuse_misconfigured_redis};
pub use backup::back_up;
pub use batches::Batches;

pub use database::{Database, GuardedWrite};
pub use due_rows::DueRows;
pub use error::Error;
pub use migration::{Column, Migration, Schema};
pub use postgres_tls::crypto_provider;
pub use read::{FromRow, Read};
pub use row_type::{Field, insert_sql, mismatches};
pub use transaction::{LockKey, Lockable, Transaction};
pub use value::{FromValue, Row, Value};

/// Locks a mutex whose data stays sound even if a holder panicked.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// FNV-1a. Different releases must agree on it, which rules out the standard hasher.
fn stable_hash(text: &str) -> i64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, mix).cast_signed()
}
