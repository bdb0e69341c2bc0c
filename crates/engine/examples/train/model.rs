//! The network in floating point, fitted by Adam. Sums keep their order, so that vector instructions
//! change no result.

use rand::{Rng, RngExt};
use turnstone_engine::tuning::{self, BIAS_ROW, HIDDEN_UNIT, Layout, OUTPUT_UNIT, WIDTH};
use turnstone_rules_core::{Color, bits_of};

const BATCH: usize = 1024;
const LANES: usize = 16;
/// What the engine's whole numbers can hold.
const LARGEST_WEIGHT: f32 = 127.0 / OUTPUT_UNIT as f32;
const DECAY: f32 = 0.01;

type Row = [f32; WIDTH];

#[derive(Clone, Copy)]
pub struct Sample {
    pub pieces: [u128; 2],
    pub turn: Color,
    /// What the weighted sum says, for the side to move.
    pub log_odds: f32,
    /// What the sum and the network together should predict.
    pub chances: f32,
}

pub struct Model {
    layout: Layout,
    /// For each symmetry, bit, viewer and owner, the row.
    inputs: Vec<Vec<[[usize; 2]; 2]>>,
    /// In the order of the file.
    rows: Vec<Row>,
    /// Adam's running means of the gradient and of its square.
    moments: Vec<[Row; 2]>,
}

impl Model {
    pub fn new(layout: Layout, has_all_symmetries: bool, random: &mut impl Rng) -> Self {
        let mut rows = vec![[0.0; WIDTH]; layout.rows()];
        rows[..layout.first_output()]
            .as_flattened_mut()
            .fill_with(|| random.random_range(-0.1..0.1));
        rows[BIAS_ROW] = [0.2; WIDTH];
        let symmetries = if has_all_symmetries { 8 } else { 2 };
        Self {
            layout,
            inputs: (0..symmetries)
                .map(|symmetry| inputs(layout, symmetry))
                .collect(),
            moments: vec![[[0.0; WIDTH]; 2]; rows.len()],
            rows,
        }
    }

    /// As the engine takes them.
    pub fn whole_rows(&self) -> Vec<tuning::Row> {
        let whole = |(index, row): (usize, &Row)| {
            let unit = f32::from(if index < self.layout.first_output() {
                HIDDEN_UNIT
            } else {
                OUTPUT_UNIT
            });
            tuning::Row(row.map(|weight| (weight * unit).round() as i16))
        };
        self.rows.iter().enumerate().map(whole).collect()
    }

    /// The mean squared error of the predicted chances.
    pub fn loss(&self, samples: &[Sample]) -> f32 {
        let mut unused = self.rows.clone();
        let batches = samples
            .chunks(BATCH)
            .map(|batch| add_gradients(self, batch, 0, &mut unused));
        batches.sum::<f32>() / samples.len() as f32
    }

    /// One pass. Each batch is seen in one of the game's symmetries.
    pub fn learn(&mut self, samples: &[Sample], rate: f32, random: &mut impl Rng) {
        let mut gradients = self.rows.clone();
        for batch in samples.chunks_exact(BATCH) {
            gradients.fill([0.0; WIDTH]);
            add_gradients(
                self,
                batch,
                random.random_range(0..self.inputs.len()),
                &mut gradients,
            );
            for ((row, [means, squares]), gradients) in
                self.rows.iter_mut().zip(&mut self.moments).zip(&gradients)
            {
                for at in 0..WIDTH {
                    means[at] = 0.9 * means[at] + 0.1 * gradients[at];
                    squares[at] = 0.99 * squares[at] + 0.01 * gradients[at] * gradients[at];
                    let step = means[at] / (squares[at].sqrt() + 1e-4) + DECAY * row[at];
                    row[at] = (row[at] - rate * step).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
                }
            }
        }
    }
}

/// The bits of `symmetry` mirror the files, mirror the ranks, and swap the two.
fn inputs(layout: Layout, symmetry: u32) -> Vec<[[usize; 2]; 2]> {
    let mirrored = |line: u32, bit: u32| match symmetry & bit {
        0 => line,
        _ => (layout.size - 1).saturating_sub(line),
    };
    let rows = |bit: u32| {
        let (file, rank) = (
            mirrored(bit % layout.stride, 1),
            mirrored(bit / layout.stride, 2),
        );
        let (file, rank) = if symmetry & 4 == 0 {
            (file, rank)
        } else {
            (rank, file)
        };
        Color::ALL.map(|viewer| Color::ALL.map(|owner| layout.input(viewer, owner, file, rank)))
    };
    (0..layout.size * layout.stride).map(rows).collect()
}

/// Adds those of the cross-entropy, and returns the sum of the squared errors.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn add_gradients(model: &Model, batch: &[Sample], symmetry: usize, gradients: &mut [Row]) -> f32 {
    let mut squared_errors = 0.0;
    let mut active = [Vec::new(), Vec::new()];
    for sample in batch {
        let mut hidden = [model.rows[BIAS_ROW]; 2];
        let output = model.layout.output(sample.pieces);
        let mut lanes = [0.0; LANES];
        for (side, viewer) in [sample.turn, !sample.turn].into_iter().enumerate() {
            active[side].clear();
            for (owner, pieces) in sample.pieces.into_iter().enumerate() {
                for shift in [0, 64] {
                    for bit in bits_of((pieces >> shift) as u64) {
                        active[side].push(
                            model.inputs[symmetry][shift + bit as usize][viewer.index()][owner],
                        );
                    }
                }
            }
            let mut sums = hidden[side];
            for &input in &active[side] {
                add(&mut sums, &model.rows[input]);
            }
            for at in 0..WIDTH {
                hidden[side][at] = sums[at].clamp(0.0, 1.0);
            }
            for first in (0..WIDTH).step_by(LANES) {
                for (lane, at) in lanes.iter_mut().zip(first..) {
                    *lane += hidden[side][at] * hidden[side][at] * model.rows[output + side][at];
                }
            }
        }
        let log_odds = sample.log_odds + lanes.iter().sum::<f32>();
        let error = 1.0 / (1.0 + (-log_odds).exp()) - sample.chances;
        squared_errors += error * error;
        for side in 0..2 {
            let mut back = [0.0; WIDTH];
            for at in 0..WIDTH {
                let neuron = hidden[side][at];
                gradients[output + side][at] += error * neuron * neuron;
                back[at] = if neuron < 1.0 {
                    2.0 * error * neuron * model.rows[output + side][at]
                } else {
                    0.0
                };
            }
            add(&mut gradients[BIAS_ROW], &back);
            for &input in &active[side] {
                add(&mut gradients[input], &back);
            }
        }
    }
    squared_errors
}

#[inline(always)]
fn add(sums: &mut Row, terms: &Row) {
    for at in 0..WIDTH {
        sums[at] += terms[at];
    }
}
