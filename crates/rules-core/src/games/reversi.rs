//! Reversi on two `u64`: bit `8 * rank + file`.

mod description;
mod perft;

use std::cmp::Ordering;

use crate::{
    Board, Color, Description, Draw, IllegalMove, Move, Outcome, PositionError, Setup, Square,
    SquareSet, Win, bits_of,
};

/// A run along a rank or a diagonal never includes the edge files, so it cannot wrap round.
const INNER_FILES: u64 = 0x7e7e_7e7e_7e7e_7e7e;
/// For each of the four lines through a square: the bits to the next square, and where a run may be.
const STEPS: [u64; 4] = [1, 8, 7, 9];
const RUN_SQUARES: [u64; 4] = [INNER_FILES, u64::MAX, INNER_FILES, INNER_FILES];

/// A board of Reversi.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reversi {
    mover: u64,
    waiter: u64,
    turn: Color,
}

impl Reversi {
    /// The discs of the side to move and of the other, at bit `8 * rank + file`.
    #[inline]
    pub fn discs(&self) -> [u64; 2] {
        [self.mover, self.waiter]
    }

    /// The squares where the side to move can place a disc.
    #[inline(always)]
    pub fn placements(&self) -> u64 {
        let ends: [u64; 4] = map_unrolled!([0, 1, 2, 3], |line| {
            let [up, down] = self.runs(self.mover, line);
            up << STEPS[line] | down >> STEPS[line]
        });
        union(ends) & !(self.mover | self.waiter)
    }

    /// The same discs with the other side to move.
    #[inline(always)]
    #[must_use]
    pub fn passed(&self) -> Self {
        Self {
            mover: self.waiter,
            waiter: self.mover,
            turn: !self.turn,
        }
    }

    /// The runs of enemy discs that start beside `origins`, both ways along a line.
    #[inline(always)]
    fn runs(&self, origins: u64, line: usize) -> [u64; 2] {
        let step = STEPS[line];
        let enemies = self.waiter & RUN_SQUARES[line];
        let pairs = enemies & enemies << step;
        let mut up = enemies & origins << step;
        let mut down = enemies & origins >> step;
        up |= enemies & up << step;
        down |= enemies & down >> step;
        for _ in 0..2 {
            up |= pairs & up << (2 * step);
            down |= pairs >> step & down >> (2 * step);
        }
        [up, down]
    }

    /// The board after a disc is placed on the single bit `to`.
    #[inline(always)]
    fn after_placing(&self, to: u64) -> Self {
        let turned = union(map_unrolled!([0, 1, 2, 3], |line| {
            let [up, down] = self.runs(to, line);
            let if_closed = |run, end: u64| if end & self.mover != 0 { run } else { 0 };
            if_closed(up, up << STEPS[line]) | if_closed(down, down >> STEPS[line])
        }));
        Self {
            mover: self.waiter ^ turned,
            waiter: self.mover | turned | to,
            turn: !self.turn,
        }
    }

    #[inline(always)]
    fn can_pass(&self, placements: u64) -> bool {
        placements == 0 && self.passed().placements() != 0
    }
}

#[inline(always)]
const fn union([a, b, c, d]: [u64; 4]) -> u64 {
    a | b | c | d
}

#[inline(always)]
fn bit(square: Square) -> u64 {
    1_u64.wrapping_shl(square.to_bit(8))
}

impl Board for Reversi {
    const DESCRIPTION: &'static Description = &description::REVERSI;

    fn new(setup: &Setup) -> Result<Self, PositionError> {
        let [mover, waiter] = setup.mover_and_waiter().map(|set| set.to_bits(8) as u64);
        if mover | waiter == 0 {
            return Err(PositionError::Rule("the board is empty"));
        }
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
        let discs = self.discs()[usize::from(color != self.turn)];
        SquareSet::from_bits(discs.into(), 8)
    }

    #[inline(always)]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        let placements = self.placements();
        bits_of(placements).for_each(|index| visit(Move::Place(Square::from_bit(index, 8))));
        if self.can_pass(placements) {
            visit(Move::Pass);
        }
    }

    fn check(&self, attempt: Move) -> Result<(), IllegalMove> {
        let placements = self.placements();
        match attempt.to() {
            None if placements == 0 => Ok(()),
            None => Err(IllegalMove::Rule(
                "a side that can place a disc may not pass",
            )),
            Some(_) if placements == 0 => Err(IllegalMove::Rule(
                "the side to move can place no disc, and must pass",
            )),
            Some(to) if placements & bit(to) != 0 => Ok(()),
            Some(to) => Err(IllegalMove::RuleAt(
                "a disc on {} would turn nothing: it must close a run of enemy discs",
                to,
            )),
        }
    }

    #[inline(always)]
    fn after(&self, legal: Move) -> Self {
        match legal {
            Move::Place(to) => self.after_placing(bit(to)),
            _ => self.passed(),
        }
    }

    #[inline]
    fn outcome_without_moves(&self) -> Outcome {
        match self.mover.count_ones().cmp(&self.waiter.count_ones()) {
            Ordering::Greater => Outcome::Won(self.turn, Win::PieceCount),
            Ordering::Less => Outcome::Won(!self.turn, Win::PieceCount),
            Ordering::Equal => Outcome::Drawn(Draw::PieceCount),
        }
    }

    #[inline(always)]
    fn count_moves(&self) -> u32 {
        let placements = self.placements();
        placements.count_ones() + u32::from(self.can_pass(placements))
    }

    fn perft(&self, depth: u32) -> u64 {
        perft::count(self, depth)
    }
}
