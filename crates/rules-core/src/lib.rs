//! The rules of Hasami Shogi Classic, Hasami Shogi Modern and Breakthrough.
//!
//! A [`Position`] is a small `Copy` value that generates and plays moves without allocating. A
//! [`Game`] adds the history that the draw rules need. A [`Diagram`] draws a position, and
//! [`record`] reads and writes whole games.
//!
//! ```
//! use turnstone_rules_core::{Game, Position, Variant};
//!
//! let mut game = Game::new(Position::start(Variant::Breakthrough));
//! game.play("e2e3".parse()?)?;
//! assert_eq!(game.position().to_string(), "wwwwwwww/wwwwwwww/8/8/8/4b3/bbbb1bbb/bbbbbbbb w");
//!
//! let refusal = game.play("e7e5".parse()?).unwrap_err();
//! assert_eq!(refusal.to_string(), "a piece steps one square forward, straight or diagonally");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod board;
mod breakthrough;
mod color;
mod diagram;
mod game;
mod hasami;
mod illegal_move;
mod moves;
mod outcome;
mod perft;
mod playout;
mod position;
mod position_text;
pub mod record;
mod search_support;
mod square;
mod square_set;
mod variant;

pub use color::Color;
pub use diagram::Diagram;
pub use game::Game;
pub use illegal_move::IllegalMove;
pub use moves::{Move, MoveList, ParseMoveError};
pub use outcome::{Draw, Outcome, Win};
pub use perft::perft;
pub use position::Position;
pub use position_text::PositionError;
pub use square::{ParseSquareError, Square};
pub use square_set::SquareSet;
pub use variant::{ParseVariantError, Variant};
