use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;
use turnstone_domain::Result;

/// Longer than any back-off, during which a sweep succeeds only because it finds nothing due.
const RECOVERED_AFTER: Duration = Duration::from_secs(15);

/// A process's background work, which all stops together.
#[derive(Clone, Default)]
pub struct Tasks {
    stop: CancellationToken,
}

/// Whether a sweep left work that is already due.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backlog {
    Cleared,
    Remains,
    /// There will never be more, so the sweep ends.
    Finished,
}

impl Backlog {
    /// A sweep that got as many rows as it asked for has probably left some.
    pub fn after(rows: usize, limit: i64) -> Self {
        if rows as i64 >= limit {
            Self::Remains
        } else {
            Self::Cleared
        }
    }
}

impl Tasks {
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.stop.clone().run_until_cancelled_owned(task));
    }

    /// Runs `sweep` on `state` again and again, resting between runs unless a backlog remains. Every replica
    /// does, so a sweep must be safe to run twice at once.
    pub fn sweep<S, F>(&self, name: &'static str, rest: Duration, state: &S, sweep: fn(S) -> F)
    where
        S: Clone + Send + 'static,
        F: Future<Output = Result<Backlog>> + Send + 'static,
    {
        let state = state.clone();
        self.spawn(async move {
            let mut last_failure: Option<Instant> = None;
            loop {
                let result = sweep(state.clone()).await;
                if let Err(error) = &result {
                    if last_failure.replace(Instant::now()).is_none() {
                        tracing::warn!(%error, "cannot {name}; trying on");
                    }
                } else if last_failure
                    .take_if(|time| time.elapsed() > RECOVERED_AFTER)
                    .is_some()
                {
                    tracing::info!("can {name} again");
                }
                match result {
                    Ok(Backlog::Finished) => return,
                    Ok(Backlog::Remains) => tokio::task::yield_now().await,
                    Ok(Backlog::Cleared) => tokio::time::sleep(rest).await,
                    Err(_) => tokio::time::sleep(rest.min(Duration::from_secs(1))).await,
                }
            }
        });
    }

    pub fn stop(&self) {
        self.stop.cancel();
    }
}
