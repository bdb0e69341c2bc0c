//! Refuses calls from their headers alone, while there are more than the process can take.
//!
//! A refusal that waits in line with the calls that were taken is slow, and takes CPU from them.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    time::Instant,
};

use http::{Request, Response, header, response::Parts};
use tokio::runtime::{Handle, RuntimeMetrics};
use tonic::{Status, body::Body};
use turnstone_api::v1::Admission;
use turnstone_rpc::{Layer, frames, mesh};

use crate::{Gateway, calls, refuse};

/// While the process is saturated, a call that waits for a thread counts as this many at its service.
/// That keeps the line for a thread, in which each connection waits too, to some milliseconds.
const WEIGHT_OF_UNSTARTED: usize = 8;

pub(crate) struct Backlog {
    runtime: RuntimeMetrics,
    unstarted: Arc<AtomicUsize>,
    /// How often the threads had been idle when a move was last refused.
    idle_count_when_full: AtomicU64,
    /// Encoded once, since it is needed when time is shortest.
    refusal: OnceLock<(Status, Parts)>,
}

/// A call that waits for a thread, until this is dropped.
pub struct Unstarted(Arc<AtomicUsize>);

impl Drop for Unstarted {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Backlog {
    pub(crate) fn new() -> Self {
        Self {
            runtime: Handle::current().metrics(),
            unstarted: Arc::default(),
            idle_count_when_full: AtomicU64::new(u64::MAX),
            refusal: OnceLock::new(),
        }
    }

    fn idle_count(&self) -> u64 {
        let threads = 0..self.runtime.num_workers();
        threads
            .map(|each| self.runtime.worker_park_count(each))
            .sum()
    }

    /// The process is saturated from a refused move until a thread has nothing to do. So neither a burst
    /// nor a slow store tightens the limit, and one address cannot keep it tight.
    fn room_needed(&self) -> usize {
        match self.idle_count_when_full.load(Relaxed) == self.idle_count() {
            true => self.unstarted.load(Relaxed) * WEIGHT_OF_UNSTARTED / self.runtime.num_workers(),
            false => 0,
        }
    }

    fn add(&self) -> Unstarted {
        self.unstarted.fetch_add(1, Relaxed);
        Unstarted(self.unstarted.clone())
    }
}

impl Gateway {
    /// For a request whose headers have just been read. The error is its refusal.
    pub fn screen(
        &self,
        request: &Request<Body>,
    ) -> Result<Option<Unstarted>, Box<Response<Body>>> {
        let needs_cors = self.0.cors.is_some() && request.headers().contains_key(header::ORIGIN);
        // A greedy address's calls wait for other threads.
        let is_screened = !needs_cors && !turnstone_scheduler::is_low_priority();
        let method = calls::public_method(request.uri().path()).ok();
        let Some(method) = method.filter(|method| is_screened && method.role.is_some()) else {
            return Ok(None);
        };
        let backlog = &self.0.backlog;
        let class = calls::class_of(method, request.headers());
        let Err(error) = self
            .0
            .mesh
            .refuse_if_full(method, class, backlog.room_needed())
        else {
            return Ok(Some(backlog.add()));
        };
        if class == Admission::Play {
            backlog
                .idle_count_when_full
                .store(backlog.idle_count(), Relaxed);
        }
        self.0.refused_moves.note(method, class);
        let (status, grpc_head) = backlog.refusal.get_or_init(|| {
            let status = Status::from(error.clone());
            (
                status.clone(),
                frames::error_response(status).into_parts().0,
            )
        });
        mesh::record_call(Layer::Gateway, method, Some(status), Instant::now());
        let is_grpc =
            request.headers().get(header::CONTENT_TYPE) == Some(&frames::CONTENT_TYPE_GRPC);
        Err(Box::new(match is_grpc {
            true => Response::from_parts(grpc_head.clone(), Body::empty()),
            false => refuse(request, error),
        }))
    }
}
