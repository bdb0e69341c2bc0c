//! A task that changes threads between its polls.

use std::{
    future::poll_fn,
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::Poll,
    time::Instant,
};

use tokio::{runtime::Handle, sync::oneshot};
use tokio_util::task::AbortOnDropHandle;

use crate::{
    Usage,
    threads::{LOW, is_low_priority},
};

tokio::task_local! {
    static CURRENT: Shared;
}

#[derive(Clone)]
struct Shared(Arc<Mutex<State>>);

struct State {
    /// Whose connection the task serves.
    owner: Option<Arc<Usage>>,
    /// Whose request it is answering.
    caller: Option<Arc<Usage>>,
    is_heavy: bool,
}

impl Shared {
    fn current() -> Option<Self> {
        CURRENT.try_with(Self::clone).ok()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn usage(&self) -> Option<&Arc<Usage>> {
        self.caller.as_ref().or(self.owner.as_ref())
    }

    fn belongs_low(&self) -> bool {
        self.is_heavy
            || self
                .usage()
                .is_some_and(|usage| usage.is_greedy(Instant::now()))
    }
}

struct Task {
    future: Pin<Box<dyn Future<Output = ()> + Send>>,
    shared: Shared,
}

impl Task {
    fn poll(&mut self, context: &mut std::task::Context<'_>) -> Poll<()> {
        // Heavy work is held back already, and must not count against the caller's other work.
        let payer = {
            let state = self.shared.state();
            state.usage().filter(|_| !state.is_heavy).cloned()
        };
        let started = payer.map(|payer| (payer, Instant::now()));
        let result = self.future.as_mut().poll(context);
        if let Some((payer, started)) = started {
            payer.charge_cpu(started.elapsed(), started);
        }
        result
    }

    /// Runs on this kind of thread, and returns the task if it comes to belong on the other. On a low
    /// thread, `home` is the runtime that takes whatever the task starts.
    async fn run_here(mut self, home: Option<Handle>) -> Option<Self> {
        let must_move = |task: &Self| task.shared.state().belongs_low() != home.is_some();
        let has_ended = poll_fn(|context| {
            if must_move(&self) {
                return Poll::Ready(false);
            }
            let _entered = home.as_ref().map(Handle::enter);
            match self.poll(context) {
                Poll::Pending if must_move(&self) => Poll::Ready(false),
                result => result.map(|()| true),
            }
        });
        (!has_ended.await).then_some(self)
    }
}

/// Runs `future` at the priority that its work deserves. `owner` pays for what no caller is assigned.
pub fn run<F>(owner: Option<Arc<Usage>>, future: F) -> impl Future<Output = ()> + Send + use<F>
where
    F: Future<Output = ()> + Send + 'static,
{
    let state = State {
        owner,
        caller: None,
        is_heavy: false,
    };
    let shared = Shared(Arc::new(Mutex::new(state)));
    let future = Box::pin(CURRENT.scope(shared.clone(), future));
    move_between_threads(Task { future, shared })
}

async fn move_between_threads(mut task: Task) {
    while let Some(leaving) = task.run_here(None).await {
        let Some(low) = &*LOW else {
            return leaving.future.await;
        };
        let away = low.spawn(leaving.run_here(Some(Handle::current())));
        match AbortOnDropHandle::new(away).await {
            Ok(Some(returned)) => task = returned,
            _ => return,
        }
    }
}

/// Starts a task with the same owner as this one.
pub fn spawn(future: impl Future<Output = ()> + Send + 'static) {
    let owner = Shared::current().and_then(|shared| shared.state().owner.clone());
    tokio::spawn(run(owner, future));
}

/// Of whoever pays for this task now.
pub fn current_usage() -> Option<Arc<Usage>> {
    Shared::current()?.state().usage().cloned()
}

/// Until this is dropped, the task is answering one request.
pub struct Assignment(Option<Shared>);

impl Drop for Assignment {
    fn drop(&mut self) {
        if let Some(shared) = &self.0 {
            let mut state = shared.state();
            state.caller = None;
            state.is_heavy = false;
        }
    }
}

/// Has `caller` pay for this task. It returns on the kind of thread where that puts the task.
pub async fn assign(caller: Option<Arc<Usage>>, is_heavy: bool) -> Assignment {
    let assignment = Assignment(Shared::current());
    change(|state| {
        state.caller = caller;
        state.is_heavy = is_heavy;
    })
    .await;
    assignment
}

/// For a request that turns out to be heavy. It holds until the [`Assignment`] ends.
pub async fn mark_heavy() {
    change(|state| state.is_heavy = true).await;
}

/// For heavy work that no request's class accounts for, such as that of an outbox. `None` if it panicked.
pub async fn run_heavy<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> Option<T> {
    let (sender, result) = oneshot::channel();
    let heavy = async move {
        mark_heavy().await;
        let _ = sender.send(work.await);
    };
    run(None, heavy).await;
    result.await.ok()
}

async fn change(edit: impl FnOnce(&mut State)) {
    let must_move = CURRENT.try_with(|shared| {
        let mut state = shared.state();
        edit(&mut state);
        state.belongs_low() != is_low_priority()
    });
    if must_move == Ok(true) {
        tokio::task::yield_now().await;
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tokio::task::yield_now;

    use super::*;

    #[tokio::test]
    async fn heavy_work_runs_low_and_its_caller_does_not() {
        assert_eq!(run_heavy(async { is_low_priority() }).await, Some(true));
        assert!(!is_low_priority());
    }

    /// An assertion that failed on a low thread would only end the task.
    async fn observe<T: Send + 'static>(
        owner: Option<Arc<Usage>>,
        steps: impl Future<Output = T> + Send + 'static,
    ) -> T {
        let (sender, seen) = oneshot::channel();
        run(owner, async { drop(sender.send(steps.await)) }).await;
        seen.await.unwrap()
    }

    #[tokio::test]
    async fn heavy_work_moves_away_and_back_and_what_it_starts_stays_at_home() {
        let seen = observe(None, async {
            let before = is_low_priority();
            let assignment = assign(None, true).await;
            let during = is_low_priority();
            tokio::time::sleep(Duration::from_millis(1)).await;
            let started = tokio::spawn(async { is_low_priority() }).await.unwrap();
            let blocking = crate::spawn_blocking(is_low_priority).await.unwrap();
            drop(assignment);
            yield_now().await;
            [before, during, started, blocking, is_low_priority()]
        });
        assert_eq!(seen.await, [false, true, false, true, false]);
    }

    #[tokio::test]
    async fn a_task_that_takes_much_cpu_lowers_its_owners_others_and_nobody_elses() {
        let greedy = Arc::new(Usage::default());
        run(Some(greedy.clone()), async {
            std::thread::sleep(Duration::from_millis(200))
        })
        .await;
        let seen = observe(Some(greedy), async {
            let as_owner = is_low_priority();
            let _assignment = assign(Some(Arc::default()), false).await;
            [as_owner, is_low_priority()]
        });
        assert_eq!(seen.await, [true, false]);
    }

    #[tokio::test]
    async fn dropping_a_task_ends_it_on_a_low_thread_too() {
        let (alive, ended) = oneshot::channel::<()>();
        let (arrive, arrived) = oneshot::channel();
        let task = tokio::spawn(run(None, async {
            let _alive = alive;
            mark_heavy().await;
            arrive.send(()).unwrap();
            std::future::pending().await
        }));
        arrived.await.unwrap();
        task.abort();
        assert!(ended.await.is_err());
    }
}
