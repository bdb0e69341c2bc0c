//! Puzzles: positions in which one move wins by force, and no other does.

mod defence;
mod self_play;

use std::{fmt, str::FromStr};

use turnstone_rules_core::{Color, Game, Move, Position, Variant};

use crate::{Engine, Limits, Score};

/// Fewer is a win at once, and more is beyond most people.
const PLIES: std::ops::RangeInclusive<usize> = 3..=9;
/// With fewer, a guess does as well as thought.
const FEWEST_CHOICES: usize = 3;
/// A king against a king is dull.
const FEWEST_PIECES: usize = 3;
const NODES: u64 = 2500;
/// A proof is short, so it lies near a game's end.
const LAST_PLIES: usize = 16;

/// It is written, and parsed, as one line: the variant's code, the position, how many moves of the solution
/// the solver must follow, and the solution.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Puzzle {
    position: Position,
    solution: Vec<Move>,
    /// The solution's first so many plies end with the last move that has no rival.
    asked: usize,
}

/// Where a solver's moves have led.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Progress {
    /// They are right. It holds them, with all that follows until the solver's next choice.
    Unfinished(Vec<Move>),
    /// It holds a whole way to the win.
    Solved(Vec<Move>),
    /// The last is wrong.
    Wrong,
}

/// The text is not a puzzle, or its solution does not win.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ParsePuzzleError;

impl fmt::Display for ParsePuzzleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            "a puzzle is a variant's code, a position, a count of plies, and moves that win",
        )
    }
}

impl std::error::Error for ParsePuzzleError {}

fn winner(position: &Position) -> Option<Color> {
    position.outcome()?.winner()
}

/// The best move, the winner and the most plies that the win takes, if the search proves one.
fn proof(engine: &mut Engine, position: Position) -> Option<(Move, Color, usize)> {
    let analysis = engine.analyse(&Game::new(position), Limits::nodes(NODES))?;
    match analysis.score {
        Score::Win { winner, plies } => Some((analysis.best, winner, plies.into())),
        Score::Estimate(_) => None,
    }
}

/// Whether every move but `best` is proved never to win.
fn has_no_rival(engine: &mut Engine, position: Position, best: Move) -> bool {
    let solver = position.turn();
    let mut undecided = Vec::new();
    for &other in position
        .legal_moves()
        .iter()
        .filter(|&&other| other != best)
    {
        let after = position.after(other);
        let analysis = engine.analyse(&Game::new(after), Limits::nodes(NODES));
        match analysis.map(|analysis| analysis.score) {
            None if winner(&after) != Some(solver) => {}
            Some(Score::Win { winner, .. }) if winner != solver => {}
            Some(estimate @ Score::Estimate(_))
                if after.each_piece().count() <= defence::MOST_PIECES
                    && estimate.chances(solver) <= 0.6 =>
            {
                undecided.push(after)
            }
            _ => return false,
        }
    }
    defence::holds(engine, solver, &undecided)
}

impl Puzzle {
    /// `None` unless the side to move has just one winning move, and the search proves it.
    pub fn prove(engine: &mut Engine, position: Position) -> Option<Self> {
        let solver = position.turn();
        if position.legal_moves().len() < FEWEST_CHOICES
            || position.each_piece().count() < FEWEST_PIECES
        {
            return None;
        }
        let (first, _, plies) = proof(engine, position)
            .filter(|&(_, winner, plies)| winner == solver && PLIES.contains(&plies))?;
        if !has_no_rival(engine, position, first) {
            return None;
        }
        let mut puzzle = Self {
            position,
            solution: vec![first],
            asked: 1,
        };
        let mut present = position.after(first);
        let mut is_asking = true;
        while present.outcome().is_none() && puzzle.solution.len() < plies {
            let (best, ..) = proof(engine, present)?;
            puzzle.solution.push(best);
            if is_asking && present.turn() == solver && best != Move::Pass {
                is_asking = winner(&present.after(best)) == Some(solver)
                    || has_no_rival(engine, present, best);
                if is_asking {
                    puzzle.asked = puzzle.solution.len();
                }
            }
            present = present.after(best);
        }
        // A shorter solution would promise a quicker win than has been proved.
        (winner(&present) == Some(solver) && puzzle.solution.len() == plies).then_some(puzzle)
    }

    /// The earliest near the end of a game.
    pub fn find_in(engine: &mut Engine, game: &Game) -> Option<Self> {
        let plies = game.moves().len();
        (plies.saturating_sub(LAST_PLIES)..=plies)
            .find_map(|ply| Self::prove(engine, *game.up_to(ply).position()))
    }

    /// The solver is to move.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Both sides' moves, against the longest defence.
    pub fn solution(&self) -> &[Move] {
        &self.solution
    }

    /// The most moves that the solver needs, passes included.
    pub fn moves_to_win(&self) -> usize {
        self.solution.len().div_ceil(2)
    }

    /// How many of those the solver is asked for.
    pub fn moves_asked(&self) -> usize {
        self.asked.div_ceil(2)
    }

    /// `moves` are both sides', and end with the solver's. `None` if they leave the solution before
    /// the last, or that is not the solver's, or is illegal.
    pub fn judge(&self, moves: &[Move]) -> Option<Progress> {
        let (&last, earlier) = moves.split_last()?;
        if !self.solution.starts_with(earlier) || earlier.len() % 2 == 1 {
            return None;
        }
        let mut position = earlier
            .iter()
            .fold(self.position, |position, &played| position.after(played));
        position.play(last).ok()?;
        let mut next_choices = (moves.len()..self.asked)
            .filter(|&ply| ply % 2 == 0 && self.solution[ply] != Move::Pass);
        Some(match next_choices.next() {
            _ if winner(&position) == Some(self.position.turn()) => Progress::Solved(moves.into()),
            Some(ply) if self.solution.starts_with(moves) => {
                Progress::Unfinished(self.solution[..ply].into())
            }
            None if self.solution.starts_with(moves) || earlier.len() >= self.asked => {
                Progress::Solved(self.solution.clone())
            }
            _ => Progress::Wrong,
        })
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {} {}",
            self.position.variant().code(),
            self.position,
            self.asked
        )?;
        self.solution
            .iter()
            .try_for_each(|played| write!(f, " {played}"))
    }
}

impl FromStr for Puzzle {
    type Err = ParsePuzzleError;

    fn from_str(text: &str) -> Result<Self, ParsePuzzleError> {
        let read = || {
            let mut words = text.split_whitespace();
            let variant: Variant = words.next()?.parse().ok()?;
            let position =
                Position::parse(variant, &format!("{} {}", words.next()?, words.next()?)).ok()?;
            let asked = words.next()?.parse().ok()?;
            let solution: Vec<Move> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
            let mut end = position;
            solution
                .iter()
                .try_for_each(|&played| end.play(played).ok().map(drop))?;
            let is_sound =
                winner(&end) == Some(position.turn()) && (1..=solution.len()).contains(&asked);
            is_sound.then_some(Self {
                position,
                solution,
                asked,
            })
        };
        read().ok_or(ParsePuzzleError)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By the rules alone: whether `side` can force an end that `is_goal` within so many plies.
    fn forces(
        position: Position,
        side: Color,
        is_goal: &dyn Fn(Option<Color>) -> bool,
        plies: usize,
    ) -> bool {
        let works = |&played: &Move| forces(position.after(played), side, is_goal, plies - 1);
        match position.outcome() {
            Some(outcome) => is_goal(outcome.winner()),
            None if plies == 0 => false,
            None if position.turn() == side => position.legal_moves().iter().any(works),
            None => position.legal_moves().iter().all(works),
        }
    }

    #[test]
    fn a_search_without_the_engine_finds_the_same_one_move_in_every_game() {
        let mut engine = Engine::new(1);
        for &variant in Variant::ALL {
            let mined =
                (0..100).filter_map(|seed| Puzzle::from_self_play(&mut engine, variant, seed));
            let short: Vec<_> = mined
                .filter(|puzzle| puzzle.solution.len() <= 5)
                .take(2)
                .collect();
            assert_eq!(short.len(), 2, "{variant}");
            for puzzle in short {
                let solver = puzzle.position.turn();
                let plies = puzzle.solution.len() - 1;
                let mut winning = puzzle.position.legal_moves().to_vec();
                winning.retain(|&first| {
                    forces(
                        puzzle.position.after(first),
                        solver,
                        &|winner| winner == Some(solver),
                        plies,
                    )
                });
                assert_eq!(winning, puzzle.solution[..1], "{puzzle}");
                for &other in puzzle.position.legal_moves().iter() {
                    let after = Game::new(puzzle.position.after(other));
                    let score = engine
                        .analyse(&after, Limits::nodes(40 * NODES))
                        .map(|found| found.score);
                    let wins = matches!(score, Some(Score::Win { winner, .. }) if winner == solver);
                    assert_eq!(wins, other == puzzle.solution[0], "{other} in {puzzle}");
                }
                assert_eq!(puzzle.to_string().parse(), Ok(puzzle));
            }
        }
    }

    #[test]
    fn a_move_that_wins_more_slowly_is_a_second_winning_move() {
        // Two kings beat one in the end, whatever they do first.
        let position = Position::parse(Variant::Checkers, "7W/8/8/8/3B4/8/8/B7 b").unwrap();
        let mut engine = Engine::new(1);
        assert!(proof(&mut engine, position).is_some_and(|(.., plies)| PLIES.contains(&plies)));
        assert_eq!(Puzzle::prove(&mut engine, position), None);
    }

    #[test]
    fn a_solver_follows_the_only_moves_and_may_end_with_any_win() {
        let position = Position::parse(Variant::Breakthrough, "8/8/1b6/8/8/6w1/8/b7 b").unwrap();
        assert_eq!(
            Puzzle::prove(&mut Engine::new(1), position),
            None,
            "three moves win"
        );
        let puzzle: Puzzle = "KB 8/8/1b6/8/8/6w1/8/b7 b 3 b6b7 g3g2 b7b8"
            .parse()
            .unwrap();
        let moves = |text: &str| {
            text.split(' ')
                .map(|word| word.parse().unwrap())
                .collect::<Vec<Move>>()
        };
        for (tried, progress) in [
            ("b6b7", Some(Progress::Unfinished(moves("b6b7 g3g2")))),
            ("a1a2", Some(Progress::Wrong)),
            (
                "b6b7 g3g2 b7a8",
                Some(Progress::Solved(moves("b6b7 g3g2 b7a8"))),
            ),
            ("b6b7 g3g2 a1a2", Some(Progress::Wrong)),
            ("b6b7 g3g2", None),
            ("b6b7 g3f2 b7b8", None),
            ("b6b8", None),
        ] {
            assert_eq!(puzzle.judge(&moves(tried)), progress, "{tried}");
        }
        assert!(
            "KB 8/8/1b6/8/8/6w1/8/b7 b 1 b6b7"
                .parse::<Puzzle>()
                .is_err()
        );
    }
}
