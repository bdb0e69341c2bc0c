//! Whether anyone could read the event feed, so that a site without integrations publishes nothing for it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use turnstone_api::internal::v1::{GetDemandRequest, ListLiveKeysRequest};
use turnstone_background::{Backlog, Tasks};
use turnstone_domain::Result;
use turnstone_rpc::Mesh;

const ASKED_EVERY: Duration = Duration::from_millis(500);
const TIMEOUT: Duration = Duration::from_secs(1);

/// The default, for a site without event-service, is none.
#[derive(Clone, Default)]
pub struct FeedDemand(Arc<Inner>);

#[derive(Default)]
struct Inner {
    has_readers: AtomicBool,
    wants_moves: AtomicBool,
}

impl FeedDemand {
    pub const EVENTS_KEPT_FOR: Duration = Duration::from_hours(7 * 24);
    /// Whoever raises the demand waits this long, so that every process has heard of it.
    pub const NOTICED_WITHIN: Duration = Duration::from_secs(1);

    /// Until the first answer everything counts as wanted, so that a restart loses no event.
    pub fn unknown() -> Self {
        Self(Arc::new(Inner {
            has_readers: true.into(),
            wants_moves: true.into(),
        }))
    }

    /// Call it once `mesh` has this process's services.
    pub async fn follow(self, mesh: &Mesh, tasks: &Tasks) {
        let state = (self, mesh.clone());
        let _ = Self::ask(state.clone()).await;
        tasks.sweep(
            "learn who reads the event feed",
            ASKED_EVERY,
            &state,
            Self::ask,
        );
    }

    pub fn wants_events(&self) -> bool {
        self.0.has_readers.load(Relaxed)
    }

    pub fn wants_moves(&self) -> bool {
        self.wants_events() && self.0.wants_moves.load(Relaxed)
    }

    async fn ask((Self(demand), mesh): (Self, Mesh)) -> Result<Backlog> {
        let has_readers = mesh
            .call_within(TIMEOUT, ListLiveKeysRequest {})
            .await?
            .has_readers;
        demand.has_readers.store(has_readers, Relaxed);
        let wants_moves =
            has_readers && mesh.call_within(TIMEOUT, GetDemandRequest {}).await?.moves;
        demand.wants_moves.store(wants_moves, Relaxed);
        Ok(Backlog::Cleared)
    }
}
