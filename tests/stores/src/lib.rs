//! Throw-away PostgreSQL and Redis servers for tests, on free loopback ports. Internal to
//! Turnstone.
//!
//! The programs must be on `PATH`, which `tests/run` sees to.
#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a test stops when its set-up fails"
)]

mod database;
mod pgbouncer;
mod postgres;
mod process;
mod redis;
mod shared_postgres;

pub use database::TestDatabase;
pub use pgbouncer::PgBouncer;
pub use postgres::PostgresServer;
pub use process::{Process, free_port, free_ports, run};
pub use redis::{RedisCluster, RedisServer};
pub use shared_postgres::{PostgresDatabase, SHARED_SERVER};

/// Which stores a test runs on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BackEnd {
    /// SQLite, and memory for the queue and the hints.
    Embedded,
    /// PostgreSQL and Redis.
    Cluster,
}

/// Makes two tests of each `async fn name(back_end)`: `name::embedded` and `name::cluster`. The
/// second needs more than Rust, so plain `cargo test` lists it as ignored.
#[macro_export]
macro_rules! on_both_back_ends {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn embedded() {
                super::$name($crate::BackEnd::Embedded).await;
            }

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            #[ignore = "needs PostgreSQL and Redis: use tests/run"]
            async fn cluster() {
                super::$name($crate::BackEnd::Cluster).await;
            }
        }
    )+};
}
