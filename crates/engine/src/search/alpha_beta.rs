use std::mem;

use super::{
    Search,
    value::{INFINITY, is_decisive, shifted, win_at},
};
use crate::{
    hash::{NO_MOVE, move_id},
    knowledge::{Knowledge, Wanted},
    table::{Bound, Entry},
};

/// Within this depth of the horizon, the evaluation and the order of moves are trusted to prune.
const SHALLOW: i32 = 3;
/// How much a ply of quiet play is expected to change the evaluation, at most.
const MARGIN_PER_PLY: i32 = 120;

impl<B: Knowledge> Search<'_, B> {
    /// Principal-variation search. The result is exact between `alpha` and `beta`, else a bound.
    pub(super) fn alpha_beta(
        &mut self,
        position: &B,
        ply: usize,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        if let Some(value) = self.enter(position, ply) {
            return value;
        }
        // With no win at once, nothing here can beat one that is already this near.
        if alpha >= win_at(ply + 3) {
            return alpha;
        }
        if depth <= 0 {
            return self.quiesce(position, ply, 0, alpha, beta);
        }
        // What a selective search stored is no proof, so an exhaustive one uses other keys.
        let key = position.key() ^ u64::from(self.is_exhaustive);
        let stored = self.task.table.get(key);
        if let Some(entry) = stored
            && beta - alpha == 1
            && i32::from(entry.depth) >= depth
        {
            let value = shifted(entry.value.into(), -(ply as i32));
            if entry.bound == Bound::Exact || entry.bound == bound(value, alpha, beta) {
                return value;
            }
        }
        let table_move = stored.map_or(NO_MOVE, |entry| entry.move_id);
        let value = self.expand(position, ply, depth, alpha, beta, table_move);
        if !self.is_stopped {
            let best = self.lines[ply].last().filter(|_| value > alpha);
            let entry = Entry {
                move_id: best.map_or(table_move, |&best| move_id::<B>(best)),
                value: shifted(value, ply as i32) as i16,
                depth: depth as u8,
                bound: bound(value, alpha, beta),
            };
            self.task.table.put(key, entry);
        }
        value
    }

    fn expand(
        &mut self,
        position: &B,
        ply: usize,
        mut depth: i32,
        mut alpha: i32,
        beta: i32,
        table_move: u16,
    ) -> i32 {
        let threat = position.threat();
        let may_reduce = !self.is_exhaustive && threat.is_none() && !position.must_capture();
        let may_prune = may_reduce && beta - alpha == 1 && !is_decisive(beta);
        let estimate = may_prune.then(|| self.evaluate(position));
        if let Some(estimate) = estimate
            && self.is_safely_above(position, ply, depth, estimate, beta)
        {
            return beta;
        }
        let mut best = -INFINITY;
        if threat.is_some() {
            best = -win_at(ply + 2);
            depth += i32::from(ply <= self.last_extended_ply);
        }
        let wanted = threat.map_or(Wanted::All, Wanted::Defences);
        self.ordering.list(position, ply, wanted, table_move);
        let mut tried = 0;
        while let Some(candidate) = self.ordering.next(ply) {
            let is_late_and_quiet = may_reduce && tried >= 2 && candidate.is_quiet();
            if let Some(estimate) = estimate
                && is_late_and_quiet
                && depth <= SHALLOW
                && !is_decisive(best)
                && (tried >= 4 + 4 * depth * depth || estimate + MARGIN_PER_PLY * depth <= alpha)
            {
                break;
            }
            let next = position.after(candidate.play);
            let value = match tried {
                0 => -self.alpha_beta(&next, ply + 1, depth - 1, -beta, -alpha),
                _ => {
                    let reduction = if is_late_and_quiet {
                        reduction(depth, tried)
                    } else {
                        0
                    };
                    self.challenge(&next, ply + 1, depth - 1, reduction, alpha, beta)
                }
            };
            if self.is_stopped {
                break;
            }
            if value > best {
                (best, alpha) = (value, alpha.max(value));
                self.extend_line(ply, candidate.play);
            }
            let id = move_id::<B>(candidate.play);
            if value >= beta {
                self.ordering
                    .note_refutation(position.turn(), ply, id, depth);
                break;
            }
            self.ordering.note_failure(position.turn(), id, depth);
            tried += 1;
        }
        best
    }

    /// The value of the move that led to `next`, for the side that made it. The move is expected
    /// not to beat `alpha`, and earns a fuller search each time that it does.
    pub(super) fn challenge(
        &mut self,
        next: &B,
        ply: usize,
        depth: i32,
        reduction: i32,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        let mut value = -self.alpha_beta(next, ply, depth - reduction, -alpha - 1, -alpha);
        if value > alpha && reduction > 0 {
            value = -self.alpha_beta(next, ply, depth, -alpha - 1, -alpha);
        }
        if value > alpha && value < beta {
            value = -self.alpha_beta(next, ply, depth, -beta, -alpha);
        }
        value
    }

    /// Whether the side to move would reach `beta` even if it passed (null-move pruning).
    fn is_safely_above(
        &mut self,
        position: &B,
        ply: usize,
        depth: i32,
        estimate: i32,
        beta: i32,
    ) -> bool {
        if depth == 1 {
            return estimate - MARGIN_PER_PLY >= beta;
        }
        let follows_a_pass = ply > 1 && self.repetitions.first_ply == ply;
        let Some(passed) = position
            .null_move()
            .filter(|_| estimate >= beta && !follows_a_pass)
        else {
            return false;
        };
        let first_ply = mem::replace(&mut self.repetitions.first_ply, ply + 1);
        let value = -self.alpha_beta(&passed, ply + 1, depth - 3 - depth / 4, -beta, 1 - beta);
        self.repetitions.first_ply = first_ply;
        value >= beta
    }
}

/// How many plies less a quiet move gets after `tried` others.
pub(super) fn reduction(depth: i32, tried: i32) -> i32 {
    if depth < SHALLOW || tried < 2 {
        return 0;
    }
    (1 + (depth.ilog2() * tried.ilog2() / 5) as i32).min(depth - 2)
}

fn bound(value: i32, alpha: i32, beta: i32) -> Bound {
    match value {
        _ if value >= beta => Bound::AtLeast,
        _ if value <= alpha => Bound::AtMost,
        _ => Bound::Exact,
    }
}
