//! Tries to prove that Black wins a game from its start, within some seconds.
//!
//! A win that the engine reports holds against every defence, but one search forgets too much to reach
//! a distant one. So wherever a short search finds none, this plays Black's best move and proves each
//! of White's replies by itself, and remembers what it has proved.

use std::{
    collections::HashSet,
    env,
    error::Error,
    time::{Duration, Instant},
};

use turnstone_engine::{Engine, Limits, Score};
use turnstone_rules_core::{Color, Game, Move, Outcome, Position};

/// Most replies lose at once, and only the others get the longer search.
const NODES: [u64; 2] = [20_000, 400_000];
/// Below these chances a line is given up, as unlikely to be a win.
const LEAST_CHANCES: f64 = 0.6;

struct Solver {
    engine: Engine,
    proved: HashSet<Position>,
    deadline: Instant,
}

/// Why a proof ended, with the moves that led there.
struct Unproved(&'static str, String);

impl Solver {
    /// Black is to move.
    fn prove(&mut self, game: &Game) -> Result<(), Unproved> {
        if self.proved.contains(game.position()) {
            return Ok(());
        }
        if let Some(best) = self.move_to_follow(game)? {
            let game = after(game, best);
            let replies = game.legal_moves();
            for (&reply, number) in replies.iter().zip(1..) {
                self.prove(&after(&game, reply))?;
                if game.moves().len() <= 3 {
                    println!(
                        "{} {reply} loses: reply {number} of {}",
                        text(&game),
                        replies.len()
                    );
                }
            }
        }
        self.proved.insert(*game.position());
        Ok(())
    }

    /// `None` if a search has proved the win.
    fn move_to_follow(&mut self, game: &Game) -> Result<Option<Move>, Unproved> {
        let unproved = |cause| Err(Unproved(cause, text(game)));
        if Instant::now() > self.deadline {
            return unproved("time ran out");
        }
        let mut best = None;
        for nodes in NODES {
            match self.engine.analyse(game, Limits::nodes(nodes)) {
                None if game.outcome().and_then(Outcome::winner) == Some(Color::Black) => {
                    return Ok(None);
                }
                Some(found)
                    if matches!(
                        found.score,
                        Score::Win {
                            winner: Color::Black,
                            ..
                        }
                    ) =>
                {
                    return Ok(None);
                }
                found => best = found,
            }
        }
        match best {
            Some(found) if found.score.black_chances() >= LEAST_CHANCES => Ok(Some(found.best)),
            _ => unproved("White holds"),
        }
    }
}

fn after(game: &Game, legal: Move) -> Game {
    let mut game = game.clone();
    let _ = game.play(legal);
    game
}

fn text(game: &Game) -> String {
    game.moves()
        .iter()
        .map(Move::to_string)
        .collect::<Vec<_>>()
        .join(" ")
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, variant, seconds] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: solve VARIANT SECONDS".into());
    };
    let mut solver = Solver {
        engine: Engine::new(16),
        proved: HashSet::new(),
        deadline: Instant::now() + Duration::from_secs(seconds.parse::<u32>()?.into()),
    };
    match solver.prove(&Game::new(Position::start(variant.parse()?))) {
        Ok(()) => println!("Black wins."),
        Err(Unproved(cause, moves)) => println!("Not proved: {cause} after {moves}"),
    }
    println!("{} positions are proved wins.", solver.proved.len());
    Ok(())
}
