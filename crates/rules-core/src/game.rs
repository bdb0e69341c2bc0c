use std::{borrow::Cow, collections::HashMap};

use crate::{Color, Draw, IllegalMove, Move, MoveList, Outcome, Position, SquareSet};

/// A start position and the moves played from it, judged by all the rules, draws included.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    /// The earlier positions that could stand again: none from before the last progress can.
    repeatable: Vec<Position>,
    /// How often each of those has stood.
    occurrences: HashMap<Position, u8>,
    last_captured: SquareSet,
    outcome: Option<Outcome>,
}

impl Game {
    /// A game of Hasami Shogi is drawn after this many plies.
    pub const MOVE_LIMIT: usize = 1000;

    /// A game with no move played yet.
    pub fn new(start: Position) -> Self {
        Self {
            start,
            position: start,
            moves: Vec::new(),
            repeatable: Vec::new(),
            occurrences: HashMap::new(),
            last_captured: SquareSet::EMPTY,
            outcome: start.outcome(),
        }
    }

    /// Plays a move and returns the squares of the pieces it captured. An illegal move changes
    /// nothing.
    pub fn play(&mut self, attempt: Move) -> Result<SquareSet, IllegalMove> {
        if self.outcome.is_some() {
            return Err(IllegalMove::GameOver);
        }
        let before = self.position;
        self.last_captured = self.position.play(attempt)?;
        self.moves.push(attempt);
        let draws = &before.variant().description().draws;
        if draws.by_repetition || draws.after_idle_plies.is_some() {
            if before.makes_progress(attempt) {
                self.repeatable.clear();
                self.occurrences.clear();
            } else {
                self.repeatable.push(before);
                *self.occurrences.entry(before).or_default() += 1;
            }
        }
        self.outcome = self
            .position
            .outcome()
            .or_else(|| self.draw().map(Outcome::Drawn));
        Ok(self.last_captured)
    }

    /// The game as it stood after its first `plies` moves.
    #[must_use]
    pub fn up_to(&self, plies: usize) -> Self {
        let mut earlier = Self::new(self.start);
        for &played in self.moves.iter().take(plies) {
            let replayed = earlier.play(played);
            debug_assert!(replayed.is_ok());
        }
        earlier
    }

    fn draw(&self) -> Option<Draw> {
        let draws = &self.position.variant().description().draws;
        let reaches = |plies, most: Option<usize>| most.is_some_and(|most| plies >= most);
        if draws.by_repetition && self.occurrences.get(&self.position) >= Some(&2) {
            Some(Draw::Repetition)
        } else if reaches(self.repeatable.len(), draws.after_idle_plies) {
            Some(Draw::NoProgress)
        } else {
            reaches(self.moves.len(), draws.after_plies).then_some(Draw::MoveLimit)
        }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Who makes the move that follows `ply` others.
    pub fn mover_at(&self, ply: usize) -> Color {
        let first = self.start.turn();
        if ply.is_multiple_of(2) { first } else { !first }
    }

    /// How many moves came before the last one that `color` chose. A pass is not chosen.
    pub fn ply_of_last_choice(&self, color: Color) -> Option<usize> {
        (0..self.moves.len())
            .rfind(|&ply| self.mover_at(ply) == color && self.moves[ply] != Move::Pass)
    }

    /// Whether the game runs, and a pass is the only legal move.
    pub fn must_pass(&self) -> bool {
        self.outcome.is_none() && self.position.must_pass()
    }

    /// The game without its last move, if that was a pass.
    pub fn before_pass(&self) -> Cow<'_, Self> {
        match self.moves.last() {
            Some(Move::Pass) => Cow::Owned(self.up_to(self.moves.len() - 1)),
            _ => Cow::Borrowed(self),
        }
    }

    /// Passes if that is the only legal move.
    pub fn pass_if_forced(&mut self) {
        if self.must_pass() {
            let passed = self.play(Move::Pass);
            debug_assert!(passed.is_ok());
        }
    }

    /// The earlier positions that could stand again, oldest first.
    pub fn repeatable_positions(&self) -> &[Position] {
        &self.repeatable
    }

    /// The squares that the last move captured on.
    pub fn last_captured(&self) -> SquareSet {
        self.last_captured
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Every legal move. A game that has ended has none.
    pub fn legal_moves(&self) -> MoveList {
        match self.outcome {
            Some(_) => MoveList::new(),
            None => self.position.legal_moves(),
        }
    }
}
