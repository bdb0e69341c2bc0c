#![cfg(test)]

mod levels;
mod limits;
mod review;
mod tactics;

use turnstone_engine::{Engine, Level, Limits};
use turnstone_rules_core::{Game, Position, Variant};

fn game(variant: Variant, position: &str, moves: &str) -> Game {
    let mut game = Game::new(Position::parse(variant, position).unwrap());
    for played in moves.split_whitespace() {
        game.play(played.parse().unwrap()).unwrap();
    }
    game
}

fn new_game(variant: Variant) -> Game {
    Game::new(Position::start(variant))
}

/// A whole game between Black's level and White's, with few enough nodes to be quick.
fn play_out(variant: Variant, levels: [Level; 2], seed: u64) -> Game {
    let mut game = new_game(variant);
    let mut engine = Engine::new(1);
    loop {
        let level = levels[game.position().turn().index()];
        match engine.choose_within(&game, level, Limits::nodes(4_000), seed) {
            Some(chosen) => game.play(chosen).unwrap(),
            None => return game,
        };
    }
}
