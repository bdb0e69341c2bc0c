//! Lets an address have only a few calls of each class under way at each service. Its others wait
//! here, where they hold nothing that another address needs.

use std::{net::IpAddr, sync::Arc, time::Duration};

use moka::sync::Cache;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use turnstone_api::v1::Admission;
use turnstone_domain::{Error, Result};
use turnstone_rpc::{Role, mesh::LONGEST_CALL};

const REMEMBERED_QUEUES: u64 = 100_000;

fn calls_at_once(class: Admission) -> usize {
    match class {
        Admission::Clock | Admission::Play => 16,
        Admission::Normal | Admission::Unspecified => 8,
        Admission::Heavy => 1,
    }
}

pub struct Turns(Cache<(IpAddr, Option<Role>, Admission), Arc<Semaphore>>);

/// It lasts until it is dropped.
pub struct Turn {
    _permit: OwnedSemaphorePermit,
    /// How many others of the address are under way.
    pub others: usize,
}

impl Turns {
    pub fn new() -> Self {
        Self(
            Cache::builder()
                .max_capacity(REMEMBERED_QUEUES)
                .time_to_idle(3 * LONGEST_CALL)
                .build(),
        )
    }

    pub async fn take(
        &self,
        address: IpAddr,
        role: Option<Role>,
        class: Admission,
    ) -> Result<Turn> {
        let most = calls_at_once(class);
        let queue = self
            .0
            .get_with((address, role, class), || Arc::new(Semaphore::new(most)));
        let Ok(Ok(permit)) =
            tokio::time::timeout(LONGEST_CALL, queue.clone().acquire_owned()).await
        else {
            let limit = format!("{most} of this kind at a time from one address");
            return Err(Error::rate_limited(&limit, Duration::from_secs(1)));
        };
        Ok(Turn {
            _permit: permit,
            others: most - 1 - queue.available_permits(),
        })
    }
}
