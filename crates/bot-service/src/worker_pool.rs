//! The threads that run the engine. Their number is the CPU budget, and their low priority lets the
//! server's own work go first.

use std::{
    collections::BTreeMap,
    sync::{Arc, Condvar, Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

use tokio::sync::oneshot;
use turnstone_domain::{Error, Result};
use turnstone_engine::Engine;
use turnstone_storage::lock;

const TABLE_MEGABYTES: usize = 16;
/// Each job gets less time as more wait, so that the whole queue takes about this long.
const TIME_FOR_ALL: Duration = Duration::from_secs(2);
const LEAST_TIME: Duration = Duration::from_millis(2);

type Job = Box<dyn FnOnce(&mut Engine, Duration) + Send>;

#[derive(Default)]
struct Queue {
    /// By when each is wanted, and then by arrival. A game or a review has one at most.
    jobs: BTreeMap<(Instant, u64), Job>,
    arrivals: u64,
    is_closed: bool,
}

pub struct WorkerPool(Arc<(Mutex<Queue>, Condvar)>);

impl WorkerPool {
    pub fn start(count: usize) -> std::io::Result<Self> {
        let workers = Self(Arc::default());
        for _ in 0..count {
            let shared = workers.0.clone();
            thread::Builder::new()
                .name("engine".into())
                .spawn(move || work(&shared.0, &shared.1, count))?;
        }
        Ok(workers)
    }

    /// `job` is given the most time that it should take. It is skipped if the future is dropped first.
    pub async fn run<T: Send + 'static>(
        &self,
        wanted_within: Duration,
        job: impl FnOnce(&mut Engine, Duration) -> T + Send + 'static,
    ) -> Result<T> {
        let (reply, result) = oneshot::channel();
        let job: Job = Box::new(move |engine, time| {
            if !reply.is_closed() {
                let _ = reply.send(job(engine, time));
            }
        });
        {
            let mut queue = lock(&self.0.0);
            queue.arrivals += 1;
            let place = (Instant::now() + wanted_within, queue.arrivals);
            queue.jobs.insert(place, job);
        }
        self.0.1.notify_one();
        result.await.map_err(Error::unavailable)
    }
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        lock(&self.0.0).is_closed = true;
        self.0.1.notify_all();
    }
}

fn work(queue: &Mutex<Queue>, has_work: &Condvar, threads: usize) {
    // Elsewhere this would lower the whole process.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
    let mut engine = Engine::new(TABLE_MEGABYTES);
    loop {
        let waited = has_work.wait_while(lock(queue), |queue| {
            queue.jobs.is_empty() && !queue.is_closed
        });
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        let share = TIME_FOR_ALL / queue.jobs.len().div_ceil(threads).max(1) as u32;
        let Some((_, job)) = queue.jobs.pop_first() else {
            return;
        };
        drop(queue);
        job(&mut engine, share.max(LEAST_TIME));
    }
}
