//! Keeps each receiver's deliveries apart, so that a slow one delays no other.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
};

use tokio::sync::{Semaphore, SemaphorePermit};
use turnstone_rpc::Role;
use turnstone_storage::lock;

use super::{DELIVERIES_AT_ONCE, WAITING_MESSAGES};

#[derive(Default)]
pub struct Lanes(Mutex<HashMap<Option<Role>, Arc<Lane>>>);

struct Lane {
    /// The ids of the messages that wait in it, or are on their way.
    messages: Mutex<HashSet<String>>,
    deliveries: Semaphore,
}

/// A message's place in its lane, until it is dropped.
pub struct Place {
    lane: Arc<Lane>,
    id: String,
}

impl Lanes {
    /// `None` if the lane is full, or has the message already.
    pub fn enter(&self, receiver: Option<Role>, id: &str) -> Option<Place> {
        let new = || {
            Arc::new(Lane {
                messages: Mutex::default(),
                deliveries: Semaphore::new(DELIVERIES_AT_ONCE),
            })
        };
        let lane = lock(&self.0).entry(receiver).or_insert_with(new).clone();
        let mut messages = lock(&lane.messages);
        let has_entered = messages.len() < WAITING_MESSAGES && messages.insert(id.to_owned());
        drop(messages);
        has_entered.then(|| Place {
            lane,
            id: id.to_owned(),
        })
    }
}

impl Place {
    pub async fn turn(&self) -> Option<SemaphorePermit<'_>> {
        self.lane.deliveries.acquire().await.ok()
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        lock(&self.lane.messages).remove(&self.id);
    }
}
