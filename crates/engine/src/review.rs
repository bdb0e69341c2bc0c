use std::fmt;

use turnstone_rules_core::{Color, Game, Move};

use crate::{Engine, Limits, Score};

/// A side whose chances are below this is losing.
const LOSING: f64 = 0.2;

/// What a move did to the chances of the side that made it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It was the engine's choice, or cost less than a tenth of a point.
    Fine,
    /// It cost a tenth of a point or more.
    Inaccuracy,
    /// It cost two tenths or more.
    Mistake,
    /// It cost three tenths or more.
    Blunder,
}

/// One move of a reviewed game.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ReviewedMove {
    /// The move that was made.
    pub played: Move,
    /// The best play from the position before it.
    pub best_line: Vec<Move>,
    /// The score before the move.
    pub before: Score,
    /// The score after it.
    pub after: Score,
    /// How much it cost.
    pub verdict: Verdict,
}

/// The engine's opinion of a game.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Review {
    /// The moves, in the order of play.
    pub moves: Vec<ReviewedMove>,
    /// The index of the move that lost the game for good: after it, its side's chances stayed
    /// below 20%. `None` if nobody is losing at the end, or one side was from the start.
    pub losing_ply: Option<usize>,
}

/// Reviews a game one position at a time, so that the caller can share out or drop the work.
#[derive(Debug, Clone)]
pub struct Reviewer {
    game: Game,
    /// The score and the best line of each position so far, from the start.
    analysed: Vec<(Score, Vec<Move>)>,
}

impl Reviewer {
    /// A review with nothing analysed yet. The game need not be over.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            analysed: Vec::new(),
        }
    }

    /// How many positions are left: at first, one more than the game has moves.
    pub fn remaining(&self) -> usize {
        self.game.moves().len() + 1 - self.analysed.len()
    }

    /// Analyses the next position, if one is left.
    pub fn step(&mut self, engine: &mut Engine, limits: Limits) {
        if self.remaining() == 0 {
            return;
        }
        let game = self.game.up_to(self.analysed.len());
        let winner = game.outcome().and_then(|outcome| outcome.winner());
        self.analysed
            .push(match (engine.analyse(&game, limits), winner) {
                (Some(analysis), _) => (analysis.score, analysis.line),
                (None, Some(winner)) => (Score::Win { winner, plies: 0 }, Vec::new()),
                (None, None) => (Score::Estimate(0), Vec::new()),
            });
    }

    /// The review. If positions remain, it covers the moves so far and names no losing move.
    pub fn finish(mut self) -> Review {
        self.apply_hindsight();
        let pairs = self.analysed.windows(2).zip(self.game.moves()).enumerate();
        let moves: Vec<_> = pairs
            .map(|(ply, (pair, &played))| {
                let (before, best_line) = pair[0].clone();
                let (after, _) = &pair[1];
                let cost = before.chances(self.game.mover_at(ply))
                    - after.chances(self.game.mover_at(ply));
                let is_best = best_line.first() == Some(&played);
                let verdict = Verdict::for_cost(if is_best { 0.0 } else { cost });
                ReviewedMove {
                    played,
                    best_line,
                    before,
                    after: *after,
                    verdict,
                }
            })
            .collect();
        let losing_ply = self.losing_ply(&moves).filter(|_| self.remaining() == 0);
        Review { moves, losing_ply }
    }

    /// The search after a move sees further than the one before it. So where the move played turned
    /// out better than the engine's choice, it becomes the best line.
    fn apply_hindsight(&mut self) {
        for ply in (0..self.analysed.len().saturating_sub(1)).rev() {
            let mover = self.game.mover_at(ply);
            let played = self.game.moves()[ply];
            let (before, _) = &self.analysed[ply];
            let (after, replies) = &self.analysed[ply + 1];
            if after.chances(mover) > before.chances(mover) {
                let score = match *after {
                    Score::Win { winner, plies } => Score::Win {
                        winner,
                        plies: plies + 1,
                    },
                    estimate => estimate,
                };
                self.analysed[ply] = (score, [&[played], &replies[..]].concat());
            }
        }
    }

    fn losing_ply(&self, moves: &[ReviewedMove]) -> Option<usize> {
        let end = moves.last()?.after;
        let loser = Color::ALL
            .into_iter()
            .find(|&color| end.chances(color) < LOSING)?;
        moves
            .iter()
            .rposition(|reviewed| reviewed.before.chances(loser) >= LOSING)
    }
}

impl Verdict {
    /// The verdict as one word, such as `blunder`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Fine => "fine",
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }

    fn for_cost(cost: f64) -> Self {
        match cost {
            0.3.. => Self::Blunder,
            0.2.. => Self::Mistake,
            0.1.. => Self::Inaccuracy,
            _ => Self::Fine,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
