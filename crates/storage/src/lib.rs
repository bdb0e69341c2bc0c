//! SQLite or PostgreSQL behind one handle, and the Redis connection. Internal to Turnstone.
//!
//! Write each query once, in the SQL that both databases speak: `$1` parameters, and columns of
//! `BIGINT` (also for booleans and times), `DOUBLE PRECISION`, `TEXT` and `BYTEA`. Two PostgreSQL
//! phrases are translated for SQLite: `= ANY($1)` with a [`Value::List`], and
//! `FOR UPDATE`, with or without `SKIP LOCKED`.

mod backup;
mod crypto;
mod database;
mod error;
mod migration;
mod postgres;
mod postgres_batch;
mod read;
mod redis;
mod sqlite;
mod sqlite_statement;
mod sweep;
mod transaction;
mod transfer;
mod value;

pub use crate::redis::{Redis, RedisConnection};
pub use backup::back_up;
pub use crypto::crypto_provider;
pub use database::{Database, GuardedWrite};
pub use error::Error;
pub use migration::{Migration, Schema};
pub use read::Read;
pub use sweep::Sweep;
pub use transaction::{LockKey, Transaction};
pub use value::{FromValue, Row, Value};
