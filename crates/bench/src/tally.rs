//! What became of the calls of one kind of work.

use std::{cell::RefCell, time::Instant};

use hdrhistogram::Histogram;
use tonic::{Code, Status};

const HOUR_IN_MICROSECONDS: u64 = 3_600_000_000;

/// Latencies, in microseconds.
pub struct Counts {
    pub done: Histogram<u64>,
    pub refused: Histogram<u64>,
}

/// Shared by the lanes, which all run in one task.
pub struct Tally(RefCell<Counts>);

impl Tally {
    pub fn new() -> anyhow::Result<Self> {
        let histogram = || Histogram::new_with_max(HOUR_IN_MICROSECONDS, 3);
        Ok(Self(RefCell::new(Counts {
            done: histogram()?,
            refused: histogram()?,
        })))
    }

    pub fn done(&self, since: Instant) {
        record(&mut self.0.borrow_mut().done, since);
    }

    /// Counts an overloaded server's refusal, with the time that `call` took, and gives `None` for it. Any
    /// other failure ends the run.
    pub async fn unless_refused<T>(
        &self,
        call: impl Future<Output = Result<T, Status>>,
    ) -> Result<Option<T>, Status> {
        let since = Instant::now();
        match call.await {
            Err(status) if status.code() == Code::Unavailable => {
                record(&mut self.0.borrow_mut().refused, since);
                Ok(None)
            }
            reply => reply.map(Some),
        }
    }

    pub fn into_counts(self) -> Counts {
        self.0.into_inner()
    }
}

fn record(histogram: &mut Histogram<u64>, since: Instant) {
    histogram.saturating_record(since.elapsed().as_micros() as u64);
}
