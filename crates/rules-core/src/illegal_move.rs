use crate::Square;

/// Why a move cannot be played. It displays as a clause that a player can read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum IllegalMove {
    #[error("the game is over")]
    GameOver,
    #[error("{0} is not on this board")]
    OffBoard(Square),
    #[error("there is no piece on {0}")]
    NoPiece(Square),
    #[error("the piece on {0} is the opponent's")]
    OpponentsPiece(Square),
    #[error("a piece must move to another square")]
    NoMovement,
    #[error("{0} is occupied")]
    Occupied(Square),
    #[error("a piece moves along its rank or file, never diagonally")]
    NotStraight,
    #[error(
        "the piece on {0} is in the way, and a jump goes over one adjacent piece to the square right behind it"
    )]
    Blocked(Square),
    #[error("a piece steps one square forward, straight or diagonally")]
    NotAStepForward,
    #[error("a piece cannot capture straight ahead")]
    StraightCapture,
    /// One of a game's own rules: "passing is not allowed while a disc can be placed".
    #[error("{0}")]
    Rule(&'static str),
    /// The same, where `{}` stands for a square: "the piece on {} must capture".
    #[error("{}", .0.replace("{}", &.1.to_string()))]
    RuleAt(&'static str, Square),
}

impl IllegalMove {
    /// The square that the message names.
    pub(crate) fn square_mut(&mut self) -> Option<&mut Square> {
        match self {
            Self::OffBoard(square)
            | Self::NoPiece(square)
            | Self::OpponentsPiece(square)
            | Self::Occupied(square)
            | Self::Blocked(square)
            | Self::RuleAt(_, square) => Some(square),
            _ => None,
        }
    }
}
