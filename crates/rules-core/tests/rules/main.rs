#![cfg(test)]

mod against_arrays;
mod allocation;
mod array_referee;
mod checkers;
mod conformance;
mod draws;
mod reference_values;
mod refusals;
mod reversi;
mod search_support;

use turnstone_rules_core::{Game, Position, Variant};

fn game(variant: Variant, position: &str, moves: &str) -> Game {
    let mut game = Game::new(Position::parse(variant, position).unwrap());
    for played in moves.split_whitespace() {
        game.play(played.parse().unwrap()).unwrap();
    }
    game
}

fn sorted_moves(game: &Game) -> String {
    let mut moves: Vec<_> = game.legal_moves().into_iter().map(String::from).collect();
    moves.sort();
    moves.join(" ")
}

fn refusal(game: &Game, attempt: &str) -> String {
    let refusal = game.clone().play(attempt.parse().unwrap()).unwrap_err();
    refusal.to_string()
}
