//! The 32 dark squares as the bits of a `u32`, numbered so that a diagonal step is a rotation:
//! north-east adds 1 and north-west 7.
//!
//! ```text
//! 8 |    25    19    13     7
//! 7 | 24    18    12     6
//! 6 |    17    11     5    31
//! 5 | 16    10     4    30
//! 4 |     9     3    29    23
//! 3 |  8     2    28    22
//! 2 |     1    27    21    15
//! 1 |  0    26    20    14
//!      a  b  c  d  e  f  g  h
//! ```

use crate::{Square, SquareSet, bits_of};

/// How far a step rotates its bit, and the squares that have a neighbour that way.
#[derive(Clone, Copy)]
pub(super) struct Direction {
    rotation: u32,
    origins: u32,
}

/// The first two are Black's way forward.
pub(super) const DIRECTIONS: [Direction; 4] = [
    direction(1, 1),
    direction(-1, 1),
    direction(1, -1),
    direction(-1, -1),
];

/// Where Black's men are crowned, and White's.
pub(super) const FAR_RANKS: [u32; 2] = [rank(7), rank(0)];

const SQUARES: [Square; 32] = {
    let mut squares = [Square::from_bit(0, 8); 32];
    let mut each = 0;
    while each < 64 {
        let square = Square::from_bit(each, 8);
        if square.is_dark() {
            squares[index(square) as usize] = square;
        }
        each += 1;
    }
    squares
};

impl Direction {
    /// Moves every square one step. Those at the edge are lost.
    #[inline(always)]
    pub(super) const fn step(self, squares: u32) -> u32 {
        (squares & self.origins).rotate_left(self.rotation)
    }

    /// Undoes a step.
    #[inline(always)]
    pub(super) const fn back(self, squares: u32) -> u32 {
        squares.rotate_right(self.rotation)
    }
}

const fn direction(east: i32, north: i32) -> Direction {
    let mut origins = 0;
    let mut each = 0;
    while each < 32 {
        let file = SQUARES[each].file() as i32 + east;
        let rank = SQUARES[each].rank() as i32 + north;
        if matches!((file, rank), (0..8, 0..8)) {
            origins |= 1 << each;
        }
        each += 1;
    }
    let rotation = (4 * north - 3 * east).rem_euclid(32) as u32;
    Direction { rotation, origins }
}

const fn rank(rank: u8) -> u32 {
    let mut bits = 0;
    let mut each = 0;
    while each < 32 {
        if SQUARES[each].rank() == rank {
            bits |= 1 << each;
        }
        each += 1;
    }
    bits
}

const fn index(square: Square) -> u32 {
    (4 * square.rank() as u32 + 29 * square.file() as u32) % 32
}

#[inline(always)]
pub(super) const fn bit(dark: Square) -> u32 {
    1 << index(dark)
}

/// The square of the lowest bit.
#[inline(always)]
pub(super) const fn square(bits: u32) -> Square {
    SQUARES[bits.trailing_zeros() as usize % 32]
}

pub(super) fn pack(dark: SquareSet) -> u32 {
    dark.iter().map(bit).sum()
}

pub(super) fn unpack(bits: u32) -> SquareSet {
    bits_of(bits.into())
        .map(|index| SQUARES[index as usize])
        .collect()
}

/// Visits each bit alone.
#[inline(always)]
pub(super) fn for_each_bit(mut bits: u32, mut visit: impl FnMut(u32)) {
    while bits != 0 {
        visit(bits & bits.wrapping_neg());
        bits &= bits - 1;
    }
}
