use std::sync::Arc;

use crate::{
    game::{Effect, Game},
    recent::RecentGames,
    watch::Watchers,
};

/// Makes a stored game known in this process, and to its watchers everywhere.
#[derive(Clone)]
pub struct Publisher {
    pub recent: RecentGames,
    pub watchers: Arc<Watchers>,
}

impl Publisher {
    /// A commit hook that remembers a game as stored, and then wakes its watchers.
    pub fn publication(&self, game: Arc<Game>, effect: Effect) -> impl FnOnce() + Send + use<> {
        let recent = self.recent.clone();
        let announce = self.watchers.announcement(&game);
        move || {
            recent.remember(game);
            if effect == Effect::Changed {
                announce();
            }
        }
    }
}
