//! One writer thread, which gives many transactions one commit, and a few readers.

use std::{
    fs::{self, File, TryLockError},
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use futures_util::{FutureExt, future::BoxFuture};
use rusqlite::{Connection, config::DbConfig};
use tokio::sync::{Semaphore, mpsc, oneshot};

use crate::{
    Error, GuardedWrite, Row, Transaction, Value, lock,
    sqlite_checkpoint::{self, Checkpoints},
    sqlite_damage::refuse_damaged,
    sqlite_statement,
    transaction::{Body, Hook, Link},
};

const FILE_NAME: &str = "turnstone.db";
const LOCK_NAME: &str = "turnstone.lock";
/// For queries that leave the async threads.
pub(crate) const READERS: usize = 4;
const WAITING_WRITES: usize = 4096;
const LARGEST_BATCH: usize = 256;
/// A write so soon after a commit is likely to be one of many.
const BUSY_WITHIN: Duration = Duration::from_millis(1);
/// Every write waits for a checkpoint, which copies a page once however often it changed. So the log
/// may grow to 16 MB between them. The empty transaction finds out whether the file is writable.
const WRITER_SETTINGS: &str =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 4000; PRAGMA temp_store = MEMORY; BEGIN IMMEDIATE; COMMIT";

const READER_SETTINGS: &str = "PRAGMA query_only = ON";

type Writer = Arc<Mutex<Connection>>;
/// The hooks of a job that changed something, to run after the commit.
type Outcome = Result<Option<Vec<Hook>>, Error>;

struct Job {
    work: Box<dyn FnOnce(&Writer) -> Outcome + Send>,
    /// Tells whether the job's changes were committed.
    reply: oneshot::Sender<Result<bool, Error>>,
}

pub(crate) struct Sqlite {
    jobs: mpsc::Sender<Job>,
    readers: Arc<Readers>,
    reader_permits: Arc<Semaphore>,
    pub(crate) checkpoints: Arc<Checkpoints>,
    /// Why a write has failed since the last ping.
    write_failure: Arc<Mutex<Option<Error>>>,
    path: PathBuf,
    _server_lock: Option<File>,
}

impl Sqlite {
    pub(crate) fn open(folder: &Path, server_lock: Option<File>) -> Result<Self, Error> {
        let path = folder.join(FILE_NAME);
        let unusable = |error: rusqlite::Error| {
            Error::Setup(format!(
                "cannot open {}: {error}. Make it writable, restore it from a backup, or choose \
                 another folder with --data-dir",
                path.display()
            ))
        };
        if server_lock.is_some() {
            refuse_damaged(&path, || false)?;
        }
        let writer = connect(&path, WRITER_SETTINGS).map_err(unusable)?;
        if server_lock.is_some()
            && let Err(error) = sqlite_checkpoint::rewrite_once(&path)
        {
            tracing::warn!(%error, "cannot clear deleted text from {}; the next start tries again", path.display());
        }
        let readers = (0..READERS).map(|_| connect(&path, READER_SETTINGS));
        let readers = readers.collect::<Result<_, _>>().map_err(unusable)?;

        let (jobs, queue) = mpsc::channel(WAITING_WRITES);
        let checkpoints = Arc::new(Checkpoints::new());
        let schedule = checkpoints.clone();
        let write_failure = Arc::new(Mutex::new(None));
        let failure = write_failure.clone();
        thread::Builder::new()
            .name("sqlite-writer".into())
            .spawn(move || write_batches(&Arc::new(Mutex::new(writer)), queue, &schedule, &failure))
            .map_err(|error| Error::Setup(format!("cannot start a thread: {error}")))?;
        Ok(Self {
            jobs,
            readers: Arc::new(Readers {
                path: path.clone(),
                idle: Mutex::new(readers),
            }),
            reader_permits: Arc::new(Semaphore::new(READERS)),
            checkpoints,
            write_failure,
            path,
            _server_lock: server_lock,
        })
    }

    /// Fails for as long as writes do.
    pub(crate) async fn ping(&self) -> Result<(), Error> {
        let Some(failure) = lock(&self.write_failure).take() else {
            return self
                .query_each("SELECT 1", vec![Vec::new()])
                .await
                .map(drop);
        };
        // An idle service would not find out by itself. This rewrites the first page as it is.
        let rewrite = |writer: &Writer| control(writer, "PRAGMA application_id = 0").map(|()| None);
        let _ = self.submit(Box::new(rewrite)).await;
        Err(failure)
    }

    pub(crate) async fn checkpoint(&self) -> Result<(), Error> {
        let path = self.path.clone();
        let last = tokio::task::spawn_blocking(move || sqlite_checkpoint::run_last(&path));
        match last.await.map_err(|_| Error::stopped())?? {
            true => Ok(()),
            false => Err(Error::Unavailable("another program is reading it".into())),
        }
    }

    pub(crate) fn query_each(
        &self,
        sql: &str,
        params: Vec<Vec<Value>>,
    ) -> BoxFuture<'static, Result<Vec<Row>, Error>> {
        let permits = self.reader_permits.clone();
        let readers = self.readers.clone();
        let sql = sql.to_owned();
        Box::pin(async move {
            let permit = permits.acquire_owned().await;
            let task = turnstone_scheduler::spawn_blocking(move || {
                let _permit = permit;
                let reads = params.into_iter().map(|params| readers.read(&sql, params));
                Ok(reads
                    .collect::<Result<Vec<_>, Error>>()?
                    .into_iter()
                    .flatten()
                    .collect())
            });
            task.await.map_err(|_| Error::stopped())?
        })
    }

    /// Reads on the caller's thread, since changing threads costs more than the read. It never waits for
    /// the readers that lists use, so there can be one more reader for each async thread.
    pub(crate) fn look_up(&self, sql: &str, params: Vec<Value>) -> Result<Vec<Row>, Error> {
        self.readers.read(sql, params)
    }

    pub(crate) async fn transaction(&self, body: Body) -> Result<(), Error> {
        let work = move |writer: &Writer| {
            in_savepoint(writer, || {
                let tx = Transaction::new(Link::Sqlite(writer.clone()));
                // Statements on SQLite are ready at once, so one poll runs the whole body.
                match catch_unwind(AssertUnwindSafe(|| body(tx.clone()).now_or_never())) {
                    Ok(Some(wants_commit)) => tx.conclude(wants_commit),
                    _ => Err(Error::Fault("a transaction waited or panicked".into())),
                }
            })
        };
        self.submit(Box::new(work)).await.map(drop)
    }

    /// One statement needs no savepoint: if it fails, SQLite undoes it.
    pub(crate) async fn write_guarded(&self, write: GuardedWrite) -> Result<bool, Error> {
        let work = move |writer: &Writer| {
            for sql in write.narrow_sql.into_iter().chain([write.sql]) {
                if sqlite_statement::execute(&lock(writer), sql, &write.params)? > 0 {
                    return Ok(Some(vec![write.on_applied]));
                }
            }
            Ok(None)
        };
        self.submit(Box::new(work)).await
    }

    async fn submit(
        &self,
        work: Box<dyn FnOnce(&Writer) -> Outcome + Send>,
    ) -> Result<bool, Error> {
        let (reply, result) = oneshot::channel();
        self.jobs
            .try_send(Job { work, reply })
            .map_err(|_| Error::Overloaded)?;
        result.await.map_err(|_| Error::stopped())?
    }
}

struct Readers {
    path: PathBuf,
    idle: Mutex<Vec<Connection>>,
}

impl Readers {
    fn read(&self, sql: &str, params: Vec<Value>) -> Result<Vec<Row>, Error> {
        let idle = lock(&self.idle).pop();
        let reader = idle.map_or_else(|| connect(&self.path, READER_SETTINGS), Ok)?;
        let rows = sqlite_statement::query(&reader, sql, &params);
        lock(&self.idle).push(reader);
        rows
    }
}

/// For the commands that may run beside a server. Opening a damaged database would erase what is left of it,
/// and they must not make one where they expected to find it.
pub(crate) fn existing_file(folder: &Path) -> Result<PathBuf, Error> {
    let file = folder.join(FILE_NAME);
    refuse_damaged(&file, || {
        File::open(folder.join(LOCK_NAME))
            .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    })?;
    if !file.is_file() {
        return Err(Error::Setup(format!(
            "there is no {FILE_NAME} in {}. Name the server's data folder with --data-dir",
            folder.display()
        )));
    }
    Ok(file)
}

/// Makes the folder and takes the lock that keeps a second server out of it.
pub(crate) fn claim(folder: &Path) -> Result<File, Error> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let file = builder.recursive(true).create(folder);
    let file = file
        .and_then(|()| File::create(folder.join(LOCK_NAME)))
        .map_err(|error| {
            Error::Setup(format!(
                "cannot write to the data folder {}: {error}. Make it writable, or choose another \
             with --data-dir",
                folder.display()
            ))
        })?;
    file.try_lock().map_err(|_| {
        Error::Setup(format!(
            "another Turnstone is using the data folder {}. Stop it, or choose another folder \
             with --data-dir",
            folder.display()
        ))
    })?;
    Ok(file)
}

fn connect(path: &Path, settings: &str) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.execute_batch(settings)?;
    connection.set_prepared_statement_cache_capacity(256);
    // Otherwise a statement with a `LIMIT $1`, for one, is compiled again for each run.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    rusqlite::vtab::array::load_module(&connection)?;
    Ok(connection)
}

fn control(writer: &Writer, sql: &str) -> Result<(), Error> {
    lock(writer).prepare_cached(sql)?.raw_execute()?;
    Ok(())
}

fn in_savepoint(writer: &Writer, work: impl FnOnce() -> Outcome) -> Outcome {
    control(writer, "SAVEPOINT job")?;
    let result = work();
    let undone = match result {
        Ok(Some(_)) => Ok(()),
        _ => control(writer, "ROLLBACK TO job"),
    };
    if let Err(error) = undone.and_then(|()| control(writer, "RELEASE job")) {
        // Half a job must not reach the commit. This fails the whole batch.
        let _ = control(writer, "ROLLBACK");
        return Err(error);
    }
    result
}

fn write_batches(
    writer: &Writer,
    mut queue: mpsc::Receiver<Job>,
    checkpoints: &Checkpoints,
    failure: &Mutex<Option<Error>>,
) {
    let is_only_core = thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    let mut last_commit = Instant::now();
    while let Some(first) = queue.blocking_recv() {
        // This thread would otherwise wake for each write, and commit it before the next can be made.
        if is_only_core && last_commit.elapsed() < BUSY_WITHIN {
            thread::yield_now();
        }
        if let Err(error) = control(writer, "BEGIN IMMEDIATE") {
            *lock(failure) = Some(error.clone());
            let _ = first.reply.send(Err(error));
            continue;
        }
        // A full disk can make SQLite roll everything back by itself.
        let is_open = || !lock(writer).is_autocommit();
        let mut batch = vec![((first.work)(writer), first.reply)];
        while batch.len() < LARGEST_BATCH && is_open() {
            let Ok(job) = queue.try_recv() else { break };
            batch.push(((job.work)(writer), job.reply));
        }
        let disk_error = batch.iter().find_map(|(outcome, _)| match outcome {
            Err(error @ Error::Unavailable(_)) => Some(error.clone()),
            _ => None,
        });
        let committed = match is_open() {
            true => control(writer, "COMMIT"),
            false => Err(disk_error.unwrap_or_else(|| {
                Error::Unavailable("the write failed; is the disk full?".into())
            })),
        };
        if let Err(error) = &committed {
            *lock(failure) = Some(error.clone());
        }
        if is_open() {
            let _ = control(writer, "ROLLBACK");
        }
        metrics::histogram!("turnstone_commit_batch_size").record(batch.len() as f64);
        for (outcome, reply) in batch {
            // Even a refusal may rest on writes of this batch, so it falls with the commit.
            let _ = reply.send(committed.clone().and(outcome).map(|hooks| {
                let has_changed = hooks.is_some();
                hooks.into_iter().flatten().for_each(|hook| hook());
                has_changed
            }));
        }
        checkpoints.run_if_due(&lock(writer));
        last_commit = Instant::now();
    }
}
