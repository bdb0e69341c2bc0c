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
}
