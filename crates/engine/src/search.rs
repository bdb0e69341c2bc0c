//! One thread's search. Values are for the side to move.

mod alpha_beta;
mod budget;
mod ordering;
mod quiescence;
mod repetition;
mod root;
mod value;

use std::marker::PhantomData;

use turnstone_rules_core::{Game, Move, Position};

pub(crate) use self::{budget::Budget, root::Style};
use self::{
    ordering::Ordering,
    repetition::Repetitions,
    value::{DRAW, LARGEST_ESTIMATE, win_at},
};
use crate::{hash, knowledge::Knowledge, table::Table};

/// No line is followed further than this.
const MOST_PLIES: usize = 100;

/// What all the threads of a search are given.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub game: &'a Game,
    pub style: Style,
    pub weights: &'a [i32],
    pub table: &'a Table,
    pub budget: Budget<'a>,
}

pub(crate) struct Search<'a, K> {
    task: Task<'a>,
    nodes: u64,
    /// Once set, returned values mean nothing.
    is_stopped: bool,
    /// Whether to try every move to the full depth, as a proof needs.
    is_exhaustive: bool,
    /// Threats are not extended past this ply, since a side may have an endless supply.
    last_extended_ply: usize,
    ordering: Ordering,
    repetitions: Repetitions,
    /// The best line found from each ply of the current path, last move first.
    lines: Vec<Vec<Move>>,
    knowledge: PhantomData<K>,
}

impl<'a, K: Knowledge> Search<'a, K> {
    pub(crate) fn new(task: Task<'a>) -> Self {
        Self {
            task,
            nodes: 0,
            is_stopped: false,
            is_exhaustive: false,
            last_extended_ply: 0,
            ordering: Ordering::new(),
            repetitions: Repetitions::new(task.game),
            lines: vec![Vec::new(); MOST_PLIES + 1],
            knowledge: PhantomData,
        }
    }

    /// Counts a node, and gives its value if that takes no search.
    #[inline]
    fn enter(&mut self, position: &Position, ply: usize) -> Option<i32> {
        self.nodes += 1;
        self.is_stopped = self.is_stopped || self.task.budget.is_spent(self.nodes);
        self.lines[ply].clear();
        if position.win(!position.turn()).is_some() || position.reach() == 0 {
            return Some(-win_at(ply));
        }
        if position.variant().can_cycle()
            && (self.repetitions.enter(hash::key(position), ply)
                || self.task.game.moves().len() + ply >= Game::MOVE_LIMIT)
        {
            return Some(DRAW);
        }
        if let Some(winning) = K::winning_move(position) {
            self.lines[ply].push(winning);
            return Some(win_at(ply + 1));
        }
        (ply == MOST_PLIES).then(|| self.evaluate(position))
    }

    fn evaluate(&self, position: &Position) -> i32 {
        let weights = &self.task.weights[..K::FEATURES];
        let mut sum = 0;
        K::features(position, |index, amount| sum += weights[index] * amount);
        sum.clamp(-LARGEST_ESTIMATE, LARGEST_ESTIMATE)
    }

    /// Makes the line at `ply` be `best` and then the line that was just found after it.
    fn extend_line(&mut self, ply: usize, best: Move) {
        self.lines.swap(ply, ply + 1);
        self.lines[ply].push(best);
    }
}
