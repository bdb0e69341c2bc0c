//! The board as two 64-bit halves of one `u128`:
//!
//! ```text
//! 9 | 84 85 .. 92 (93)
//! 7 | 64 65 .. 72 (73)     ranks 7 to 9 start the upper half
//! 6 | 50 51 .. 58 (59)
//! 1 |  0  1 ..  8  (9)     the bit in brackets stays clear
//!      a  b     i
//! ```
//!
//! An unpacked bitboard has no gap after rank 6. With the gap, a shift along a rank stays within its half,
//! and none needs the double-width shift, which is slow on AMD processors.

use crate::Square;

/// Bits from one rank to the next. The tenth is never set, so a shift along a rank cannot wrap.
pub(super) const STRIDE: u32 = 10;

pub(super) const EAST: i32 = 1;
pub(super) const NORTH: i32 = STRIDE as i32;
const LOWER_BITS: i32 = 6 * NORTH;
const LOWER: u64 = (1 << LOWER_BITS) - 1;

#[inline(always)]
const fn join(lower: u64, upper: u64) -> u128 {
    (upper as u128) << 64 | lower as u128
}

#[inline(always)]
pub(super) const fn pack(squares: u128) -> u128 {
    join(squares as u64 & LOWER, (squares >> LOWER_BITS) as u64)
}

#[inline(always)]
pub(super) const fn unpack(bits: u128) -> u128 {
    (bits >> 64) << LOWER_BITS | bits as u64 as u128
}

/// Visits the index of each bit of an unpacked bitboard, lowest first.
#[inline(always)]
pub(super) fn for_each_index(mut bits: u128, mut visit: impl FnMut(u32)) {
    while bits != 0 {
        visit(bits.trailing_zeros());
        bits &= bits - 1;
    }
}

#[inline(always)]
pub(super) const fn square(index: u32) -> Square {
    Square::from_bit(index, STRIDE)
}

#[inline(always)]
pub(super) const fn bit(square: Square) -> u128 {
    let gap = if square.rank() >= 6 {
        64 - LOWER_BITS as u32
    } else {
        0
    };
    1_u128.wrapping_shl(square.to_bit(STRIDE) + gap)
}

pub(super) const fn ranks(from: u32, until: u32) -> u128 {
    if from == until {
        0
    } else {
        pack(0x1ff << (from * STRIDE)) | ranks(from + 1, until)
    }
}

/// Moves every square by `by` places of an unpacked bitboard. One that leaves its rank sideways may be lost.
#[inline(always)]
pub(super) fn shift(bits: u128, by: i32) -> u128 {
    let lower = bits as u64;
    let upper = (bits >> 64) as u64;
    let far = by.abs();
    match (by > 0, far < NORTH - EAST) {
        (true, true) => join(lower << far & LOWER, upper << far),
        (false, true) => join(lower >> far, upper >> far),
        (true, false) => join(
            lower << far & LOWER,
            upper << far | lower >> (LOWER_BITS - far),
        ),
        (false, false) => join(
            lower >> far | upper << (LOWER_BITS - far) & LOWER,
            upper >> far,
        ),
    }
}

/// The unbroken runs of `through` that start next to `origins`, which lie outside it: a Kogge-Stone fill.
#[inline(always)]
pub(super) fn run_from(origins: u128, through: u128, direction: i32) -> u128 {
    let mut run = shift(origins, direction) & through;
    if direction == EAST {
        // The carry of an addition travels just so.
        return through & !through.wrapping_add(run);
    }
    run |= through & shift(run, direction);
    let through = through & shift(through, direction);
    run |= through & shift(run, 2 * direction);
    let through = through & shift(through, 2 * direction);
    run | through & shift(run, 4 * direction)
}
