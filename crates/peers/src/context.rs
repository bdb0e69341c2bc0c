use std::{sync::Arc, time::Duration};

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
    /// For rows that an older release could not read, such as a new game's ladder. `add` runs now, or in the
    /// background once no other release uses the database.
    pub async fn after_rollout<F>(&self, add: impl Fn() -> F + Send + Sync + 'static) -> Result<()>
    where
        F: Future<Output = Result<()>> + Send,
    {
        let database = self.database.clone();
        if !database.is_used_by_another_release().await? {
            return add().await;
        }
        tracing::info!(
            "another release uses the database; new games get their competitions once it has stopped"
        );
        self.tasks.spawn(async move {
            loop {
                tokio::time::sleep(Duration::from_secs(1)).await;
                if let Ok(false) = database.is_used_by_another_release().await
                    && add().await.is_ok()
                {
                    break;
                }
            }
        });
        Ok(())
    }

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
