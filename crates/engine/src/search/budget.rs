use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Instant,
};

/// Reading the clock costs about as much as a node does.
const NODES_BETWEEN_CLOCK_READINGS: u64 = 128;

/// One thread's share of the [`Limits`](crate::Limits).
#[derive(Clone, Copy)]
pub(crate) struct Budget<'a> {
    pub deadline: Option<Instant>,
    pub depth: u8,
    pub nodes: u64,
    /// Set when the main thread has its answer.
    pub is_called_off: &'a AtomicBool,
    /// Set by the caller.
    pub stop: Option<&'a AtomicBool>,
}

impl Budget<'_> {
    #[inline]
    pub(super) fn is_spent(&self, nodes: u64) -> bool {
        nodes >= self.nodes || nodes.is_multiple_of(NODES_BETWEEN_CLOCK_READINGS) && self.is_late()
    }

    pub(super) fn is_late(&self) -> bool {
        self.is_called_off.load(Relaxed)
            || self.stop.is_some_and(|stop| stop.load(Relaxed))
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
    }
}
