//! Counts of the players in blocks of places, so that no rank has to be stored or counted row by row.
//!
//! A list is a ladder or a leaderboard, and its lowest place is its best. Those above a player are in the
//! large blocks before theirs, in the small blocks before theirs, or in their own small block.

pub mod store;

use std::collections::BTreeMap;

pub const SMALL: i64 = 128;
const LARGE: i64 = SMALL * 128;

/// Arrivals and departures, netted for each block. They are stored in one order, so two transactions
/// that each store one of these cannot deadlock.
#[derive(Default)]
pub struct Changes(BTreeMap<(String, i64, i64), i64>);

impl Changes {
    pub fn add(&mut self, list: impl ToString, place: i64, players: i64) {
        for size in [LARGE, SMALL] {
            let block = (list.to_string(), size, place / size * size);
            *self.0.entry(block).or_default() += players;
        }
    }
}
