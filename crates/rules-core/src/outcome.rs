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
    /// Five or more in a line, outside the winner's home rows.
    FiveInARow,
    /// The loser has too few pieces left.
    Captures,
    /// A piece reached the far rank.
    FarRow,
    /// The loser has no legal move.
    NoMoves,
}

/// A way to draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Draw {
    /// The same position, with the same side to move, stands for the third time.
    Repetition,
    /// [`Game::MOVE_LIMIT`](crate::Game::MOVE_LIMIT) plies have been played.
    MoveLimit,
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
