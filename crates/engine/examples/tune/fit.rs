//! Logistic regression by Newton's method.

use turnstone_engine::tuning::ODDS_SCALE;

const NEWTON_STEPS: usize = 5;
/// The pull towards the prior, which keeps rare and redundant features from running wild.
const RIDGE: f64 = 3.0;

pub struct Sample {
    pub features: Vec<f64>,
    /// What the evaluation should predict for the side to move.
    pub chances: f64,
}

/// The weights that predict the samples best. The first, a piece, keeps its prior and is the unit.
pub fn fit(samples: &[&Sample], prior: &[i32]) -> Vec<i32> {
    let prior: Vec<_> = prior
        .iter()
        .map(|&weight| f64::from(weight) / ODDS_SCALE)
        .collect();
    let mut weights = prior.clone();
    let size = prior.len() - 1;
    for _ in 0..NEWTON_STEPS {
        // Each row is one of the Hessian, followed by an element of the gradient.
        let mut system = vec![vec![0.0; size + 1]; size];
        for (index, row) in system.iter_mut().enumerate() {
            row[index] = RIDGE;
            row[size] = RIDGE * (weights[index + 1] - prior[index + 1]);
        }
        for Sample { features, chances } in samples {
            let log_odds: f64 = features.iter().zip(&weights).map(|(a, b)| a * b).sum();
            let predicted = 1.0 / (1.0 + (-log_odds).exp());
            for (row, amount) in system.iter_mut().zip(&features[1..]) {
                add_multiple(row, &features[1..], amount * predicted * (1.0 - predicted));
                row[size] += amount * (predicted - chances);
            }
        }
        add_multiple(&mut weights[1..], &solve(system), -1.0);
    }
    weights
        .iter()
        .map(|weight| (weight * ODDS_SCALE).round() as i32)
        .collect()
}

/// Gauss-Jordan elimination. The ridge makes the matrix positive definite, so it needs no pivoting.
fn solve(mut system: Vec<Vec<f64>>) -> Vec<f64> {
    let size = system.len();
    for column in 0..size {
        let pivot = system[column].clone();
        for (_, row) in system
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| *index != column)
        {
            let factor = -row[column] / pivot[column];
            add_multiple(row, &pivot, factor);
        }
    }
    system
        .iter()
        .enumerate()
        .map(|(index, row)| row[size] / row[index])
        .collect()
}

fn add_multiple(sums: &mut [f64], terms: &[f64], factor: f64) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}
