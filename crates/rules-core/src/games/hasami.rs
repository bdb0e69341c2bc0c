//! Hasami Shogi on two bitboards.

mod bits;
mod description;

use self::bits::{
    EAST, NORTH, STRIDE, bit, for_each_index, pack, ranks, run_from, shift, square, unpack,
};
use crate::{
    Bitboards, Board, Color, Description, IllegalMove, Move, PositionError, Setup, SquareSet, Win,
};

const DIRECTIONS: [i32; 4] = [EAST, -EAST, NORTH, -NORTH];
const LINES: [i32; 4] = [EAST, NORTH, NORTH + EAST, NORTH - EAST];
const BOARD: u128 = ranks(0, 9);
/// Where each side's five may stand: everywhere but on its home rows.
const SCORING_AREA: [u128; 2] = [ranks(2, 9), ranks(0, 7)];

#[inline(always)]
fn union(sets: &[u128]) -> u128 {
    sets.iter().fold(0, |all, set| all | set)
}

/// A board of Hasami Shogi. The one difference between Classic and Modern is whether a five along a
/// rank wins.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hasami<const RANKS_WIN: bool> {
    mover: u128,
    waiter: u128,
    turn: Color,
}

/// A board of Hasami Shogi Classic.
pub type HasamiClassic = Hasami<true>;
/// A board of Hasami Shogi Modern.
pub type HasamiModern = Hasami<false>;

impl<const RANKS_WIN: bool> Hasami<RANKS_WIN> {
    #[inline]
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
        }
    }

    /// The lowest square of every five of `color` that runs in `direction`.
    #[inline(always)]
    fn fives(&self, color: Color, direction: i32) -> u128 {
        if direction == EAST && !RANKS_WIN {
            return 0;
        }
        let ones = self.side(color) & SCORING_AREA[color.index()];
        let twos = ones & shift(ones, -direction);
        twos & shift(twos, -2 * direction) & shift(ones, -4 * direction)
    }
}

impl<const RANKS_WIN: bool> Bitboards for Hasami<RANKS_WIN> {
    #[inline]
    fn bitboard(&self, color: Color) -> u128 {
        unpack(self.side(color))
    }

    #[inline]
    fn reach(&self) -> u128 {
        unpack(self.reach_of(self.mover))
    }

    #[inline]
    fn for_each_move_to(&self, targets: u128, mut visit: impl FnMut(Move)) {
        let landings = self.landings_by_direction(self.mover);
        let targets = pack(targets);
        let movers = unpack(self.mover);
        for (direction, [slides, jumps]) in DIRECTIONS.into_iter().zip(landings) {
            for (reached, least_steps) in [(slides, 1), (jumps, 2)] {
                for_each_index(unpack(reached & targets), |to| {
                    let mut origin = to as i32 - least_steps * direction;
                    while movers >> origin & 1 == 0 {
                        origin -= direction;
                    }
                    let [from, to] = [origin as u32, to].map(square);
                    visit(Move::Step { from, to });
                });
            }
        }
    }

    #[inline]
    fn passed(&self) -> Self {
        Self {
            mover: self.waiter,
            waiter: self.mover,
            turn: !self.turn,
        }
    }
}

impl<const RANKS_WIN: bool> Board for Hasami<RANKS_WIN> {
    const DESCRIPTION: &'static Description = match RANKS_WIN {
        true => &description::CLASSIC,
        false => &description::MODERN,
    };

    fn new(setup: &Setup) -> Result<Self, PositionError> {
        let [mover, waiter] = setup
            .mover_and_waiter()
            .map(|set| pack(set.to_bits(STRIDE)));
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
        SquareSet::from_bits(self.bitboard(color), STRIDE)
    }

    #[inline(always)]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        for_each_index(
            unpack(self.mover),
            #[inline(always)]
            |from| {
                let from = square(from);
                for_each_index(unpack(self.reach_of(bit(from))), |to| {
                    visit(Move::Step {
                        from,
                        to: square(to),
                    });
                });
            },
        );
    }

    #[inline]
    fn can_move(&self) -> bool {
        self.reach_of(self.mover) != 0
    }

    #[inline]
    fn is_progress(&self, next: &Self) -> bool {
        self.waiter != next.mover
    }

    /// Skips a piece's moves all at once.
    #[inline(always)]
    fn after_nth(&self, mut index: u32) -> Self {
        let mut unmoved = self.mover;
        while unmoved != 0 {
            let from = unmoved & unmoved.wrapping_neg();
            unmoved ^= from;
            let mut reach = self.reach_of(from);
            if index < reach.count_ones() {
                (0..index).for_each(|_| reach &= reach - 1);
                return self.after_landing(self.mover ^ from, reach & reach.wrapping_neg(), BOARD);
            }
            index -= reach.count_ones();
        }
        *self
    }

    /// Where a move can capture is worked out once, which spares most moves the search.
    #[inline(always)]
    fn for_each_successor(&self, mut visit: impl FnMut(Self)) {
        let capturing = union(&map_unrolled!(DIRECTIONS, |direction| {
            shift(run_from(self.mover, self.waiter, direction), direction)
        }));
        let mut unmoved = self.mover;
        while unmoved != 0 {
            let from = unmoved & unmoved.wrapping_neg();
            unmoved ^= from;
            let mut reach = self.reach_of(from);
            let others = self.mover ^ from;
            while reach != 0 {
                let rest = reach & (reach - 1);
                visit(self.after_landing(others, reach ^ rest, capturing));
                reach = rest;
            }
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

    fn check(&self, attempt: Move) -> Result<(), IllegalMove> {
        let Move::Step { from, to } = attempt else {
            return Err(IllegalMove::NotStraight);
        };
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
        Err(IllegalMove::Blocked(square(
            unpack(blocker).trailing_zeros(),
        )))
    }

    #[inline(always)]
    fn after(&self, legal: Move) -> Self {
        let Move::Step { from, to } = legal else {
            return *self;
        };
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
        SquareSet::from_bits(unpack(squares), STRIDE)
    }
}
