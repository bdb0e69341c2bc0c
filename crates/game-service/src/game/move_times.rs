//! How long each move took.

use std::time::Duration;

use prost::Message;
use turnstone_peers::export::Json;

/// Stored as protobuf. It is empty for a game whose times were not all kept.
#[derive(Clone, PartialEq, Message)]
pub struct MoveTimes {
    /// One for each ply, and last what a vacation or the end has booked of the present turn.
    #[prost(uint64, repeated, tag = "1")]
    millis: Vec<u64>,
}

impl MoveTimes {
    /// For a game that starts with this many forced passes.
    pub(super) fn new(plies: usize) -> Self {
        Self {
            millis: vec![0; plies + 1],
        }
    }

    /// A release that keeps no times may have moved since they were stored.
    pub fn from_stored(stored: &[u8], plies: usize) -> Self {
        let times = Self::decode(stored).ok();
        times
            .filter(|times| times.millis.len() == plies + 1)
            .unwrap_or_default()
    }

    /// Stored times, in seconds.
    pub fn export(stored: &[u8]) -> Option<Json> {
        Some(
            Self::decode(stored)
                .ok()?
                .iter()
                .map(|time| time.as_secs_f64())
                .collect(),
        )
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Duration> {
        let finished = self
            .millis
            .split_last()
            .map_or(&[][..], |(_, finished)| finished);
        finished.iter().map(|&millis| Duration::from_millis(millis))
    }

    /// Adds to the present turn.
    pub(super) fn book(&mut self, time: Duration) {
        if let Some(present) = self.millis.last_mut() {
            *present = present.saturating_add(time.as_millis() as u64);
        }
    }

    /// After a move or a takeback, which has left the game with so many plies.
    pub(super) fn start_turn(&mut self, plies: usize) {
        if !self.millis.is_empty() {
            self.millis.truncate(plies);
            self.millis.push(0);
        }
    }
}
