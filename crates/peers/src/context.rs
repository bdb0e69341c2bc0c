use std::{sync::Arc, time::Duration};

use turnstone_background::{Backlog, Hints, Hub, Tasks, Topic};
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
    pub async fn after_rollout<S, F>(&self, state: S, add: fn(S) -> F) -> Result<()>
    where
        S: Clone + Send + 'static,
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let state = (self.database.clone(), state, add);
        let add_if_alone = |(database, state, add): (Database, S, fn(S) -> F)| async move {
            match database.is_used_by_another_release().await? {
                true => Ok(Backlog::Cleared),
                false => add(state).await.map(|()| Backlog::Finished),
            }
        };
        if add_if_alone(state.clone()).await? != Backlog::Finished {
            tracing::info!(
                "another release uses the database; new games get their competitions once it has stopped"
            );
            let name = "give new games their competitions";
            let rest = Duration::from_secs(1);
            self.tasks.sweep(name, rest, &state, add_if_alone);
        }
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
