//! One thread's search. Values are for the side to move.

mod alpha_beta;
mod budget;
mod evaluator;
mod idleness;
mod ordering;
mod quiescence;
mod repetition;
mod root;
mod value;

use turnstone_rules_core::{Game, Move};

pub(crate) use self::{budget::Budget, root::Style};
use self::{
    evaluator::Evaluator,
    idleness::Idleness,
    ordering::Ordering,
    repetition::Repetitions,
    value::{DRAW, win_at},
};
use crate::{
    Analysis,
    knowledge::{Horizon, Knowledge, outcome},
    network::Row,
    table::Table,
};

/// No line is followed further than this.
const MOST_PLIES: usize = 100;

/// How positions are evaluated.
#[derive(Clone, Copy)]
pub(crate) enum Judge<'a> {
    /// The game's weighted sum, and its network if it has one.
    Best,
    /// The weighted sum alone.
    Simple,
    /// The sum alone, with other weights.
    Weights(&'a [i32]),
    /// The sum, and another network.
    Network(&'a [Row]),
}

/// What all the threads of a search are given.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub game: &'a Game,
    pub style: Style,
    pub judge: Judge<'a>,
    pub table: &'a Table,
    pub report: Option<&'a (dyn Fn(&Analysis) + Sync)>,
    pub budget: Budget<'a>,
}

pub(crate) struct Search<'a, B> {
    root: B,
    evaluator: Evaluator<'a>,
    horizon: Horizon,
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
    idleness: Idleness<B>,
}

impl<'a, B: Knowledge> Search<'a, B> {
    pub(crate) fn new(root: B, task: Task<'a>) -> Self {
        Self {
            root,
            evaluator: Evaluator::new::<B>(task.judge),
            horizon: match task.judge {
                Judge::Best => B::BEST_HORIZON,
                _ => Horizon::USUAL,
            },
            task,
            nodes: 0,
            is_stopped: false,
            is_exhaustive: false,
            last_extended_ply: 0,
            ordering: Ordering::new::<B>(),
            repetitions: Repetitions::new(task.game),
            lines: vec![Vec::new(); MOST_PLIES + 1],
            idleness: Idleness::new(root, task.game),
        }
    }

    /// Counts a node, and gives its value if that takes no search.
    #[inline]
    fn enter(&mut self, position: &B, ply: usize) -> Option<i32> {
        self.nodes += 1;
        self.is_stopped = self.is_stopped || self.task.budget.is_spent(self.nodes);
        self.lines[ply].clear();
        if let Some(outcome) = outcome(position) {
            return Some(match outcome.winner() {
                Some(winner) if winner == position.turn() => win_at(ply),
                Some(_) => -win_at(ply),
                None => DRAW,
            });
        }
        if self.is_drawn(position, ply) {
            return Some(DRAW);
        }
        if let Some(winning) = position.winning_move() {
            self.lines[ply].push(winning);
            return Some(win_at(ply + 1));
        }
        (ply == MOST_PLIES).then(|| self.evaluate(position))
    }

    /// Puts a position on the path, and says whether the game's history makes it a draw.
    #[inline]
    fn is_drawn(&mut self, position: &B, ply: usize) -> bool {
        let draws = &B::DESCRIPTION.draws;
        let plies = self.task.game.moves().len() + ply;
        draws.by_repetition && self.repetitions.enter(position.key(), ply)
            || draws.after_plies.is_some_and(|most| plies >= most)
            || draws
                .after_idle_plies
                .is_some_and(|most| self.idleness.enter(position, ply) >= most)
    }

    fn evaluate(&mut self, position: &B) -> i32 {
        evaluator::evaluate(&mut self.evaluator, position)
    }

    /// Makes the line at `ply` be `best` and then the line that was just found after it.
    fn extend_line(&mut self, ply: usize, best: Move) {
        self.lines.swap(ply, ply + 1);
        self.lines[ply].push(best);
    }
}
