//! The running games that this process stored last, which spares the next move a read and a replay.
//! Another replica may have moved on since, so whoever uses one must check its revision or version.

use std::{sync::Arc, time::Duration};

use moka::{policy::EvictionPolicy, sync::Cache};
use prost::Message;
use turnstone_domain::GameId;

use crate::game::Game;

const MOST_BYTES: u64 = 32 << 20;
const KEPT_FOR: Duration = Duration::from_mins(2);

pub struct RecentGames(Cache<GameId, Arc<Game>>);

impl RecentGames {
    pub fn new() -> Self {
        let cache = Cache::builder()
            .eviction_policy(EvictionPolicy::lru())
            .max_capacity(MOST_BYTES)
            .weigher(|_, game: &Arc<Game>| bytes_of(game).try_into().unwrap_or(u32::MAX))
            .time_to_live(KEPT_FOR);
        Self(cache.build())
    }

    pub fn get(&self, id: GameId) -> Option<Arc<Game>> {
        self.0.get(&id)
    }

    /// Only for a state that has been committed.
    pub fn remember(&self, game: Arc<Game>) {
        self.0.insert(game.id, game);
    }

    pub fn forget(&self, id: GameId) {
        self.0.invalidate(&id);
    }
}

/// Roughly. Positions are kept in a list and in a map, and each may have room for twice what it holds.
fn bytes_of(game: &Game) -> usize {
    let Game {
        play, offers, plan, ..
    } = game;
    let history = size_of_val(play.moves()) + 2 * size_of_val(play.repeatable_positions());
    let times = game.move_times.iter().len() * size_of::<u64>();
    2 * (size_of::<Game>() + history + times) + 16 * (offers.encoded_len() + plan.encoded_len())
}
