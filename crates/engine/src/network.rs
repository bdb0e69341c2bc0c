//! A small network that corrects a game's weighted sum: one hidden layer, seen once from each side,
//! with a squared and clipped activation. Its inputs are the pieces on their squares, so a move changes
//! only a few of the rows that the layer sums.

use turnstone_rules_core::{Color, bits_of};

use crate::score::ODDS_SCALE;

/// How many neurons the hidden layer has.
pub const WIDTH: usize = 128;
/// What 1.0 is in the hidden layer's weights.
pub const HIDDEN_UNIT: i16 = 255;
/// What 1.0 is in the output's. No weight is above 127, so that a product with a neuron fits 16 bits.
pub const OUTPUT_UNIT: i16 = 64;
/// The hidden layer's bias. A row for each input follows, and then the output's rows.
pub const BIAS_ROW: usize = 0;

/// A weight for each neuron.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub [i16; WIDTH]);

/// A game's network.
#[derive(Clone, Copy)]
pub struct Network {
    /// Which row is which.
    pub layout: Layout,
    /// How the `train` example plays the game.
    pub training: Training,
    pub(crate) rows: &'static [Row],
}

/// The games that a network learns from.
#[derive(Debug, Clone, Copy)]
pub struct Training {
    /// How many networks play in turn.
    pub generations: u64,
    /// How many games each plays.
    pub games: u64,
    /// Positions searched for a move in the first generation.
    pub nodes: u64,
    /// The most that a move gets as a random bonus.
    pub noise: u8,
    /// Whether every turn and mirror image of the board is the same game, and not only left for right.
    pub has_all_symmetries: bool,
}

/// How a board's bitboards choose rows.
#[derive(Debug, Clone, Copy)]
pub struct Layout {
    /// The number of files, and of ranks.
    pub size: u32,
    /// Bits from one rank to the next.
    pub stride: u32,
    /// The output has other weights for each of so many stages, by how full the board is.
    pub stages: u32,
}

impl Layout {
    /// How many rows there are.
    pub const fn rows(self) -> usize {
        self.first_output() + 2 * self.stages as usize
    }

    /// The first of the output's rows.
    pub const fn first_output(self) -> usize {
        1 + 2 * (self.size * self.size) as usize
    }

    /// The row of a piece, for a viewer who always starts at the bottom.
    pub fn input(self, viewer: Color, owner: Color, file: u32, rank: u32) -> usize {
        let rank = match viewer {
            Color::Black => rank,
            Color::White => self.size - 1 - rank,
        };
        1 + ((u32::from(owner != viewer) * self.size + rank) * self.size + file) as usize
    }

    /// The output's row for the side to move. The next is for the other side.
    #[inline(always)]
    pub fn output(self, [black, white]: [u128; 2]) -> usize {
        let stage = (black | white).count_ones() * self.stages / (self.size * self.size + 1);
        self.first_output() + 2 * stage as usize
    }
}

/// Reads a file of little-endian `i16` as the engine is compiled.
pub(crate) const fn read<const ROWS: usize>(bytes: &[u8]) -> [Row; ROWS] {
    let numbers = bytes.as_chunks().0;
    assert!(
        numbers.len() == ROWS * WIDTH,
        "the file is of another layout"
    );
    let mut rows = [Row([0; WIDTH]); ROWS];
    let mut at = 0;
    while at < numbers.len() {
        rows[at / WIDTH].0[at % WIDTH] = i16::from_le_bytes(numbers[at]);
        at += 1;
    }
    rows
}

/// The hidden layer's sums for the position that was evaluated last, which in a search is a few moves from the next.
pub(crate) struct Accumulator<'a> {
    layout: Layout,
    rows: &'a [Row],
    /// For each colour and bit, the rows that Black and White add.
    inputs: [[[u16; 2]; u128::BITS as usize]; 2],
    pieces: [u128; 2],
    sums: [Row; 2],
    /// Room for the inputs that a position changes, each with its sign.
    changes: [([u16; 2], i16); 2 * u128::BITS as usize],
}

impl<'a> Accumulator<'a> {
    pub(crate) fn new(layout: Layout, rows: &'a [Row]) -> Self {
        let mut inputs = [[[0; 2]; _]; 2];
        for owner in Color::ALL {
            for rank in 0..layout.size {
                for file in 0..layout.size {
                    inputs[owner.index()][(rank * layout.stride + file) as usize] =
                        Color::ALL.map(|viewer| layout.input(viewer, owner, file, rank) as u16);
                }
            }
        }
        Self {
            layout,
            rows,
            inputs,
            pieces: [0; 2],
            sums: [rows[BIAS_ROW]; 2],
            changes: [([0; 2], 0); _],
        }
    }

    /// The correction for Black's and White's bitboards, as the side to move sees it.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, pieces: [u128; 2], turn: Color) -> i32 {
        const UNIT: i64 = HIDDEN_UNIT as i64 * HIDDEN_UNIT as i64 * OUTPUT_UNIT as i64;
        let changed = self.list_changes(pieces);
        let output = self.layout.output(pieces);
        let mut total = 0_i32;
        for viewer in 0..2 {
            // One side's sums fit the vector registers.
            let mut sums = self.sums[viewer].0;
            for &(inputs, sign) in &self.changes[..changed] {
                let weights = &self.rows[usize::from(inputs[viewer])].0;
                for at in 0..WIDTH {
                    sums[at] = sums[at].wrapping_add(weights[at].wrapping_mul(sign));
                }
            }
            self.sums[viewer].0 = sums;
            total = total.wrapping_add(weigh(
                &self.sums[viewer],
                &self.rows[output + usize::from(viewer != turn.index())],
            ));
        }
        (i64::from(total) * ODDS_SCALE as i64 / UNIT) as i32
    }

    /// Returns how many there are.
    #[inline(always)]
    fn list_changes(&mut self, pieces: [u128; 2]) -> usize {
        let mut changed = 0;
        for (owner, inputs) in self.inputs.iter().enumerate() {
            for shift in [0, 64] {
                let [now, before] =
                    [pieces[owner], self.pieces[owner]].map(|bits| (bits >> shift) as u64);
                for bit in bits_of(now ^ before) {
                    let sign = 2 * (now >> bit & 1) as i16 - 1;
                    self.changes[changed] = (inputs[shift + bit as usize], sign);
                    changed += 1;
                }
            }
        }
        self.pieces = pieces;
        changed
    }
}

#[inline(always)]
fn weigh(sums: &Row, weights: &Row) -> i32 {
    let mut total = 0_i32;
    for (sum, weight) in sums.0.iter().zip(&weights.0) {
        let neuron = (*sum).clamp(0, HIDDEN_UNIT);
        total =
            total.wrapping_add(i32::from(neuron.wrapping_mul(*weight)).wrapping_mul(neuron.into()));
    }
    total
}

#[cfg(test)]
mod tests {
    use std::{array, collections::HashSet};

    use rand::{RngExt, SeedableRng, rngs::SmallRng};

    use super::*;

    #[test]
    fn updating_gives_what_starting_afresh_does_and_the_colours_are_alike() {
        let layout = Layout {
            size: 8,
            stride: 8,
            stages: 3,
        };
        let mut random = SmallRng::seed_from_u64(1);
        let mut row = || Row(array::from_fn(|_| random.random_range(-30..40)));
        let rows: Vec<_> = (0..layout.rows()).map(|_| row()).collect();
        let mut running = Accumulator::new(layout, &rows);
        let mut seen = HashSet::new();
        for _ in 0..100 {
            let [taken, is_black]: [u64; 2] = random.random();
            let pieces = [taken & is_black, taken & !is_black];
            let value = running.evaluate(pieces.map(u128::from), Color::Black);
            let swapped = [pieces[1], pieces[0]].map(|bits| u128::from(bits.swap_bytes()));
            assert_eq!(
                Accumulator::new(layout, &rows).evaluate(swapped, Color::White),
                value
            );
            seen.insert(value);
        }
        assert!(seen.len() > 50);
    }
}
