//! Which calls a service takes when it has too many.

use std::{
    num::NonZero,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use tokio::sync::{Semaphore, SemaphorePermit};
use turnstone_api::v1::Admission;
use turnstone_domain::{Error, Result};

/// A class is refused from this many unanswered calls on, of any class.
fn limit(class: Admission) -> usize {
    match class {
        Admission::Clock => usize::MAX,
        Admission::Play => 1024,
        Admission::Normal | Admission::Unspecified => 768,
        Admission::Heavy => 256,
    }
}

/// The calls to one service that this process is waiting for.
pub(super) struct Load {
    in_flight: AtomicUsize,

    heavy_turns: Semaphore,
}

/// Counts as a call in flight until it is dropped.
pub(super) struct InFlight<'a>(&'a Load);

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        self.0.in_flight.fetch_sub(1, Relaxed);
    }
}

impl Load {
    pub(super) fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            in_flight: AtomicUsize::new(0),

            heavy_turns: Semaphore::new((cores / 2).max(2)),
        }
    }

    /// Refuses a call unless there is room for it and for `spare` more.
    pub(super) fn check(&self, class: Admission, spare: usize) -> Result<()> {
        let has_room = self.in_flight.load(Relaxed) + spare < limit(class);
        has_room.then_some(()).ok_or_else(Error::overloaded)
    }

    pub(super) fn enter(&self, class: Admission) -> Result<InFlight<'_>> {
        self.check(class, 0)?;
        self.in_flight.fetch_add(1, Relaxed);
        Ok(InFlight(self))
    }

    /// Heavy calls are answered a few at a time, in the order of their coming.
    pub(super) async fn turn(&self, class: Admission) -> Option<SemaphorePermit<'_>> {
        match class {
            Admission::Heavy => self.heavy_turns.acquire().await.ok(),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use Admission::*;

    use super::*;

    #[test]
    fn the_last_class_is_refused_first_and_a_report_never() {
        let load = Load::new();
        let mut calls = Vec::new();
        let mut admitted_at = |in_flight: usize, spare: usize| {
            calls.resize_with(in_flight, || load.enter(Clock).unwrap());
            [Clock, Play, Normal, Heavy].map(|class| load.check(class, spare).is_ok())
        };
        assert_eq!(admitted_at(255, 0), [true, true, true, true]);
        assert_eq!(admitted_at(256, 0), [true, true, true, false]);
        assert_eq!(admitted_at(760, 4), [true, true, true, false]);
        assert_eq!(admitted_at(760, 8), [true, true, false, false]);
        assert_eq!(admitted_at(1023, 0), [true, true, false, false]);
        assert_eq!(admitted_at(5000, 0), [true, false, false, false]);

        assert_eq!(admitted_at(10, 0), [true, true, true, true]);
    }
}
