//! The order in which moves are tried: the table's move, captures, the moves that refuted a
//! sibling (killers), threats, and then the rest by how often they have refuted (history).

use std::mem;

use turnstone_rules_core::{Board, Color, Move};

use super::MOST_PLIES;
use crate::{
    hash::{NO_MOVE, move_id, move_ids},
    knowledge::{Kind, Tactics, Wanted},
};

const LARGEST_HISTORY: i32 = 1 << 13;
const THREAT: i32 = 4 * LARGEST_HISTORY;
const KILLER: i32 = 2 * THREAT;
const CAPTURE: i32 = 3 * THREAT;
const TABLE_MOVE: i32 = 4 * THREAT;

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
    pub(super) fn new<B: Board>() -> Self {
        Self {
            untried: vec![Vec::new(); MOST_PLIES],
            killers: [[NO_MOVE; 2]; MOST_PLIES],
            history: vec![[0; 2]; move_ids::<B>()],
        }
    }

    /// Lists the moves that [`Ordering::next`] will give at `ply`.
    pub(super) fn list<B: Tactics>(
        &mut self,
        position: &B,
        ply: usize,
        wanted: Wanted,
        table_move: u16,
    ) {
        let untried = &mut self.untried[ply];
        let killers = self.killers[ply];
        untried.clear();
        position.for_each_candidate(wanted, |play, kind| {
            let id = move_id::<B>(play);
            let kind = match kind {
                Kind::Capture => CAPTURE,
                Kind::Threat => THREAT,
                Kind::Quiet => 0,
            };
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

    pub(super) fn note_refutation(&mut self, turn: Color, ply: usize, id: u16, depth: i32) {
        let [newest, older] = &mut self.killers[ply];
        if *newest != id {
            *older = mem::replace(newest, id);
        }
        self.adjust_history(turn, id, 16 * depth * depth);
    }

    pub(super) fn note_failure(&mut self, turn: Color, id: u16, depth: i32) {
        self.adjust_history(turn, id, -depth * depth);
    }

    /// Changes shrink towards the bound, so that history never outranks the kind of a move.
    fn adjust_history(&mut self, turn: Color, id: u16, change: i32) {
        let history = &mut self.history[usize::from(id)][turn.index()];
        let change = change.clamp(-LARGEST_HISTORY, LARGEST_HISTORY);
        *history += (change - i32::from(*history) * change.abs() / LARGEST_HISTORY) as i16;
    }
}
