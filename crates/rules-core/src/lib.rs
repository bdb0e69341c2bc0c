//! The rules of two-player board games: [`Variant`] lists them.
//!
//! A [`Position`] is a small `Copy` value that generates and plays moves without allocating. A
//! [`Game`] adds the history that the draw rules need. A [`Diagram`] draws a position, and
//! [`record`] reads and writes whole games. Each game is a [`Board`] with a [`Description`].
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

// First, since the others use its macros.
#[macro_use]
pub mod games;

mod board;
mod color;
mod description;
mod diagram;
mod game;
mod illegal_move;
mod moves;
mod outcome;
mod perft;
mod playout;
mod position;
mod position_text;
pub mod record;
mod setup;
mod square;
mod square_set;
mod variant;

pub use board::{Bitboards, Board};
pub use color::Color;
pub use description::{
    Description, Draws, Example, Guide, Lesson, Looks, PieceKind, RecordFormat, Records,
};
pub use diagram::{Bitmap, Diagram};
pub use game::Game;
pub use games::Variant;
pub use illegal_move::IllegalMove;
pub use moves::{Chain, Move, MoveKind, MoveList, ParseMoveError};
pub use outcome::{Draw, Outcome, Win};
pub use perft::perft;
pub use position::Position;
pub use position_text::PositionError;
pub use setup::Setup;
pub use square::{ParseSquareError, Square};
pub use square_set::{SquareSet, bits_of};
pub use variant::ParseVariantError;
