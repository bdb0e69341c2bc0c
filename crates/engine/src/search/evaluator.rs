use super::{Judge, value::LARGEST_ESTIMATE};
use crate::{knowledge::Evaluation, network::Accumulator};

/// Estimates a position for the side to move.
pub(super) struct Evaluator<'a> {
    weights: &'a [i32],
    accumulator: Option<Accumulator<'a>>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new<B: Evaluation>(judge: Judge<'a>) -> Self {
        let (weights, rows) = match judge {
            Judge::Best => (B::WEIGHTS, B::NETWORK.map(|network| network.rows)),
            Judge::Simple => (B::WEIGHTS, None),
            Judge::Weights(weights) => (weights, None),
            Judge::Network(rows) => (B::WEIGHTS, Some(rows)),
        };
        let accumulator = B::NETWORK
            .zip(rows)
            .map(|(network, rows)| Accumulator::new(network.layout, rows));
        Self {
            weights,
            accumulator,
        }
    }
}

/// All that this calls is inlined, so that it gets the processor's vector and bit instructions.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn evaluate<B: Evaluation>(evaluator: &mut Evaluator, position: &B) -> i32 {
    let weights = &evaluator.weights[..B::WEIGHTS.len()];
    let mut sum = 0;
    position.features(|index, amount| sum += weights[index] * amount);
    if let Some(accumulator) = &mut evaluator.accumulator {
        sum += accumulator.evaluate(position.bitboards(), position.turn());
    }
    sum.clamp(-LARGEST_ESTIMATE, LARGEST_ESTIMATE)
}
