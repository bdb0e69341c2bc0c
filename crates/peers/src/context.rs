use std::sync::Arc;

use turnstone_background::{Hints, Hub, Tasks, Topic};
use turnstone_domain::{Clock, Id, IdKind, Result};
use turnstone_rpc::Mesh;
use turnstone_storage::Database;

use crate::{Directory, FeedDemand, Lookups, Site, StandingCheck, events::Subscriptions};

/// Everything that a service is given at its start. Each of its subjects keeps only what it uses.
#[derive(Clone)]
pub struct Context {
    pub database: Database,
    pub clock: Clock,
    pub mesh: Mesh,
    pub hints: Hints,
    pub tasks: Tasks,
    pub directory: Directory,
    pub lookups: Lookups,
    pub standing: StandingCheck,
    pub subscriptions: Arc<Subscriptions>,
    pub feed_demand: FeedDemand,
    pub site: Site,
}

impl Context {
    /// [`Hub::start`], for this service.
    pub fn start_hub<K: IdKind, V: Send + 'static, F>(
        &self,
        topic: Topic,
        versions: impl Fn(Database, Vec<Id<K>>) -> F + Send + 'static,
    ) -> Hub<K, V>
    where
        F: Future<Output = Result<Vec<(Id<K>, i64)>>> + Send,
    {
        Hub::start(&self.tasks, &self.hints, &self.database, topic, versions)
    }
}
