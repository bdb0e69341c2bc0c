//! The order in which moves are tried: the table's move, captures, the moves that refuted a
//! sibling (killers), threats, and then the rest by how often they have refuted (history).

use std::mem;

use turnstone_rules_core::{Color, Move, Position};

use super::MOST_PLIES;
use crate::hash::{MOVE_IDS, move_id};

const LARGEST_HISTORY: i32 = 1 << 13;
const THREAT: i32 = 4 * LARGEST_HISTORY;
const KILLER: i32 = 2 * THREAT;
const CAPTURE: i32 = 3 * THREAT;
const TABLE_MOVE: i32 = 4 * THREAT;

/// Where the moves of each kind land. A square belongs to the first kind that has it.
#[derive(Default)]
pub(super) struct Targets {
    pub captures: u128,
    pub threats: u128,
    pub others: u128,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub play: Move,
    priority: i32,
}

impl Candidate {
    pub(super) fn is_quiet(self) -> bool {
        self.priority <= LARGEST_HISTORY
    }
}

pub(super) struct Ordering {
    /// The moves not yet tried at each ply of the current path.
    untried: Vec<Vec<Candidate>>,
    killers: [[u16; 2]; MOST_PLIES],
    history: Vec<[i16; 2]>,
}

impl Ordering {
    pub(super) fn new() -> Self {
        Self {
            untried: vec![Vec::new(); MOST_PLIES],
            killers: [[0; 2]; MOST_PLIES],
            history: vec![[0; 2]; MOVE_IDS],
        }
    }

    /// Lists the moves that [`Ordering::next`] will give at `ply`.
    pub(super) fn list(
        &mut self,
        position: &Position,
        ply: usize,
        targets: Targets,
        table_move: u16,
    ) {
        let untried = &mut self.untried[ply];
        let killers = self.killers[ply];
        untried.clear();
        let mut unlisted = u128::MAX;
        for (squares, kind) in [
            (targets.captures, CAPTURE),
            (targets.threats, THREAT),
            (targets.others, 0),
        ] {
            if squares & unlisted == 0 {
                continue;
            }
            position.for_each_move_to(squares & unlisted, |play| {
                let id = move_id(play);
                let kind = match id {
                    _ if id == table_move => TABLE_MOVE,
                    _ if killers.contains(&id) => kind.max(KILLER),
                    _ => kind,
                };
                let history = self.history[usize::from(id)][position.turn().index()];
                untried.push(Candidate {
                    play,
                    priority: kind + i32::from(history),
                });
            });
            unlisted &= !squares;
        }
    }

    /// The most promising move left. Most nodes need only a few, so nothing is sorted.
    #[inline]
    pub(super) fn next(&mut self, ply: usize) -> Option<Candidate> {
        let untried = &mut self.untried[ply];
        let (best, _) = untried
            .iter()
            .enumerate()
            .max_by_key(|(_, candidate)| candidate.priority)?;
        Some(untried.swap_remove(best))
    }

    pub(super) fn note_refutation(&mut self, turn: Color, ply: usize, play: Move, depth: i32) {
        let [newest, older] = &mut self.killers[ply];
        if *newest != move_id(play) {
            *older = mem::replace(newest, move_id(play));
        }
        self.adjust_history(turn, play, 16 * depth * depth);
    }

    pub(super) fn note_failure(&mut self, turn: Color, play: Move, depth: i32) {
        self.adjust_history(turn, play, -depth * depth);
    }

    /// Changes shrink towards the bound, so that history never outranks the kind of a move.
    fn adjust_history(&mut self, turn: Color, play: Move, change: i32) {
        let history = &mut self.history[usize::from(move_id(play))][turn.index()];
        let change = change.clamp(-LARGEST_HISTORY, LARGEST_HISTORY);
        *history += (change - i32::from(*history) * change.abs() / LARGEST_HISTORY) as i16;
    }
}
