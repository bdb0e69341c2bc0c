//! The least that `turnstone match --millis N` needs of an engine. It uses only what every release of
//! this library has, so it also puts an earlier one into a match.

use std::{env, error::Error, io, time::Duration};

use turnstone_engine::{Engine, Limits};
use turnstone_rules_core::{Game, Position};

fn main() -> Result<(), Box<dyn Error>> {
    let start = Position::start(
        env::args()
            .nth(1)
            .ok_or("usage: minimal_ugi VARIANT")?
            .parse()?,
    );
    let mut engine = Engine::new(32);
    let mut game = Game::new(start);
    for line in io::stdin().lines() {
        match line?.split_whitespace().collect::<Vec<_>>()[..] {
            ["ugi"] => println!("ugiok"),
            ["isready"] => println!("readyok"),
            ["position", "startpos", ref moves @ ..] => {
                game = Game::new(start);
                for text in moves.iter().skip(1) {
                    game.play(text.parse()?)?;
                }
            }
            ["go", "movetime", millis] => {
                let limits = Limits::time(Duration::from_millis(millis.parse()?));
                println!(
                    "bestmove {}",
                    engine
                        .analyse(&game, limits)
                        .ok_or("the game is over")?
                        .best
                );
            }
            _ => {}
        }
    }
    Ok(())
}
