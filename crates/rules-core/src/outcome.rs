use crate::Color;

/// How the rules end a game. Resignation, agreement and clocks are not the rules' business.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side won, in this way.
    Won(Color, Win),
    /// Neither side won.
    Drawn(Draw),
}

/// A way to win.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Win {
    /// Five or more in a line.
    FiveInARow,
    /// The loser has too few pieces left.
    Captures,
    /// A piece reached the far rank.
    FarRow,
    /// The loser has no legal move.
    NoMoves,
    /// Play has ended, and the winner has more pieces.
    PieceCount,
}

/// A way to draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Draw {
    /// The same position, with the same side to move, stands for the third time.
    Repetition,
    /// The game's [most plies](crate::Draws::after_plies) have been played.
    MoveLimit,
    /// [Too many plies in a row](crate::Draws::after_idle_plies) made no progress.
    NoProgress,
    /// Play has ended, and the sides have as many pieces.
    PieceCount,
    /// No move is left, as on a full board.
    NoMoves,
}

impl Outcome {
    /// The winner, unless it is a draw.
    pub const fn winner(self) -> Option<Color> {
        match self {
            Self::Won(winner, _) => Some(winner),
            Self::Drawn(_) => None,
        }
    }
}
