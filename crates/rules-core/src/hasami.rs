//! Hasami Shogi on two bitboards.

mod bits;

use self::bits::{EAST, NORTH, bit, pack, ranks, run_from, shift, unpack};
use crate::{Color, IllegalMove, Move, Square, SquareSet, Win, board::Board};

const DIRECTIONS: [i32; 4] = [EAST, -EAST, NORTH, -NORTH];
const LINES: [i32; 4] = [EAST, NORTH, NORTH + EAST, NORTH - EAST];
const BOARD: u128 = ranks(0, 9);
/// Where each side's five may stand: everywhere but on its home rows.
const SCORING_AREA: [u128; 2] = [ranks(2, 9), ranks(0, 7)];

/// As `map` on an array of four, but spelled out, so that every shift is by a constant.
macro_rules! map_unrolled {
    ($four:expr, |$item:ident| $body:expr) => {
        [
            {
                let $item = $four[0];
                $body
            },
            {
                let $item = $four[1];
                $body
            },
            {
                let $item = $four[2];
                $body
            },
            {
                let $item = $four[3];
                $body
            },
        ]
    };
}

#[inline(always)]
fn union(sets: &[u128]) -> u128 {
    sets.iter().fold(0, |all, set| all | set)
}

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
        let bits = |color: Color| pack(pieces[color.index()]);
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

    /// The landings in each of [`DIRECTIONS`].
    #[inline(always)]
    fn landings_by_direction(&self, pieces: u128) -> [[u128; 2]; 4] {
        map_unrolled!(DIRECTIONS, |direction| self.landings(pieces, direction))
    }

    #[inline(always)]
    fn reach_of(&self, pieces: u128) -> u128 {
        union(self.landings_by_direction(pieces).as_flattened())
    }

    /// The board after a piece lands on the single bit `to`, while `others` are the mover's other pieces.
    /// `capturing` holds at least the squares where landing can capture.
    #[inline(always)]
    fn after_landing(&self, others: u128, to: u128, capturing: u128) -> Self {
        let mut captured = 0;
        if to & capturing != 0 {
            captured = union(&map_unrolled!(DIRECTIONS, |direction| {
                let is_beside_enemy = shift(to, direction) & self.waiter != 0;
                let run = if is_beside_enemy {
                    run_from(to, self.waiter, direction)
                } else {
                    0
                };
                if shift(run, direction) & others != 0 {
                    run
                } else {
                    0
                }
            }));
        }
        Self {
            mover: self.waiter ^ captured,
            waiter: others | to,
            turn: !self.turn,
            ..*self
        }
    }

    /// The lowest square of every five of `color` that runs in `direction`.
    #[inline(always)]
    fn fives(&self, color: Color, direction: i32) -> u128 {
        if direction == EAST && !self.ranks_win {
            return 0;
        }
        let ones = self.side(color) & SCORING_AREA[color.index()];
        let twos = ones & shift(ones, -direction);
        twos & shift(twos, -2 * direction) & shift(ones, -4 * direction)
    }
}

impl Board for Hasami {
    fn turn(&self) -> Color {
        self.turn
    }

    fn pieces(&self, color: Color) -> SquareSet {
        unpack(self.side(color))
    }

    #[inline(always)]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        for from in unpack(self.mover).iter() {
            unpack(self.reach_of(bit(from)))
                .iter()
                .for_each(|to| visit(Move { from, to }));
        }
    }

    /// Where a move can capture is worked out once, which spares most moves the search.
    #[inline(always)]
    fn for_each_successor(&self, mut visit: impl FnMut(Self)) {
        let capturing = union(&map_unrolled!(DIRECTIONS, |direction| {
            shift(run_from(self.mover, self.waiter, direction), direction)
        }));
        for from in unpack(self.mover).iter() {
            let mut reach = self.reach_of(bit(from));
            let others = self.mover ^ bit(from);
            while reach != 0 {
                let rest = reach & (reach - 1);
                visit(self.after_landing(others, reach ^ rest, capturing));
                reach = rest;
            }
        }
    }

    #[inline]
    fn bitboard(&self, color: Color) -> u128 {
        self.pieces(color).0
    }

    #[inline]
    fn for_each_move_to(&self, targets: u128, mut visit: impl FnMut(Move)) {
        let landings = self.landings_by_direction(self.mover);
        let targets = pack(SquareSet(targets));
        let SquareSet(movers) = unpack(self.mover);
        for (direction, [slides, jumps]) in DIRECTIONS.into_iter().zip(landings) {
            for (reached, least_steps) in [(slides, 1), (jumps, 2)] {
                for to in unpack(reached & targets).iter() {
                    let mut origin = to.bit_index() as i32 - least_steps * direction;
                    while movers >> origin & 1 == 0 {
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
        unpack(self.reach_of(self.mover)).0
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
        let landings = self.landings_by_direction(self.mover);
        landings
            .as_flattened()
            .iter()
            .map(|set| set.count_ones())
            .sum()
    }

    fn check(&self, Move { from, to }: Move) -> Result<(), IllegalMove> {
        if from.file() != to.file() && from.rank() != to.rank() {
            return Err(IllegalMove::NotStraight);
        }
        if self.waiter & bit(to) != 0 {
            return Err(IllegalMove::Occupied(to));
        }
        let axis = if from.rank() == to.rank() {
            EAST
        } else {
            NORTH
        };
        let direction = if to > from { axis } else { -axis };
        let [slides, jumps] = self.landings(bit(from), direction);
        if (slides | jumps) & bit(to) != 0 {
            return Ok(());
        }
        let blocker = shift(slides | bit(from), direction) & !slides;
        Err(IllegalMove::Blocked(Square::from_bit_index(
            unpack(blocker).0.trailing_zeros(),
        )))
    }

    #[inline(always)]
    fn after(&self, Move { from, to }: Move) -> Self {
        self.after_landing(self.mover ^ bit(from), bit(to), BOARD)
    }

    #[inline(always)]
    fn win(&self, color: Color) -> Option<Win> {
        let has_enough = (self.side(color) & SCORING_AREA[color.index()]).count_ones() >= 5;
        if has_enough && union(&map_unrolled!(LINES, |line| self.fives(color, line))) != 0 {
            return Some(Win::FiveInARow);
        }
        let opponent = self.side(!color);
        (opponent & opponent.wrapping_sub(1) == 0).then_some(Win::Captures)
    }

    fn winning_line(&self, color: Color) -> SquareSet {
        let mut squares = 0;
        for line in LINES {
            for step in 0..5 {
                squares |= shift(self.fives(color, line), step * line);
            }
        }
        unpack(squares)
    }
}
