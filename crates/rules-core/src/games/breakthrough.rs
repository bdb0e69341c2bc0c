//! Breakthrough on two `u64`: bit `8 * rank + file`.

mod description;

use std::hint::select_unpredictable;

use crate::{
    Bitboards, Board, Color, Description, IllegalMove, Move, PositionError, Setup, Square,
    SquareSet, Win,
};

const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;

/// A board of Breakthrough.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Breakthrough {
    mover: u64,
    waiter: u64,
    turn: Color,
}

impl Breakthrough {
    #[inline]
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

    /// Visits each step onto `targets`, as the single bit where it lands and its travel.
    #[inline(always)]
    fn for_each_step(&self, targets: u64, mut visit: impl FnMut(u64, i32)) {
        for (mut landings, travel) in self.steps() {
            landings &= targets;
            while landings != 0 {
                visit(landings & landings.wrapping_neg(), travel);
                landings &= landings - 1;
            }
        }
    }

    /// The board after the step that travels `travel` bits to the single bit `to`.
    #[inline(always)]
    fn after_step(&self, to: u64, travel: i32) -> Self {
        self.after_bits(to.rotate_right(travel.cast_unsigned()), to)
    }

    #[inline(always)]
    fn after_bits(&self, from: u64, to: u64) -> Self {
        Self {
            mover: self.waiter & !to,
            waiter: self.mover ^ from ^ to,
            turn: !self.turn,
        }
    }
}

impl Bitboards for Breakthrough {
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
    fn for_each_move_to(&self, targets: u128, mut visit: impl FnMut(Move)) {
        self.for_each_step(targets as u64, |to, travel| {
            let to = to.trailing_zeros();
            visit(Move::Step {
                from: Square::from_bit(to.wrapping_sub_signed(travel), 8),
                to: Square::from_bit(to, 8),
            });
        });
    }
}

impl Board for Breakthrough {
    const DESCRIPTION: &'static Description = &description::BREAKTHROUGH;

    fn new(setup: &Setup) -> Result<Self, PositionError> {
        let [mover, waiter] = setup.mover_and_waiter().map(|set| set.to_bits(8) as u64);
        Ok(Self {
            mover,
            waiter,
            turn: setup.turn,
        })
    }

    #[inline]
    fn turn(&self) -> Color {
        self.turn
    }

    fn pieces(&self, color: Color) -> SquareSet {
        SquareSet::from_bits(self.side(color).into(), 8)
    }

    #[inline(always)]
    fn for_each_move(&self, visit: impl FnMut(Move)) {
        self.for_each_move_to(u128::MAX, visit);
    }

    #[inline]
    fn can_move(&self) -> bool {
        self.reach() != 0
    }

    #[inline(always)]
    fn count_moves(&self) -> u32 {
        self.steps()
            .iter()
            .map(|(landings, _)| landings.count_ones())
            .sum()
    }

    fn check(&self, attempt: Move) -> Result<(), IllegalMove> {
        let Move::Step { from, to } = attempt else {
            return Err(IllegalMove::NotAStepForward);
        };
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

    #[inline(always)]
    fn after(&self, legal: Move) -> Self {
        let Move::Step { from, to } = legal else {
            return *self;
        };
        self.after_bits(bit(from), bit(to))
    }

    /// Written without branches, which a random index would make unpredictable.
    #[inline(always)]
    fn after_nth(&self, index: u32) -> Self {
        let [left, straight, right] = self.steps();
        let lefts = left.0.count_ones();
        let not_rights = lefts + straight.0.count_ones();
        let later =
            select_unpredictable(index < not_rights, (straight, lefts), (right, not_rights));
        let ((landings, travel), skipped) = select_unpredictable(index < lefts, (left, 0), later);
        self.after_step(nth_bit(landings, index - skipped), travel)
    }

    #[inline(always)]
    fn for_each_successor(&self, mut visit: impl FnMut(Self)) {
        self.for_each_step(
            u64::MAX,
            #[inline(always)]
            |to, travel| visit(self.after_step(to, travel)),
        );
    }

    #[inline(always)]
    fn win(&self, color: Color) -> Option<Win> {
        if self.side(color) & far_row(color) != 0 {
            Some(Win::FarRow)
        } else {
            (self.side(!color) == 0).then_some(Win::Captures)
        }
    }

    fn winning_line(&self, color: Color) -> SquareSet {
        SquareSet::from_bits((self.side(color) & far_row(color)).into(), 8)
    }
}

const fn far_row(color: Color) -> u64 {
    match color {
        Color::Black => 0xff << 56,
        Color::White => 0xff,
    }
}

#[inline(always)]
fn bit(square: Square) -> u64 {
    1_u64.wrapping_shl(square.to_bit(8))
}

/// The set bit that has `index` set bits below it, of at most 16.
#[inline(always)]
fn nth_bit(bits: u64, index: u32) -> u64 {
    let mut rest = bits;
    let without_lowest: [u64; 16] = std::array::from_fn(|_| {
        let next = rest & rest.wrapping_sub(1);
        std::mem::replace(&mut rest, next)
    });
    let rest = without_lowest[index as usize % 16];
    rest & rest.wrapping_neg()
}
