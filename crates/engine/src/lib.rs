//! A computer player for every game of `turnstone-rules-core`.
//!
//! An [`Engine`] analyses a position within [`Limits`], or chooses a move at a [`Level`]. A
//! [`Reviewer`] uses one to judge each move of a game. All of it blocks the calling thread.
//!
//! ```
//! use turnstone_engine::{Engine, Limits, Score};
//! use turnstone_rules_core::{Color, Game, Position, Variant};
//!
//! let position = Position::parse(Variant::Breakthrough, "7w/8/b7/8/8/8/8/8 b")?;
//! let analysis = Engine::new(16).analyse(&Game::new(position), Limits::depth(4)).unwrap();
//! assert_eq!(analysis.score, Score::Win { winner: Color::Black, plies: 3 });
//! assert_eq!(analysis.score.to_string(), "black wins in 3 plies");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod engine;
mod games;
mod hash;
mod knowledge;
mod landings;
mod level;
mod limits;
mod network;
mod puzzle;
mod review;
mod score;
mod search;
mod table;
pub mod tuning;

pub use engine::{Analysis, Engine, Watch};
pub use level::{Level, ParseLevelError};
pub use limits::Limits;
pub use puzzle::{ParsePuzzleError, Progress, Puzzle};
pub use review::{Review, ReviewedMove, Reviewer, Verdict};
pub use score::Score;
