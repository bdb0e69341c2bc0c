use crate::{Color, Move, Position, board::Board, position::with_board};

/// For searches, which trade the checks of [`Position::play`] for speed. These methods do not ask
/// whether the game is already won.
impl Position {
    /// The pieces of `color`, with ranks and files counted from 0: bit `10 * rank + file` in Hasami
    /// Shogi, and bit `8 * rank + file` in Breakthrough.
    #[inline]
    pub fn bitboard(&self, color: Color) -> u128 {
        with_board!(&self.0, board => board.bitboard(color))
    }

    /// The [bitboard](Self::bitboard) of the squares where the side to move can land.
    #[inline]
    pub fn reach(&self) -> u128 {
        with_board!(&self.0, board => board.reach())
    }

    /// Visits each move that lands on the [bitboard](Self::bitboard) `targets`.
    #[inline]
    pub fn for_each_move_to(&self, targets: u128, visit: impl FnMut(Move)) {
        with_board!(&self.0, board => board.for_each_move_to(targets, visit));
    }

    /// The position after a move that is known to be legal. Any other move gives nonsense.
    #[inline]
    #[must_use]
    pub fn after(mut self, legal: Move) -> Self {
        with_board!(&mut self.0, board => *board = board.after(legal));
        self
    }

    /// The same pieces with the other side to move. No game allows a pass, but it shows threats.
    #[inline]
    #[must_use]
    pub fn passed(mut self) -> Self {
        with_board!(&mut self.0, board => *board = board.passed());
        self
    }
}
