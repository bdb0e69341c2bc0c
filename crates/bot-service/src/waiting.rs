//! Bounds who waits for the engine: each player once, and few in all.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
};

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, PlayerId, Refuse, Result};
use turnstone_storage::lock;

const MOST_WAITING: usize = 16;

#[derive(Clone, Default)]
pub struct Waiting(Arc<Mutex<HashSet<PlayerId>>>);

/// A player's place in the queue, until it is dropped.
pub struct Place(Waiting, PlayerId);

impl Waiting {
    pub fn enter(&self, player: PlayerId, awaited: &str) -> Result<Place> {
        let mut players = lock(&self.0);
        if players.len() >= MOST_WAITING {
            return Err(Error::overloaded());
        }
        if !players.insert(player) {
            return ErrorReason::ReviewPending.refuse(format!(
                "You are already waiting for {awaited}. Let that one finish."
            ));
        }
        Ok(Place(self.clone(), player))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        lock(&self.0.0).remove(&self.1);
    }
}
