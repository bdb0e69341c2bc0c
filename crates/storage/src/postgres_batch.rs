//! Gives concurrent guarded writes one PostgreSQL statement and one commit.

use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use tokio_postgres::error::Severity;
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Refuse, Result};

use crate::{
    Batches, Error, GuardedWrite, LockKey, Value,
    batches::LONGEST_HOLD_UP,
    lock, postgres, postgres_arrays,
    postgres_session::{Session, Sessions},
    transaction::Hook,
};

const LARGEST_BATCH: usize = 128;
/// The condition sets how long a batch waits for a row that another replica holds, before it is split up.
/// As part of the statement, it needs no transaction around it.
const SUFFIX: &str =
    " AND (SELECT set_config('lock_timeout', '100ms', true)) <> '' RETURNING batch.place";

/// A [`GuardedWrite`] that can be tried twice.
struct Write {
    row: LockKey,
    sql: &'static str,
    params: Vec<Value>,
    on_applied: Mutex<Option<Hook>>,
}

pub(crate) struct GuardedWrites(Batches<Arc<Write>, bool>);

impl GuardedWrites {
    pub(crate) fn start(sessions: Sessions) -> Self {
        let work = move |writes, _| commit(sessions.clone(), writes).boxed();
        Self(Batches::start(
            Arc::new(work),
            LARGEST_BATCH,
            LONGEST_HOLD_UP,
        ))
    }

    pub(crate) async fn submit(&self, write: GuardedWrite) -> Result<bool> {
        let shared = Arc::new(Write {
            row: write.row,
            sql: write.sql,
            params: write.params,
            on_applied: Mutex::new(Some(write.on_applied)),
        });
        self.0.commit(vec![write.row], shared).await
    }
}

async fn commit(sessions: Sessions, writes: Vec<Arc<Write>>) -> Result<Vec<bool>> {
    metrics::histogram!("turnstone_commit_batch_size").record(writes.len() as f64);
    let session = sessions.get().await?;
    let applied = match &*writes {
        [alone] => vec![commit_alone(&session, alone).await?],
        _ => match commit_together(&session, writes.clone()).await? {
            Some(rows) => writes
                .iter()
                .map(|write| rows.contains(&write.row))
                .collect(),
            // A fault has each tried alone, so one bad value or held row delays no other.
            None => return ErrorReason::ServerFault.refuse("A batch is split up."),
        },
    };
    for (write, _) in writes.iter().zip(&applied).filter(|(_, applied)| **applied) {
        lock(&write.on_applied)
            .take()
            .into_iter()
            .for_each(|hook| hook());
    }
    Ok(applied)
}

async fn commit_alone(session: &Session, write: &Write) -> Result<bool, Error> {
    let statement = session.client.prepare_cached(write.sql).await?;
    let params = postgres::borrow(&write.params);
    Ok(session
        .alone(session.client.execute(&statement, &params))
        .await?
        > 0)
}

/// Returns the rows that changed, or `None` if nothing was committed.
async fn commit_together(
    session: &Session,
    mut writes: Vec<Arc<Write>>,
) -> Result<Option<Vec<LockKey>>, Error> {
    let client = &session.client;
    writes.sort_by_key(|write| write.row);
    let sql = writes[0].sql;
    if writes.iter().any(|write| write.sql != sql) {
        return Ok(None);
    }
    let params = writes.iter().map(|write| write.params.clone()).collect();
    let (statement, columns) = postgres_arrays::prepare(client, sql, SUFFIX, params).await?;
    let update = async {
        match client.query(&statement, &postgres::borrow(&columns)).await {
            Err(error) if has_rolled_back(&error) => Ok(None),
            rows => rows.map(Some),
        }
    };
    let row_at = |place: i64| writes[place as usize - 1].row;
    let rows = session.alone(update).await?;
    Ok(rows.map(|rows| rows.iter().map(|row| row_at(row.get(0))).collect()))
}

/// A connection that is lost or ended may have committed first.
fn has_rolled_back(error: &tokio_postgres::Error) -> bool {
    error
        .as_db_error()
        .and_then(|error| error.parsed_severity())
        == Some(Severity::Error)
}
