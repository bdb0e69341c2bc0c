use crate::{Color, SquareSet};

/// Pieces on squares, which no game has checked yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Setup {
    /// The squares of Black and of White.
    pub colors: [SquareSet; 2],
    /// The squares of each of the game's [kinds](crate::Description::piece_kinds). A piece in none
    /// of them is of the first.
    pub kinds: [SquareSet; Self::MOST_KINDS],
    /// The side to move.
    pub turn: Color,
}

impl Setup {
    /// How many kinds of piece a game may have.
    pub const MOST_KINDS: usize = 8;

    /// Pieces of the first kind.
    pub const fn new(colors: [SquareSet; 2], turn: Color) -> Self {
        Self {
            colors,
            kinds: [SquareSet::EMPTY; Self::MOST_KINDS],
            turn,
        }
    }

    /// The squares of the side to move, and of the other.
    pub const fn mover_and_waiter(&self) -> [SquareSet; 2] {
        let mover = self.turn.index();
        [self.colors[mover], self.colors[1 - mover]]
    }
}
