//! Keeps deleted text out of SQLite's files. `secure_delete` zeroes it in new copies of a page, which
//! leaves the older copies in the log and in the main file.

use std::{
    path::Path,
    sync::Mutex,
    time::{Duration, Instant},
};

use rusqlite::Connection;

use crate::lock;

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
    empty_log(&connection).map(drop)
}

/// False if a reader was in the way.
fn empty_log(connection: &Connection) -> rusqlite::Result<bool> {
    connection.busy_timeout(WAIT_FOR_READERS)?;
    let was_busy = connection.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| {
        row.get::<_, bool>(0)
    });
    connection.busy_timeout(USUAL_WAIT)?;
    Ok(!was_busy?)
}

/// Holds when the log is next to be emptied.
pub(crate) struct LogEraser(Mutex<Option<Instant>>);

impl LogEraser {
    /// It starts out due, since a crash may have lost a request.
    pub(crate) fn new() -> Self {
        Self(Mutex::new(Some(Instant::now())))
    }

    pub(crate) fn request(&self) {
        lock(&self.0).get_or_insert_with(|| Instant::now() + DELAY);
    }

    /// For the writer, between two commits.
    pub(crate) fn erase_if_due(&self, writer: &Connection) {
        let is_due = lock(&self.0)
            .take_if(|due| *due <= Instant::now())
            .is_some();
        if is_due && !empty_log(writer).unwrap_or(false) {
            self.request();
        }
    }
}
