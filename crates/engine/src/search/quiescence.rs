use turnstone_rules_core::Position;

use super::{Search, ordering::Targets, value::win_at};
use crate::knowledge::Knowledge;

/// How far past the horizon a side may still start a threat, and a capture.
const THREAT_PLIES: i32 = 1;
const CAPTURE_PLIES: i32 = 6;

impl<K: Knowledge> Search<'_, K> {
    /// Plays out captures and threats, so that only quiet positions are evaluated. The position
    /// has been entered, and is `beyond` plies past the horizon.
    pub(super) fn quiesce(
        &mut self,
        position: &Position,
        ply: usize,
        beyond: i32,
        mut alpha: i32,
        beta: i32,
    ) -> i32 {
        let mut best = -win_at(ply + 2);
        let mut targets = Targets::default();
        match K::winning_move(&position.passed()) {
            Some(threat) if beyond < 2 * CAPTURE_PLIES => {
                targets.others = K::defending_squares(position, threat);
            }
            _ => {
                best = self.evaluate(position);
                if best >= beta || beyond >= CAPTURE_PLIES {
                    return best;
                }
                targets.captures = K::capturing_squares(position);
                if beyond < THREAT_PLIES {
                    targets.threats = K::threatening_squares(position);
                }
            }
        }
        alpha = alpha.max(best);
        self.ordering.list(position, ply, targets, 0);
        while alpha < beta
            && !self.is_stopped
            && let Some(candidate) = self.ordering.next(ply)
        {
            let next = position.after(candidate.play);
            let value = -self
                .enter(&next, ply + 1)
                .unwrap_or_else(|| self.quiesce(&next, ply + 1, beyond + 1, -beta, -alpha));
            if value > best {
                (best, alpha) = (value, alpha.max(value));
                self.extend_line(ply, candidate.play);
            }
        }
        best
    }
}
