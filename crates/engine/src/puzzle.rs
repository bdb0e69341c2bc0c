//! Puzzles: positions in which one move wins by force, and no other does.

use std::{fmt, str::FromStr};

use turnstone_rules_core::{Color, Game, Move, Position, Variant};

use crate::{Engine, Level, Limits, Score};

/// Fewer is a win at once, and more is beyond most people.
const PLIES: std::ops::RangeInclusive<usize> = 3..=9;
/// With fewer, a guess does as well as thought.
const FEWEST_CHOICES: usize = 3;
const NODES: u64 = 2500;
const MOST_POSITIONS_TRIED: u32 = 1_500_000;
/// A proof is short, so it lies near a game's end.
const LAST_PLIES: usize = 16;
const NODES_IN_SELF_PLAY: u64 = 300;

/// It is written, and parsed, as one line: the variant's code, the position, how many moves of the solution
/// the solver must follow, and the solution.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Puzzle {
    position: Position,
    solution: Vec<Move>,
    /// The solution's first so many plies end with the last move that has no rival.
    asked: usize,
}

/// The most that the solver's chances may be after any move but the winning one, by the engine's estimate
/// and in percent. At 0, every other move is proved never to win. Above it, they are proved not to win as
/// quickly, and the engine finds no slower win either.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RivalChances(pub u8);

impl RivalChances {
    /// No other move keeps a clear lead.
    pub const USUAL: Self = Self(70);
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

/// Whether `solver` can force a win within so many plies, by trying every move. `None` if `budget` runs out.
fn wins_within(position: Position, solver: Color, plies: usize, budget: &mut u32) -> Option<bool> {
    *budget = budget.checked_sub(1)?;
    if plies == 0 || position.outcome().is_some() {
        return Some(winner(&position) == Some(solver));
    }
    let is_solvers_turn = position.turn() == solver;
    for &played in position.legal_moves().iter() {
        if wins_within(position.after(played), solver, plies - 1, budget)? == is_solvers_turn {
            return Some(is_solvers_turn);
        }
    }
    Some(!is_solvers_turn)
}

/// Whether `best`, which wins in so many plies, is the only move that wins.
fn has_no_rival(
    engine: &mut Engine,
    position: Position,
    best: Move,
    plies: usize,
    rivals: RivalChances,
) -> bool {
    let solver = position.turn();
    let mut unproved = Vec::new();
    for &other in position
        .legal_moves()
        .iter()
        .filter(|&&other| other != best)
    {
        let after = position.after(other);
        let score = engine
            .analyse(&Game::new(after), Limits::nodes(NODES))
            .map(|analysis| analysis.score);
        match score {
            None if winner(&after) != Some(solver) => {}
            Some(Score::Win { winner, .. }) if winner != solver => {}
            Some(estimate @ Score::Estimate(_))
                if rivals.0 > 0 && 100.0 * estimate.chances(solver) <= f64::from(rivals.0) =>
            {
                unproved.push(after)
            }
            _ => return false,
        }
    }
    let mut budget = MOST_POSITIONS_TRIED;
    unproved
        .into_iter()
        .all(|after| wins_within(after, solver, plies - 1, &mut budget) == Some(false))
}

impl Puzzle {
    /// `None` unless the side to move has just one winning move, and the search proves it.
    pub fn prove(engine: &mut Engine, position: Position, rivals: RivalChances) -> Option<Self> {
        let solver = position.turn();
        if position.legal_moves().len() < FEWEST_CHOICES {
            return None;
        }
        let (first, _, plies) = proof(engine, position)
            .filter(|&(_, winner, plies)| winner == solver && PLIES.contains(&plies))?;
        if !has_no_rival(engine, position, first, plies, rivals) {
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
                    || has_no_rival(
                        engine,
                        present,
                        best,
                        plies + 1 - puzzle.solution.len(),
                        rivals,
                    );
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
    pub fn find_in(engine: &mut Engine, game: &Game, rivals: RivalChances) -> Option<Self> {
        let plies = game.moves().len();
        (plies.saturating_sub(LAST_PLIES)..=plies)
            .find_map(|ply| Self::prove(engine, *game.up_to(ply).position(), rivals))
    }

    /// Plays one game between weak levels, who err as people do, and looks for a puzzle in it.
    pub fn from_self_play(
        engine: &mut Engine,
        variant: Variant,
        seed: u64,
        rivals: RivalChances,
    ) -> Option<Self> {
        let level = Level::ALL[(seed % 3) as usize];
        let mut game = Game::new(Position::start(variant));
        while let Some(chosen) =
            engine.choose_within(&game, level, Limits::nodes(NODES_IN_SELF_PLAY), seed)
        {
            game.play(chosen).ok()?;
        }
        Self::find_in(engine, &game, rivals)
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
            let mined = (0..20_000).filter_map(|seed| {
                Puzzle::from_self_play(&mut engine, variant, seed, RivalChances::USUAL)
            });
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
                assert_eq!(puzzle.to_string().parse(), Ok(puzzle));
            }
        }
    }

    #[test]
    fn a_solver_follows_the_only_moves_and_may_end_with_any_win() {
        let position = Position::parse(Variant::Breakthrough, "8/8/1b6/8/8/6w1/8/b7 b").unwrap();
        assert_eq!(
            Puzzle::prove(&mut Engine::new(1), position, RivalChances::USUAL),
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
