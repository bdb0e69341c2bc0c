use super::{
    Search,
    value::{INFINITY, win_at},
};
use crate::{
    hash::NO_MOVE,
    knowledge::{Knowledge, Wanted},
};

/// How far past the horizon a threat is still answered.
const DEFENCE_PLIES: i32 = 12;

impl<B: Knowledge> Search<'_, B> {
    /// Plays out captures and threats, so that only quiet positions are evaluated. The position
    /// has been entered, and is `beyond` plies past the horizon.
    pub(super) fn quiesce(
        &mut self,
        position: &B,
        ply: usize,
        beyond: i32,
        mut alpha: i32,
        beta: i32,
    ) -> i32 {
        let mut best = -win_at(ply + 2);
        let wanted = match position.threat() {
            Some(threat) if beyond < DEFENCE_PLIES => Wanted::Defences(threat),
            // The side cannot stand still, and captures run out.
            _ if position.must_capture() => {
                best = -INFINITY;
                Wanted::All
            }
            _ => {
                best = self.evaluate(position);
                if best >= beta || beyond >= self.horizon.capture_plies {
                    return best;
                }
                match beyond < self.horizon.threat_plies {
                    true => Wanted::CapturesAndThreats,
                    false => Wanted::Captures,
                }
            }
        };
        alpha = alpha.max(best);
        self.ordering.list(position, ply, wanted, NO_MOVE);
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
