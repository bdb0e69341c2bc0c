//! American checkers on three `u32`.

mod bits;
mod description;
mod perft;
mod refusal;

use arrayvec::ArrayVec;

use self::bits::{DIRECTIONS, FAR_RANKS, bit, for_each_bit, pack, square, unpack};
use crate::{
    Board, Color, Description, IllegalMove, Move, PositionError, Setup, Square, SquareSet,
};

const KING: usize = 1;

type Path = ArrayVec<Square, { Move::MOST_SQUARES }>;

/// A board of Checkers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Checkers {
    mover: u32,
    waiter: u32,
    kings: u32,
    turn: Color,
}

/// For an evaluation. A bitboard here has a bit for each dark square, in an order of its own.
impl Checkers {
    /// The bitboards of the men and of the kings of `color`.
    #[inline]
    pub fn men_and_kings(&self, color: Color) -> [u32; 2] {
        let side = self.side(color);
        [side & !self.kings, side & self.kings]
    }

    /// The square of a bit in those.
    #[inline]
    pub const fn square_of(index: u32) -> Square {
        square(1_u32.wrapping_shl(index))
    }

    /// How many steps the side to move has, whether or not it must capture.
    #[inline(always)]
    pub fn count_steps(&self) -> u32 {
        self.steps().iter().map(|bits| bits.count_ones()).sum()
    }

    /// The same pieces with the other side to move.
    #[inline]
    #[must_use]
    pub fn passed(&self) -> Self {
        Self {
            mover: self.waiter,
            waiter: self.mover,
            kings: self.kings,
            turn: !self.turn,
        }
    }
}

impl Checkers {
    #[inline(always)]
    fn side(&self, color: Color) -> u32 {
        if color == self.turn {
            self.mover
        } else {
            self.waiter
        }
    }

    #[inline(always)]
    fn empty(&self) -> u32 {
        !(self.mover | self.waiter)
    }

    /// Those of `pieces` that may go in each direction, if `kings` are kings.
    #[inline(always)]
    fn facing(&self, pieces: u32, kings: u32) -> [u32; 4] {
        let (north, south) = match self.turn {
            Color::Black => (pieces, pieces & kings),
            Color::White => (pieces & kings, pieces),
        };
        [north, north, south, south]
    }

    /// Where a step lands, in each direction.
    #[inline(always)]
    fn steps(&self) -> [u32; 4] {
        let pieces = self.facing(self.mover, self.kings);
        map_unrolled!([0, 1, 2, 3], |way| DIRECTIONS[way].step(pieces[way])
            & self.empty())
    }

    /// Where a first jump lands, in each direction.
    #[inline(always)]
    fn jumps(&self) -> [u32; 4] {
        jumps(
            self.facing(self.mover, self.kings),
            self.waiter,
            self.empty(),
        )
    }

    /// The board after the piece on `from` has gone to `to`.
    #[inline(always)]
    fn after_bits(&self, from: u32, to: u32, captured: u32) -> Self {
        let is_king = self.kings & from != 0;
        let crowned = if is_king {
            to
        } else {
            to & (FAR_RANKS[0] | FAR_RANKS[1])
        };
        Self {
            mover: self.waiter ^ captured,
            waiter: self.mover ^ from ^ to,
            kings: self.kings & !(from | captured) | crowned,
            turn: !self.turn,
        }
    }

    /// Visits each whole capture, with the bits of its first and last square and of what it takes.
    fn for_each_capture(&self, visit: &mut impl FnMut(&Path, u32, u32, u32)) {
        let [a, b, c, d] = self.jumps();
        let origin = |way: usize, landings| DIRECTIONS[way].back(DIRECTIONS[way].back(landings));
        let jumpers = origin(0, a) | origin(1, b) | origin(2, c) | origin(3, d);
        for_each_bit(jumpers, |from| {
            self.jump_on(from, from, 0, &mut Path::new(), visit);
        });
    }

    /// Where the piece from `from`, which has come to `at`, can land next. A man on the far rank has
    /// no way forward, so being crowned ends its move.
    #[inline(always)]
    fn next_jumps(&self, from: u32, at: u32, captured: u32) -> [u32; 4] {
        let kings = if self.kings & from != 0 { at } else { 0 };
        jumps(
            self.facing(at, kings),
            self.waiter ^ captured,
            self.empty() | from,
        )
    }

    fn jump_on(
        &self,
        from: u32,
        at: u32,
        captured: u32,
        path: &mut Path,
        visit: &mut impl FnMut(&Path, u32, u32, u32),
    ) {
        path.push(square(at));
        let landings = self.next_jumps(from, at, captured);
        if union(landings) == 0 {
            visit(path, from, at, captured);
        }
        for (direction, to) in DIRECTIONS.into_iter().zip(landings) {
            if to != 0 {
                self.jump_on(from, to, captured | direction.back(to), path, visit);
            }
        }
        path.pop();
    }

    /// Visits the bits of each step's two squares.
    #[inline(always)]
    fn for_each_step(&self, mut visit: impl FnMut(u32, u32)) {
        for (direction, landings) in DIRECTIONS.into_iter().zip(self.steps()) {
            for_each_bit(landings, |to| visit(direction.back(to), to));
        }
    }
}

#[inline(always)]
fn jumps(pieces: [u32; 4], enemies: u32, empty: u32) -> [u32; 4] {
    map_unrolled!([0, 1, 2, 3], |way| {
        let direction = DIRECTIONS[way];
        direction.step(direction.step(pieces[way]) & enemies) & empty
    })
}

#[inline(always)]
const fn union([a, b, c, d]: [u32; 4]) -> u32 {
    a | b | c | d
}

/// The square that a jump goes over.
fn between(from: Square, to: Square) -> Option<Square> {
    let is_jump = from.file().abs_diff(to.file()) == 2 && from.rank().abs_diff(to.rank()) == 2;
    Square::new(
        from.file().midpoint(to.file()),
        from.rank().midpoint(to.rank()),
    )
    .filter(|_| is_jump)
}

impl Board for Checkers {
    const DESCRIPTION: &'static Description = &description::CHECKERS;

    fn new(setup: &Setup) -> Result<Self, PositionError> {
        let pieces = setup.colors[0] | setup.colors[1];
        if pieces.is_empty() {
            return Err(PositionError::Rule("the board is empty"));
        }
        if let Some(light) = pieces.iter().find(|&square| !square.is_dark()) {
            let rule = "{} is a light square, and pieces stand on the dark ones";
            return Err(PositionError::RuleAt(rule, light));
        }
        let kings = pack(setup.kinds[KING] & pieces);
        let [black, white] = setup.colors.map(pack);
        let uncrowned = (black & FAR_RANKS[0] | white & FAR_RANKS[1]) & !kings;
        if uncrowned != 0 {
            let rule = "the man on {} would have been crowned: write a king as B or W";
            return Err(PositionError::RuleAt(rule, square(uncrowned)));
        }
        let [mover, waiter] = setup.mover_and_waiter().map(pack);
        Ok(Self {
            mover,
            waiter,
            kings,
            turn: setup.turn,
        })
    }

    #[inline]
    fn turn(&self) -> Color {
        self.turn
    }

    fn pieces(&self, color: Color) -> SquareSet {
        unpack(self.side(color))
    }

    fn of_kind(&self, _: usize) -> SquareSet {
        unpack(self.kings)
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        if self.must_capture() {
            self.for_each_capture(&mut |path, _, _, _| {
                Move::along(path).into_iter().for_each(&mut visit)
            });
        } else {
            self.for_each_step(|from, to| {
                visit(Move::Step {
                    from: square(from),
                    to: square(to),
                })
            });
        }
    }

    fn check(&self, attempt: Move) -> Result<(), IllegalMove> {
        refusal::check(self, &attempt.squares())
    }

    #[inline]
    fn after(&self, legal: Move) -> Self {
        let (Some(from), Some(to)) = (legal.from(), legal.to()) else {
            return *self;
        };
        let captured = match legal {
            Move::Step { .. } => between(from, to).map_or(0, bit),
            _ => {
                let path = legal.squares();
                let jumped = path.windows(2).filter_map(|leg| between(leg[0], leg[1]));
                jumped.fold(0, |all, square| all | bit(square))
            }
        };
        self.after_bits(bit(from), bit(to), captured)
    }

    #[inline(always)]
    fn must_capture(&self) -> bool {
        union(self.jumps()) != 0
    }

    #[inline]
    fn is_progress(&self, next: &Self) -> bool {
        self.waiter != next.mover || self.mover & !self.kings != next.waiter & !next.kings
    }

    #[inline(always)]
    fn count_moves(&self) -> u32 {
        if !self.must_capture() {
            return self.count_steps();
        }
        let mut count = 0;
        self.for_each_capture(&mut |_, _, _, _| count += 1);
        count
    }

    #[inline]
    fn can_move(&self) -> bool {
        union(self.steps()) != 0 || self.must_capture()
    }

    #[inline(always)]
    fn for_each_successor(&self, mut visit: impl FnMut(Self)) {
        if self.must_capture() {
            self.for_each_capture(&mut |_, from, to, captured| {
                visit(self.after_bits(from, to, captured))
            });
        } else {
            self.for_each_step(|from, to| visit(self.after_bits(from, to, 0)));
        }
    }

    fn perft(&self, depth: u32) -> u64 {
        perft::count(self, depth)
    }
}
