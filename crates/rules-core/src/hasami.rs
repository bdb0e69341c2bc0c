//! Hasami Shogi on two `u128`, laid out as a [`SquareSet`] is:
//!
//! ```text
//! 9 | 80 81 .. 88 (89)
//! :
//! 2 | 10 11 .. 18 (19)
//! 1 |  0  1 ..  8  (9)     the bit in brackets stays clear
//!      a  b     i
//! ```

use crate::{Color, IllegalMove, Move, Square, SquareSet, Win, board::Board, square::STRIDE};

const EAST: i32 = 1;
const NORTH: i32 = STRIDE as i32;
const DIRECTIONS: [i32; 4] = [EAST, -EAST, NORTH, -NORTH];
const LINES: [i32; 4] = [EAST, NORTH, NORTH + EAST, NORTH - EAST];
const BOARD: u128 = ranks(0, 9);
/// Where each side's five may stand: everywhere but on its home rows.
const SCORING_AREA: [u128; 2] = [ranks(2, 9), ranks(0, 7)];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Hasami {
    mover: u128,
    waiter: u128,
    turn: Color,
    /// The one difference between Classic and Modern.
    pub(crate) ranks_win: bool,
}

impl Hasami {
    pub(crate) fn new(pieces: [SquareSet; 2], turn: Color, ranks_win: bool) -> Self {
        let bits = |color: Color| pieces[color.index()].0;
        Self {
            mover: bits(turn),
            waiter: bits(!turn),
            turn,
            ranks_win,
        }
    }

    fn side(&self, color: Color) -> u128 {
        if color == self.turn {
            self.mover
        } else {
            self.waiter
        }
    }

    /// Where `pieces` can land in one direction, by sliding and by jumping. Within each of the
    /// two sets a square belongs to one piece only, so counting squares counts moves.
    #[inline(always)]
    fn landings(&self, pieces: u128, direction: i32) -> [u128; 2] {
        let occupied = self.mover | self.waiter;
        let empty = BOARD & !occupied;
        let jumps = shift(shift(pieces, direction) & occupied, direction) & empty;
        [run_from(pieces, empty, direction), jumps]
    }

    /// The mover's landings in each of [`DIRECTIONS`], spelled out so that every shift is constant.
    #[inline(always)]
    fn landings_by_direction(&self) -> [[u128; 2]; 4] {
        [
            self.landings(self.mover, DIRECTIONS[0]),
            self.landings(self.mover, DIRECTIONS[1]),
            self.landings(self.mover, DIRECTIONS[2]),
            self.landings(self.mover, DIRECTIONS[3]),
        ]
    }

    /// The lowest square of every five of `color` that runs in `direction`.
    #[inline(always)]
    fn fives(&self, color: Color, direction: i32) -> u128 {
        if direction == EAST && !self.ranks_win {
            return 0;
        }
        let ones = self.side(color) & SCORING_AREA[color.index()];
        let twos = ones & ones >> direction;
        twos & twos >> (2 * direction) & ones >> (4 * direction)
    }
}

impl Board for Hasami {
    fn turn(&self) -> Color {
        self.turn
    }

    fn pieces(&self, color: Color) -> SquareSet {
        SquareSet(self.side(color))
    }

    #[inline(always)]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        for from in SquareSet(self.mover).iter() {
            let mut reach = 0;
            for direction in DIRECTIONS {
                let [slides, jumps] = self.landings(from.bit(), direction);
                reach |= slides | jumps;
            }
            SquareSet(reach)
                .iter()
                .for_each(|to| visit(Move { from, to }));
        }
    }

    #[inline]
    fn bitboard(&self, color: Color) -> u128 {
        self.side(color)
    }

    #[inline]
    fn for_each_move_to(&self, targets: u128, mut visit: impl FnMut(Move)) {
        let landings = self.landings_by_direction();
        for (direction, [slides, jumps]) in DIRECTIONS.into_iter().zip(landings) {
            for (reached, least_steps) in [(slides, 1), (jumps, 2)] {
                for to in SquareSet(reached & targets).iter() {
                    let mut origin = to.bit().trailing_zeros() as i32 - least_steps * direction;
                    while self.mover >> origin & 1 == 0 {
                        origin -= direction;
                    }
                    let from = Square::from_bit_index(origin as u32);
                    visit(Move { from, to });
                }
            }
        }
    }

    #[inline]
    fn reach(&self) -> u128 {
        let landings = self.landings_by_direction();
        landings.as_flattened().iter().fold(0, |all, set| all | set)
    }

    #[inline]
    fn passed(&self) -> Self {
        Self {
            mover: self.waiter,
            waiter: self.mover,
            turn: !self.turn,
            ..*self
        }
    }

    #[inline(always)]
    fn count_moves(&self) -> u32 {
        let mut count = 0;
        for direction in DIRECTIONS {
            let [slides, jumps] = self.landings(self.mover, direction);
            count += slides.count_ones() + jumps.count_ones();
        }
        count
    }

    fn check(&self, Move { from, to }: Move) -> Result<(), IllegalMove> {
        if from.file() != to.file() && from.rank() != to.rank() {
            return Err(IllegalMove::NotStraight);
        }
        if self.waiter & to.bit() != 0 {
            return Err(IllegalMove::Occupied(to));
        }
        let axis = if from.rank() == to.rank() {
            EAST
        } else {
            NORTH
        };
        let direction = if to > from { axis } else { -axis };
        let [slides, jumps] = self.landings(from.bit(), direction);
        if (slides | jumps) & to.bit() != 0 {
            return Ok(());
        }
        let blocker = shift(slides | from.bit(), direction) & !slides;
        Err(IllegalMove::Blocked(Square::from_bit_index(
            blocker.trailing_zeros(),
        )))
    }

    #[inline(always)]
    fn after(&self, Move { from, to }: Move) -> Self {
        let moved = self.mover ^ from.bit() ^ to.bit();
        let mut captured = 0;
        for direction in DIRECTIONS {
            if shift(to.bit(), direction) & self.waiter != 0 {
                let run = run_from(to.bit(), self.waiter, direction);
                if shift(run, direction) & moved != 0 {
                    captured |= run;
                }
            }
        }
        Self {
            mover: self.waiter ^ captured,
            waiter: moved,
            turn: !self.turn,
            ..*self
        }
    }

    #[inline(always)]
    fn win(&self, color: Color) -> Option<Win> {
        if LINES
            .iter()
            .fold(0, |fives, &line| fives | self.fives(color, line))
            != 0
        {
            return Some(Win::FiveInARow);
        }
        let opponent = self.side(!color);
        (opponent & opponent.wrapping_sub(1) == 0).then_some(Win::Captures)
    }

    fn winning_line(&self, color: Color) -> SquareSet {
        let mut squares = 0;
        for line in LINES {
            for step in 0..5 {
                squares |= self.fives(color, line) << (step * line);
            }
        }
        SquareSet(squares)
    }
}

const fn ranks(from: u32, until: u32) -> u128 {
    if from == until {
        0
    } else {
        0x1ff << (from * STRIDE as u32) | ranks(from + 1, until)
    }
}

#[inline(always)]
fn shift(bits: u128, by: i32) -> u128 {
    if by > 0 { bits << by } else { bits >> -by }
}

/// The unbroken runs of `through` that start next to `origins`: a Kogge-Stone fill.
#[inline(always)]
fn run_from(origins: u128, through: u128, direction: i32) -> u128 {
    let mut run = shift(origins, direction) & through;
    run |= through & shift(run, direction);
    let through = through & shift(through, direction);
    run |= through & shift(run, 2 * direction);
    let through = through & shift(through, 2 * direction);
    run | through & shift(run, 4 * direction)
}
