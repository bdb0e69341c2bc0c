use turnstone_rules_core::{Bitboards, Board, Color, Move, games::Breakthrough};

use crate::{
    knowledge::Evaluation,
    landings::Landings,
    network::{self, Layout, Network, Row, Training},
};

const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;

// The features are the lead in pieces, having the move, and then these groups.
/// A piece on each of 7 ranks and 4 distances from the edge. Both sides share these weights.
const PLACEMENT: usize = 2;
/// The rest has weights for the side to move, and then again for the other.
const STRUCTURE: usize = PLACEMENT + 7 * 4;
const STRUCTURE_FEATURES: usize = 14;

const WEIGHTS: [i32; STRUCTURE + 2 * STRUCTURE_FEATURES] = include!("breakthrough/weights.in");

const LAYOUT: Layout = Layout {
    size: 8,
    stride: 8,
    stages: 1,
};
static ROWS: [Row; LAYOUT.rows()] = network::read(include_bytes!("breakthrough/network.bin"));

impl Evaluation for Breakthrough {
    const WEIGHTS: &'static [i32] = &WEIGHTS;

    const NETWORK: Option<Network> = Some(Network {
        layout: LAYOUT,
        training: Training {
            generations: 14,
            games: 5_000,
            nodes: 400,
            noise: 15,
            has_all_symmetries: false,
        },
        rows: &ROWS,
    });

    #[inline(always)]
    fn bitboards(&self) -> [u128; 2] {
        Color::ALL.map(|color| self.bitboard(color))
    }

    #[inline(always)]
    fn features(&self, mut add: impl FnMut(usize, i32)) {
        let (mover, waiter) = moving_up(self);
        add(0, count(mover) - count(waiter));
        add(1, 1);
        let sides = [
            (mover, waiter, 1),
            (waiter.swap_bytes(), mover.swap_bytes(), -1),
        ];
        for (side, (own, enemy, sign)) in sides.into_iter().enumerate() {
            let mut rest = own & !rank(7);
            while rest != 0 {
                let square = rest.trailing_zeros() as usize;
                add(
                    PLACEMENT + square / 8 * 4 + (square % 8).min(7 - square % 8),
                    sign,
                );
                rest &= rest - 1;
            }
            for (index, squares) in structure(own, enemy).into_iter().enumerate() {
                add(
                    STRUCTURE + side * STRUCTURE_FEATURES + index,
                    sign * count(squares),
                );
            }
        }
    }
}

impl Landings for Breakthrough {
    #[inline]
    fn winning_squares(&self) -> u128 {
        let enemy = self.capturing_squares();
        let last_piece = if enemy.is_power_of_two() { enemy } else { 0 };
        (for_mover(self, rank(7)) | last_piece) & self.reach()
    }

    #[inline]
    fn capturing_squares(&self) -> u128 {
        self.bitboard(!self.turn())
    }

    #[inline]
    fn threatening_squares(&self) -> u128 {
        let (own, enemy) = moving_up(self);
        let supported_twice = left(own << 8) & right(own << 8);
        let guarded = beside(enemy >> 8);
        for_mover(self, rank(6) | rank(5) & (supported_twice | !guarded))
    }

    #[inline]
    fn defending_squares(&self, _: Move) -> u128 {
        // A runner cannot be blocked, only taken. But a last piece may also flee.
        if self.bitboard(self.turn()).is_power_of_two() {
            u128::MAX
        } else {
            self.capturing_squares()
        }
    }
}

/// The squares that show each feature of a side that moves up the board.
#[inline(always)]
fn structure(own: u64, enemy: u64) -> [u64; STRUCTURE_FEATURES] {
    let covered = beside(own << 8);
    let covered_twice = left(own << 8) & right(own << 8);
    let attacked = beside(enemy >> 8);
    let attacked_twice = left(enemy >> 8) & right(enemy >> 8);
    let safe = !attacked | covered & !attacked_twice | covered_twice;
    // One of the pieces that cover a square is used up by stepping there, unless another can.
    let can_enter = (covered | own << 8 & !enemy) & !own;
    let can_hold = !attacked | (covered_twice | covered & own << 8) & !attacked_twice;
    let safe_steps = can_enter & can_hold;
    [
        own & covered,
        own & left(own),
        own & own << 8,
        own & !safe,
        own & attacked & safe,
        own & safe & rank(4),
        own & safe & rank(5),
        safe_steps & (rank(2) | rank(3)),
        safe_steps & rank(4),
        safe_steps & rank(5),
        safe_steps & rank(6),
        !covered & rank(1),
        !covered & rank(2),
        covered_twice & (rank(1) | rank(2)),
    ]
}

/// The pieces of the side to move and of the other, turned so that the first move up.
fn moving_up(position: &Breakthrough) -> (u64, u64) {
    let pieces = |color| for_mover(position, position.bitboard(color) as u64) as u64;
    (pieces(position.turn()), pieces(!position.turn()))
}

/// Turns the board over if White is to move.
fn for_mover(position: &Breakthrough, squares: u64) -> u128 {
    u128::from(match position.turn() {
        Color::Black => squares,
        Color::White => squares.swap_bytes(),
    })
}

const fn rank(index: u32) -> u64 {
    0xff << (8 * index)
}

fn left(squares: u64) -> u64 {
    (squares & !FILE_A) >> 1
}

fn right(squares: u64) -> u64 {
    (squares & !FILE_H) << 1
}

fn beside(squares: u64) -> u64 {
    left(squares) | right(squares)
}

fn count(squares: u64) -> i32 {
    squares.count_ones() as i32
}
