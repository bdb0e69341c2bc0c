use std::{array, fmt, iter, ops};

use crate::Square;

const RANKS: usize = Square::LARGEST_BOARD as usize;

/// A set of squares. It iterates rank by rank, from `a1`. `|`, `&` and `-` combine two.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SquareSet([u16; RANKS]);

impl SquareSet {
    /// The set with no square.
    pub const EMPTY: Self = Self([0; RANKS]);

    /// The squares of a bitboard that has `stride` bits from one rank to the next.
    #[inline]
    pub fn from_bits(bits: u128, stride: u32) -> Self {
        let rank = |rank| bits.checked_shr(rank as u32 * stride).unwrap_or(0);
        Self(array::from_fn(|index| {
            (rank(index) & ((1 << stride) - 1)) as u16
        }))
    }

    /// The set as such a bitboard, if it fits one.
    #[inline]
    pub fn to_bits(self, stride: u32) -> u128 {
        let ranks = self.0.into_iter().rev();
        ranks.fold(0, |bits, rank| bits << stride | u128::from(rank))
    }

    /// Whether `square` is in the set.
    #[inline]
    pub const fn contains(self, square: Square) -> bool {
        self.0[square.rank() as usize] >> square.file() & 1 != 0
    }

    /// Adds `square`.
    #[inline]
    pub const fn insert(&mut self, square: Square) {
        self.0[square.rank() as usize] |= 1 << square.file();
    }

    /// How many squares the set holds.
    pub fn len(self) -> usize {
        self.0.iter().map(|rank| rank.count_ones() as usize).sum()
    }

    /// Whether the set holds no square.
    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// The squares, rank by rank.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Square> {
        (0..).zip(self.0).flat_map(|(rank, files)| {
            bits_of(files.into()).filter_map(move |file| Square::new(file as u8, rank))
        })
    }
}

/// The index of each set bit, lowest first.
#[inline(always)]
pub fn bits_of(mut bits: u64) -> impl Iterator<Item = u32> {
    iter::from_fn(move || {
        (bits != 0).then(|| {
            let index = bits.trailing_zeros();
            bits &= bits - 1;
            index
        })
    })
}

impl ops::BitOr for SquareSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|rank| self.0[rank] | other.0[rank]))
    }
}

impl ops::BitAnd for SquareSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|rank| self.0[rank] & other.0[rank]))
    }
}

impl ops::Sub for SquareSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|rank| self.0[rank] & !other.0[rank]))
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        let mut set = Self::EMPTY;
        squares.into_iter().for_each(|square| set.insert(square));
        set
    }
}

impl fmt::Debug for SquareSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
