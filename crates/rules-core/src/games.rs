//! The list of games. Each is a [`Board`] in a module of its own.

use crate::{Board, Description, PositionError, Setup};

/// `$d` is a dollar sign, which the inner macro needs and the outer cannot write.
macro_rules! list {
    ($d:tt $($(#[$doc:meta])* $name:ident),+ $(,)?) => {
        /// A game that this crate can referee. It parses from its code or its slug, in any case.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Variant {
            $($(#[$doc])* $name),+
        }

        /// What [`with_board`] looks into.
        #[doc(hidden)]
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub enum AnyBoard {
            $($name($name)),+
        }

        impl Variant {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$name),+];

            /// All that the game says of itself, besides its moves.
            pub const fn description(self) -> &'static Description {
                match self {
                    $(Self::$name => $name::DESCRIPTION),+
                }
            }
        }

        impl AnyBoard {
            pub(crate) fn new(variant: Variant, setup: &Setup) -> Result<Self, PositionError> {
                match variant {
                    $(Variant::$name => $name::new(setup).map(Self::$name)),+
                }
            }

            pub(crate) const fn variant(&self) -> Variant {
                match self {
                    $(Self::$name(_) => Variant::$name),+
                }
            }
        }

        /// Evaluates an expression with a position's own [`Board`], compiled once for each game.
        ///
        /// ```
        /// use turnstone_rules_core::{Board, Position, Variant, with_board};
        ///
        /// let position = Position::start(Variant::Reversi);
        /// assert_eq!(with_board!(position, board => board.count_moves()), 4);
        /// ```
        #[macro_export]
        macro_rules! with_board {
            ($d position:expr, $d board:ident => $d body:expr) => {
                match $d position.board() {
                    $($crate::games::AnyBoard::$name($d board) => $d body),+
                }
            };
        }

        /// Replaces a position's board with the value of an expression.
        macro_rules! change_board {
            ($d position:expr, $d board:ident => $d body:expr) => {
                match &mut $d position.0 {
                    $($crate::games::AnyBoard::$name($d board) => *$d board = $d body),+
                }
            };
        }
    };
}

#[macro_use]
mod unrolled;

mod breakthrough;
mod checkers;
mod hasami;
mod reversi;

pub use breakthrough::Breakthrough;
pub use checkers::Checkers;
pub use hasami::{Hasami, HasamiClassic, HasamiModern};
pub use reversi::Reversi;

// In the order of their numbers in the API, so a new game goes last.
list! { $
    /// Hasami Shogi Classic, `HS`.
    HasamiClassic,
    /// Hasami Shogi Modern, `HT`: five along a rank does not win.
    HasamiModern,
    /// Breakthrough, `KB`.
    Breakthrough,
    /// American checkers, or English draughts, `CK`.
    Checkers,
    /// Reversi, `RV`.
    Reversi,
}
