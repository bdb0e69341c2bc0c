//! Iterative deepening.

use std::cmp::Reverse;

use turnstone_rules_core::Move;

use super::{
    MOST_PLIES, Search,
    alpha_beta::reduction,
    value::{INFINITY, is_decisive, plies_to_end, to_score, win_at},
};
use crate::{Analysis, hash, knowledge::Knowledge};

/// How far a player strays from the best move.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// Each move gets a random bonus of up to this many hundredths of a piece.
    pub noise: i32,
    pub seed: u64,
}

impl Style {
    pub(crate) const BEST: Self = Self { noise: 0, seed: 0 };
}

struct RootMove {
    play: Move,
    bonus: i32,
    value: i32,
    /// What follows `play`, last move first.
    replies: Vec<Move>,
}

impl RootMove {
    /// Noise never hides a win or a loss, nor how near it is.
    fn appeal(&self) -> i32 {
        if is_decisive(self.value) {
            self.value
        } else {
            self.value + self.bonus
        }
    }

    /// The value that this move must beat to have more appeal than `best`.
    fn value_to_beat(&self, best: &Self) -> i32 {
        if is_decisive(best.value) {
            best.value
        } else {
            best.appeal() - self.bonus
        }
    }
}

impl<B: Knowledge> Search<'_, B> {
    pub(crate) fn run(mut self, first_depth: u8) -> Option<Analysis> {
        let mut moves = self.shallow_pass();
        let mut finished = 0;
        let deepest = self.task.budget.depth.min(MOST_PLIES as u8 / 2);
        self.is_stopped |= self.task.budget.is_late();
        for depth in first_depth..=deepest {
            if self.is_stopped || is_decisive(moves.first()?.value) {
                break;
            }
            self.deepen(&mut moves, depth.into());
            if self.is_stopped {
                break;
            }
            finished = depth;
            if let Some(report) = self.task.report {
                report(&self.analysis(moves.first()?, depth));
            }
        }
        self.shorten_win(&mut moves, deepest.into());
        Some(self.analysis(moves.first()?, finished))
    }

    fn analysis(&self, best: &RootMove, depth: u8) -> Analysis {
        Analysis {
            best: best.play,
            line: self.line(best),
            score: to_score(best.value, self.root.turn()),
            depth,
            nodes: self.nodes,
        }
    }

    fn line(&self, best: &RootMove) -> Vec<Move> {
        let mut line = vec![best.play];
        line.extend(best.replies.iter().rev());
        // The search stops at a threat that has no answer, two plies before the end.
        if is_decisive(best.value) && line.len() as i32 + 2 == plies_to_end(best.value) {
            let last = line
                .iter()
                .fold(self.root, |position, &play| position.after(play));
            let mut ending = None;
            last.for_each_move(|futile| {
                ending = ending.or_else(|| Some([futile, last.after(futile).winning_move()?]));
            });
            line.extend(ending.into_iter().flatten());
        }
        line
    }

    /// Every move, best first by the position right after it. No limit cuts this short.
    fn shallow_pass(&mut self) -> Vec<RootMove> {
        let position = self.root;
        let legal = self.task.game.legal_moves();
        let style = self.task.style;
        let seed = hash::mix(style.seed) ^ position.key();
        let judge = |play| {
            let next = position.after(play);
            let random = hash::mix(seed ^ u64::from(hash::move_id::<B>(play)));
            RootMove {
                play,
                bonus: (random % (u64::from(style.noise.unsigned_abs()) + 1)) as i32,
                value: -self.enter(&next, 1).unwrap_or_else(|| self.evaluate(&next)),
                replies: self.lines[1].clone(),
            }
        };
        let mut moves: Vec<_> = legal.into_iter().map(judge).collect();
        moves.sort_by_key(|root_move| Reverse(root_move.appeal()));
        moves
    }

    /// Searches each move to `depth` and keeps the best in front, even if stopped half way.
    fn deepen(&mut self, moves: &mut [RootMove], depth: i32) {
        self.last_extended_ply = 2 * depth as usize;
        for index in 0..moves.len() {
            let next = self.root.after(moves[index].play);
            let (alpha, value) = if index == 0 {
                (
                    -INFINITY,
                    -self.alpha_beta(&next, 1, depth - 1, -INFINITY, INFINITY),
                )
            } else {
                let alpha = moves[index].value_to_beat(&moves[0]);
                let reduction = reduction(depth, index as i32).min(1);
                (
                    alpha,
                    self.challenge(&next, 1, depth - 1, reduction, alpha, INFINITY),
                )
            };
            if self.is_stopped {
                // A move that has just proved to lose is worse than one not yet searched.
                if index > 0 && is_decisive(moves[0].value) && moves[0].value < 0 {
                    let hopeful = moves[index..].iter().position(|m| !is_decisive(m.value));
                    moves.swap(0, hopeful.map_or(0, |offset| index + offset));
                }
                return;
            }
            if value > alpha {
                self.promote(&mut moves[..=index], value);
            }
        }
    }

    /// Pruning may have hidden a quicker win than the one found, so this looks for one without.
    fn shorten_win(&mut self, moves: &mut [RootMove], deepest: i32) {
        let found = moves.first().map_or(0, |best| best.value);
        if found < 0 || !is_decisive(found) {
            return;
        }
        self.is_exhaustive = true;
        for plies in (3..plies_to_end(found).min(deepest + 1)).step_by(2) {
            let alpha = win_at(plies as usize) - 1;
            for index in 0..moves.len() {
                let next = self.root.after(moves[index].play);
                let value = self.challenge(&next, 1, plies - 1, 0, alpha, INFINITY);
                if self.is_stopped {
                    return;
                }
                if value > alpha {
                    return self.promote(&mut moves[..=index], value);
                }
            }
        }
    }

    /// Brings the last of `moves`, which has just been searched, to the front.
    fn promote(&self, moves: &mut [RootMove], value: i32) {
        moves.rotate_right(1);
        moves[0].value = value;
        moves[0].replies.clone_from(&self.lines[1]);
    }
}
