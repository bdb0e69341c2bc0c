//! Breakthrough on two `u64`: bit `8 * rank + file`.

use crate::{Color, IllegalMove, Move, Square, SquareSet, Win, board::Board, square::STRIDE};

const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Breakthrough {
    mover: u64,
    waiter: u64,
    turn: Color,
}

impl Breakthrough {
    pub(crate) fn new(pieces: [SquareSet; 2], turn: Color) -> Self {
        let bits = |color: Color| pieces[color.index()].iter().map(bit).sum();
        Self {
            mover: bits(turn),
            waiter: bits(!turn),
            turn,
        }
    }

    fn side(&self, color: Color) -> u64 {
        if color == self.turn {
            self.mover
        } else {
            self.waiter
        }
    }

    /// For each of the three steps, where it can land and how many bits it travels.
    #[inline]
    fn steps(&self) -> [(u64, i32); 3] {
        let (ahead, forward) = match self.turn {
            Color::Black => (self.mover << 8, 8),
            Color::White => (self.mover >> 8, -8),
        };
        [
            ((ahead & !FILE_A) >> 1 & !self.mover, forward - 1),
            (ahead & !(self.mover | self.waiter), forward),
            ((ahead & !FILE_H) << 1 & !self.mover, forward + 1),
        ]
    }
}

impl Board for Breakthrough {
    fn turn(&self) -> Color {
        self.turn
    }

    fn pieces(&self, color: Color) -> SquareSet {
        widen(self.side(color))
    }

    #[inline]
    fn bitboard(&self, color: Color) -> u128 {
        self.side(color).into()
    }

    #[inline]
    fn reach(&self) -> u128 {
        let [(left, _), (straight, _), (right, _)] = self.steps();
        (left | straight | right).into()
    }

    #[inline]
    fn passed(&self) -> Self {
        Self {
            mover: self.waiter,
            waiter: self.mover,
            turn: !self.turn,
        }
    }

    #[inline]
    fn for_each_move(&self, visit: impl FnMut(Move)) {
        self.for_each_move_to(u128::MAX, visit);
    }

    #[inline]
    fn for_each_move_to(&self, targets: u128, mut visit: impl FnMut(Move)) {
        for (mut landings, travel) in self.steps() {
            landings &= targets as u64;
            while landings != 0 {
                let to = landings.trailing_zeros();
                landings &= landings - 1;
                visit(Move {
                    from: square(to.wrapping_sub_signed(travel)),
                    to: square(to),
                });
            }
        }
    }

    #[inline]
    fn count_moves(&self) -> u32 {
        self.steps()
            .iter()
            .map(|(landings, _)| landings.count_ones())
            .sum()
    }

    fn check(&self, Move { from, to }: Move) -> Result<(), IllegalMove> {
        let is_one_rank_forward = match self.turn {
            Color::Black => from.rank() + 1 == to.rank(),
            Color::White => to.rank() + 1 == from.rank(),
        };
        if !is_one_rank_forward || from.file().abs_diff(to.file()) > 1 {
            return Err(IllegalMove::NotAStepForward);
        }
        if from.file() == to.file() && self.waiter & bit(to) != 0 {
            return Err(IllegalMove::StraightCapture);
        }
        Ok(())
    }

    #[inline]
    fn after(&self, Move { from, to }: Move) -> Self {
        Self {
            mover: self.waiter & !bit(to),
            waiter: self.mover ^ bit(from) ^ bit(to),
            turn: !self.turn,
        }
    }

    #[inline]
    fn win(&self, color: Color) -> Option<Win> {
        if self.side(color) & far_row(color) != 0 {
            Some(Win::FarRow)
        } else {
            (self.side(!color) == 0).then_some(Win::Captures)
        }
    }

    fn winning_line(&self, color: Color) -> SquareSet {
        widen(self.side(color) & far_row(color))
    }
}

const fn far_row(color: Color) -> u64 {
    match color {
        Color::Black => 0xff << 56,
        Color::White => 0xff,
    }
}

fn bit(square: Square) -> u64 {
    1 << (square.rank() * 8 + square.file())
}

fn square(index: u32) -> Square {
    Square::from_bit_index(index / 8 * u32::from(STRIDE) + index % 8)
}

fn widen(bits: u64) -> SquareSet {
    let ranks = bits.to_le_bytes().into_iter().rev();
    SquareSet(ranks.fold(0, |wide, rank| wide << STRIDE | u128::from(rank)))
}
