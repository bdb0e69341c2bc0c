//! One writer thread, which gives many transactions one commit, and a few readers.

use std::{
    fs::{self, File},
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread,
};

use futures_util::FutureExt;
use rusqlite::Connection;
use tokio::sync::{Semaphore, mpsc, oneshot};

use crate::{
    Error, Row, Transaction, Value, sqlite_statement,
    transaction::{Link, lock},
};

const FILE_NAME: &str = "turnstone.db";
const READERS: usize = 4;
const WAITING_WRITES: usize = 4096;
const LARGEST_BATCH: usize = 256;

type Writer = Arc<Mutex<Connection>>;
/// Runs a transaction's body, and returns what to do once the fate of its commit is known.
type Job = Box<dyn FnOnce(Result<&Writer, Error>) -> Finish + Send>;
type Finish = Box<dyn FnOnce(Result<(), Error>)>;

pub(crate) struct Sqlite {
    jobs: mpsc::Sender<Job>,
    idle_readers: Arc<Mutex<Vec<Connection>>>,
    reader_permits: Arc<Semaphore>,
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
        let settings = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; \
                        PRAGMA fullfsync = ON; BEGIN IMMEDIATE; COMMIT";
        let writer = connect(&path, settings).map_err(unusable)?;
        let readers = (0..READERS).map(|_| connect(&path, "PRAGMA query_only = ON"));
        let readers = readers.collect::<Result<_, _>>().map_err(unusable)?;

        let (jobs, queue) = mpsc::channel(WAITING_WRITES);
        thread::Builder::new()
            .name("sqlite-writer".into())
            .spawn(move || write_batches(&Arc::new(Mutex::new(writer)), queue))
            .map_err(|error| Error::Setup(format!("cannot start a thread: {error}")))?;
        Ok(Self {
            jobs,
            idle_readers: Arc::new(Mutex::new(readers)),
            reader_permits: Arc::new(Semaphore::new(READERS)),
            _server_lock: server_lock,
        })
    }

    pub(crate) async fn query(&self, sql: &str, params: Vec<Value>) -> Result<Vec<Row>, Error> {
        let permit = self.reader_permits.clone().acquire_owned().await;
        let (idle, sql) = (self.idle_readers.clone(), sql.to_owned());
        let task = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            read(&idle, &sql, params)
        });
        task.await.map_err(|_| stopped())?
    }

    /// Reads on the caller's thread if a reader is free, since changing threads costs more than the read.
    pub(crate) async fn look_up(&self, sql: &str, params: Vec<Value>) -> Result<Vec<Row>, Error> {
        let Ok(_permit) = self.reader_permits.try_acquire() else {
            return self.query(sql, params).await;
        };
        read(&self.idle_readers, sql, params)
    }

    pub(crate) async fn transaction<T, E, F>(
        &self,
        body: impl FnOnce(Transaction) -> F + Send + 'static,
    ) -> Result<T, E>
    where
        F: Future<Output = Result<T, E>>,
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        let (reply, result) = oneshot::channel();
        let job: Job = Box::new(move |writer| {
            let outcome = writer.map_err(E::from).and_then(|writer| {
                in_savepoint(writer, || {
                    let tx = Transaction::new(Link::Sqlite(writer.clone()));
                    // Statements on SQLite are ready at once, so one poll runs the whole body.
                    match catch_unwind(AssertUnwindSafe(|| body(tx.clone()).now_or_never())) {
                        Ok(Some(returned)) => tx.conclude(returned),
                        _ => Err(Error::Fault("a transaction waited or panicked".into()).into()),
                    }
                })
            });
            Box::new(move |committed| {
                // Even a refusal may rest on writes of this batch, so it falls with the commit.
                let _ = reply.send(committed.map_err(E::from).and(outcome).map(
                    |(value, hooks)| {
                        hooks.into_iter().for_each(|hook| hook());
                        value
                    },
                ));
            })
        });
        self.jobs.try_send(job).map_err(|_| Error::Overloaded)?;
        result.await.map_err(|_| stopped())?
    }
}

/// The caller holds a permit, so a reader is idle.
fn read(idle: &Mutex<Vec<Connection>>, sql: &str, params: Vec<Value>) -> Result<Vec<Row>, Error> {
    let reader = lock(idle).pop().ok_or_else(stopped)?;
    let rows = sqlite_statement::query(&reader, sql, params);
    lock(idle).push(reader);
    rows
}

/// For the commands that must not make a database where they expected to find one.
pub(crate) fn existing_file(folder: &Path) -> Result<PathBuf, Error> {
    Some(folder.join(FILE_NAME))
        .filter(|file| file.is_file())
        .ok_or_else(|| {
            Error::Setup(format!(
                "there is no {FILE_NAME} in {}. Name the server's data folder with --data-dir",
                folder.display()
            ))
        })
}

fn stopped() -> Error {
    Error::Unavailable("it is shutting down".into())
}

/// Makes the folder and takes the lock that keeps a second server out of it.
pub(crate) fn claim(folder: &Path) -> Result<File, Error> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let file = builder.recursive(true).create(folder);
    let file = file
        .and_then(|()| File::create(folder.join("turnstone.lock")))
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
    rusqlite::vtab::array::load_module(&connection)?;
    Ok(connection)
}

fn control(writer: &Writer, sql: &str) -> Result<(), Error> {
    lock(writer).prepare_cached(sql)?.raw_execute()?;
    Ok(())
}

fn in_savepoint<T, E: From<Error>>(
    writer: &Writer,
    work: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    control(writer, "SAVEPOINT job")?;
    let result = work();
    let undone = if result.is_err() {
        control(writer, "ROLLBACK TO job")
    } else {
        Ok(())
    };
    if let Err(error) = undone.and_then(|()| control(writer, "RELEASE job")) {
        // Half a job must not reach the commit. This fails the whole batch.
        let _ = control(writer, "ROLLBACK");
        return Err(error.into());
    }
    result
}

fn write_batches(writer: &Writer, mut queue: mpsc::Receiver<Job>) {
    while let Some(first) = queue.blocking_recv() {
        if let Err(error) = control(writer, "BEGIN IMMEDIATE") {
            first(Err(error.clone()))(Err(error));
            continue;
        }
        // A full disk can make SQLite roll everything back by itself.
        let is_open = || !lock(writer).is_autocommit();
        let mut batch = vec![first(Ok(writer))];
        while batch.len() < LARGEST_BATCH && is_open() {
            let Ok(job) = queue.try_recv() else { break };
            batch.push(job(Ok(writer)));
        }
        let committed = match is_open() {
            true => control(writer, "COMMIT"),
            false => Err(Error::Unavailable(
                "the write failed; is the disk full?".into(),
            )),
        };
        if is_open() {
            let _ = control(writer, "ROLLBACK");
        }
        metrics::histogram!("turnstone_commit_batch_size").record(batch.len() as f64);
        batch
            .into_iter()
            .for_each(|finish| finish(committed.clone()));
    }
}
