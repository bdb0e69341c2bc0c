use turnstone_rules_core::{Board, Game};

use super::MOST_PLIES;

/// Counts the plies without progress on the path that is being searched.
pub(super) struct Idleness<B>(Vec<(B, usize)>);

impl<B: Board> Idleness<B> {
    pub(super) fn new(root: B, game: &Game) -> Self {
        let plies = B::DESCRIPTION
            .draws
            .after_idle_plies
            .map_or(0, |_| MOST_PLIES + 1);
        Self(vec![(root, game.repeatable_positions().len()); plies])
    }

    /// Puts a position on the path, and gives its count.
    #[inline]
    pub(super) fn enter(&mut self, position: &B, ply: usize) -> usize {
        let (parent, before) = self.0[ply - 1];
        let idle = if parent.is_progress(position) {
            0
        } else {
            before + 1
        };
        self.0[ply] = (*position, idle);
        idle
    }
}
