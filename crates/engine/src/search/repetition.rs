use turnstone_rules_core::{Game, with_board};

use super::MOST_PLIES;
use crate::knowledge::Tactics;

/// Finds the draws by repetition on the path that is being searched.
pub(super) struct Repetitions {
    /// The keys of the positions that have stood twice in the game, sorted.
    stood_twice: Vec<u64>,
    path: [u64; MOST_PLIES + 1],
    /// The path before this ply does not count: it is the root, or ends in a pass.
    pub first_ply: usize,
}

impl Repetitions {
    pub(super) fn new(game: &Game) -> Self {
        let positions = game.repeatable_positions().iter().chain([game.position()]);
        let mut keys: Vec<_> = positions
            .map(|position| with_board!(position, board => board.key()))
            .collect();
        keys.sort_unstable();
        let repeated = keys.chunk_by(|a, b| a == b).filter(|same| same.len() > 1);
        Self {
            stood_twice: repeated.map(|same| same[0]).collect(),
            path: [0; MOST_PLIES + 1],
            first_ply: 1,
        }
    }

    /// Puts a position on the path and says whether it is a draw. Within the search a second
    /// occurrence is enough, since best play that returns once will return again.
    #[inline]
    pub(super) fn enter(&mut self, key: u64, ply: usize) -> bool {
        self.path[ply] = key;
        self.path[self.first_ply..ply].contains(&key)
            || self.stood_twice.binary_search(&key).is_ok()
    }
}
