use crate::{Color, IllegalMove, Move, SquareSet, Win};

/// What a rules module provides. [`Position`](crate::Position) makes the checks that all games
/// share before it calls in here.
pub(crate) trait Board: Copy {
    fn turn(&self) -> Color;

    fn pieces(&self, color: Color) -> SquareSet;

    /// Visits each move of the side to move, whether or not the game is already won.
    fn for_each_move(&self, visit: impl FnMut(Move));

    /// The pieces of `color`, as [`Position::bitboard`](crate::Position::bitboard) lays them out.
    fn bitboard(&self, color: Color) -> u128;

    /// Visits those moves of [`Board::for_each_move`] that land on the bitboard `targets`.
    fn for_each_move_to(&self, targets: u128, visit: impl FnMut(Move));

    /// The bitboard of the squares where the side to move can land.
    fn reach(&self) -> u128;

    /// The same pieces with the other side to move.
    fn passed(&self) -> Self;

    /// How many moves [`Board::for_each_move`] would visit.
    fn count_moves(&self) -> u32;

    /// Judges a move from one of the mover's pieces to a square on the board that holds none.
    fn check(&self, attempt: Move) -> Result<(), IllegalMove>;

    /// The board after a legal move.
    fn after(&self, legal: Move) -> Self;

    /// The board after one of the moves, for an `index` below [`Board::count_moves`].
    #[inline(always)]
    fn after_nth(&self, index: u32) -> Self {
        let mut visited = 0;
        let mut next = *self;
        self.for_each_move(|legal| {
            if visited == index {
                next = self.after(legal);
            }
            visited += 1;
        });
        next
    }

    /// Visits the board after each move of [`Board::for_each_move`].
    #[inline(always)]
    fn for_each_successor(&self, mut visit: impl FnMut(Self)) {
        self.for_each_move(
            #[inline(always)]
            |legal| visit(self.after(legal)),
        );
    }

    /// Whether the pieces alone make `color` a winner, whoever is to move.
    fn win(&self, color: Color) -> Option<Win>;

    /// The squares that show the win of `color`.
    fn winning_line(&self, color: Color) -> SquareSet;
}
