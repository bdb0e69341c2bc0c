use std::hash::Hash;

use crate::{
    Color, Description, IllegalMove, Move, Outcome, PositionError, Setup, SquareSet, Win, perft,
};

/// One game's pieces and side to move. This is all that a game has to implement.
///
/// Most programs want a [`Position`](crate::Position), which holds any game's board and checks what it
/// is given. A search uses the board itself, which checks nothing.
pub trait Board: Copy + Eq + Hash + Send + Sync {
    /// All that the game says of itself, besides its moves.
    const DESCRIPTION: &'static Description;

    /// The board, unless the game forbids it. The pieces are known to be on the board, on squares
    /// of their own, and not too many.
    fn new(setup: &Setup) -> Result<Self, PositionError>;

    /// The side to move. It changes with every move, and so with a pass.
    fn turn(&self) -> Color;

    /// The squares that `color` occupies.
    fn pieces(&self, color: Color) -> SquareSet;

    /// Visits each move of the side to move, whether or not a [`Board::win`] stands.
    fn for_each_move(&self, visit: impl FnMut(Move));

    /// Accepts just those moves, and says what is wrong with any other. The attempt is known to have
    /// one of the game's forms, and to stay on the board. A piece that moves is the mover's, and a
    /// step ends on none of the mover's. A placement is on an empty square.
    fn check(&self, attempt: Move) -> Result<(), IllegalMove>;

    /// The board after a legal move. Any other gives nonsense.
    #[must_use]
    fn after(&self, legal: Move) -> Self;

    /// How the pieces make `color` a winner at once, even if moves are left.
    #[inline(always)]
    fn win(&self, _color: Color) -> Option<Win> {
        None
    }

    /// The squares that show that win.
    fn winning_line(&self, _color: Color) -> SquareSet {
        SquareSet::EMPTY
    }

    /// How the game ends when the side to move has no move, not even a pass.
    #[inline]
    fn outcome_without_moves(&self) -> Outcome {
        Outcome::Won(!self.turn(), Win::NoMoves)
    }

    /// Both sides' pieces of a kind other than the first.
    fn of_kind(&self, _kind: usize) -> SquareSet {
        SquareSet::EMPTY
    }

    /// Whether the side to move is obliged to capture.
    #[inline(always)]
    fn must_capture(&self) -> bool {
        false
    }

    /// Whether the move from here to `next` can never be undone, so that no earlier position can
    /// stand again. Only games with [`Draws`](crate::Draws) are asked.
    #[inline]
    fn is_progress(&self, next: &Self) -> bool {
        self.pieces(next.turn()) != next.pieces(next.turn())
    }

    // The rest only make a game faster.

    /// How many moves [`Board::for_each_move`] visits.
    #[inline]
    fn count_moves(&self) -> u32 {
        let mut count = 0;
        self.for_each_move(|_| count += 1);
        count
    }

    /// Whether it visits any.
    #[inline]
    fn can_move(&self) -> bool {
        self.count_moves() != 0
    }

    /// Visits the board after each move.
    #[inline(always)]
    fn for_each_successor(&self, mut visit: impl FnMut(Self)) {
        self.for_each_move(
            #[inline(always)]
            |legal| visit(self.after(legal)),
        );
    }

    /// The board after one of the moves, for an `index` below [`Board::count_moves`].
    #[inline(always)]
    #[must_use]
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

    /// As [`perft`](crate::perft()), for a depth of 1 or more, and with no [`Board::win`] standing.
    fn perft(&self, depth: u32) -> u64 {
        perft::depth_first(self, depth)
    }
}

/// A board that a search can ask for just the moves that land on some squares.
pub trait Bitboards: Board {
    /// The pieces of `color`, with ranks and files counted from 0: bit `10 * rank + file` in Hasami
    /// Shogi, and bit `8 * rank + file` in Breakthrough.
    fn bitboard(&self, color: Color) -> u128;

    /// The bitboard of the squares where the side to move can land.
    fn reach(&self) -> u128;

    /// Visits each move that lands on the bitboard `targets`.
    fn for_each_move_to(&self, targets: u128, visit: impl FnMut(Move));

    /// The same pieces with the other side to move, which shows its threats.
    #[must_use]
    fn passed(&self) -> Self;
}
