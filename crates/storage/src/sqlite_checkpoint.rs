//! Moves SQLite's log into the main file. That keeps the file current for whoever copies it, and keeps
//! deleted text out of both: `secure_delete` zeroes only new copies of a page.

use std::{
    path::Path,
    sync::Mutex,
    time::{Duration, Instant},
};

use rusqlite::Connection;

use crate::lock;

const CHECKPOINT_EVERY: Duration = Duration::from_mins(1);
/// Lets a run of erasures share one checkpoint.
const DELAY: Duration = Duration::from_millis(500);
/// Every write waits meanwhile, so a long reader such as a backup only puts it off.
const WAIT_FOR_READERS: Duration = Duration::from_millis(10);
/// rusqlite's own.
const USUAL_WAIT: Duration = Duration::from_secs(5);

/// Rewrites a file that has been used without `secure_delete`. Its `user_version` records that.
pub(crate) fn rewrite_once(path: &Path) -> rusqlite::Result<()> {
    // Not the writer's connection, which would hold the copy in memory.
    let connection = Connection::open(path)?;
    if connection.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0))? > 0 {
        return Ok(());
    }
    connection.execute_batch("PRAGMA secure_delete = ON; VACUUM; PRAGMA user_version = 1")?;
    empty_log(&connection, WAIT_FOR_READERS).map(drop)
}

/// For a server that is stopping, and may wait.
pub(crate) fn run_last(path: &Path) -> rusqlite::Result<bool> {
    empty_log(&Connection::open(path)?, Duration::from_secs(1))
}

/// False if a reader was in the way.
fn empty_log(connection: &Connection, wait: Duration) -> rusqlite::Result<bool> {
    connection.busy_timeout(wait)?;
    let was_busy = connection.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| {
        row.get::<_, bool>(0)
    });
    connection.busy_timeout(USUAL_WAIT)?;
    Ok(!was_busy?)
}

/// Holds when the log is next to be emptied.
pub(crate) struct Checkpoints(Mutex<Instant>);

impl Checkpoints {
    /// It starts out due, since a crash may have lost a request.
    pub(crate) fn new() -> Self {
        Self(Mutex::new(Instant::now()))
    }

    pub(crate) fn request(&self) {
        let mut due = lock(&self.0);
        *due = due.min(Instant::now() + DELAY);
    }

    /// For the writer, between two commits.
    pub(crate) fn run_if_due(&self, writer: &Connection) {
        let mut due = lock(&self.0);
        if *due <= Instant::now() {
            *due = Instant::now() + CHECKPOINT_EVERY;
            drop(due);
            if !empty_log(writer, WAIT_FOR_READERS).unwrap_or(false) {
                self.request();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_is_emptied_at_the_start_and_then_once_a_minute() {
        let folder = tempfile::tempdir().unwrap();
        let connection = Connection::open(folder.path().join("site.db")).unwrap();
        connection
            .execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE things (id)")
            .unwrap();
        let checkpoints = Checkpoints::new();
        let log_is_empty_after = |time: Duration| {
            connection
                .execute_batch("INSERT INTO things VALUES (1)")
                .unwrap();
            *lock(&checkpoints.0) -= time;
            checkpoints.run_if_due(&connection);
            folder.path().join("site.db-wal").metadata().unwrap().len() == 0
        };
        let emptied = [0, 0, 60, 0]
            .map(Duration::from_secs)
            .map(log_is_empty_after);
        assert_eq!(emptied, [true, false, true, false]);
    }
}
