//! Builds a migration's index while the replicas that already run go on writing.

use std::time::Duration;

use tokio_postgres::Client;

use crate::{Error, LockKey, postgres_hosts::Hosts, postgres_session::first_row};

const NO_LIMITS: &str =
    "-c statement_timeout=0 -c lock_timeout=0 -c idle_in_transaction_session_timeout=0";

/// A build that was cut short leaves an index that is not valid.
pub(crate) async fn is_built(client: &Client, name: &str) -> Result<bool, Error> {
    let sql =
        format!("SELECT 1 FROM pg_index WHERE indexrelid = to_regclass('{name}') AND indisvalid");
    Ok(!first_row(client, &sql).await?.is_empty())
}

/// If another replica is building it, this only waits a moment.
pub(crate) async fn build(hosts: &Hosts, name: &str, sql: &str) -> Result<(), Error> {
    // The build cannot be in a transaction, so a second connection holds the lock. Nobody queues for
    // that lock, since a build waits for every statement that is under way.
    let (holder, _) = hosts.connect_with(NO_LIMITS).await?;
    let LockKey(key) = LockKey::new("index", name);
    let take = format!(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT 1 WHERE pg_try_advisory_xact_lock({key})"
    );
    if first_row(&holder, &take).await?.is_empty() {
        tokio::time::sleep(Duration::from_millis(500)).await;
    } else {
        let (builder, _) = hosts.connect_with(NO_LIMITS).await?;
        if !is_built(&builder, name).await? {
            tracing::info!("building the index {name}");
            builder
                .batch_execute(&format!("DROP INDEX CONCURRENTLY IF EXISTS {name}"))
                .await?;
            builder.batch_execute(sql).await?;
        }
    }
    Ok(holder.batch_execute("COMMIT").await?)
}
