//! The threads of low priority.

use std::{cell::Cell, num::NonZero, sync::LazyLock, thread};

use tokio::{
    runtime::{Builder, Runtime},
    task::JoinHandle,
};

thread_local! {
    static IS_LOW: Cell<bool> = const { Cell::new(false) };
}

/// It has no timers or sockets of its own: its tasks use those of the runtime that they came from.
/// `None` if the system gives no threads, and then every task stays where it is.
pub(crate) static LOW: LazyLock<Option<Runtime>> = LazyLock::new(|| {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    #[cfg(target_os = "linux")]
    let niceness = rustix::process::getpriority_process(None).unwrap_or(0) + 5;
    Builder::new_multi_thread()
        .worker_threads(cores.div_ceil(2))
        .thread_name("low-priority")
        .on_thread_start(move || {
            IS_LOW.set(true);
            // Elsewhere this would lower the whole process.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::setpriority_process(None, niceness);
        })
        .build()
        .ok()
});

pub fn is_low_priority() -> bool {
    IS_LOW.get()
}

/// Runs blocking work at the caller's own priority.
pub fn spawn_blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> JoinHandle<T> {
    match is_low_priority().then(|| LOW.as_ref()).flatten() {
        Some(low) => low.spawn_blocking(work),
        None => tokio::task::spawn_blocking(work),
    }
}
