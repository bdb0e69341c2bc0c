use std::fmt;

use turnstone_rules_core::Color;

/// The estimate at which the odds of winning are e to 1. The evaluations are fitted to this scale.
pub(crate) const ODDS_SCALE: f64 = 200.0;

/// Who stands better. It displays as `+0.35` or `black wins in 3 plies`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Score {
    /// About hundredths of a piece, or in Reversi of a corner. Positive favours Black, and a draw is 0.
    Estimate(i32),
    /// A win against any defence.
    Win {
        /// Who wins.
        winner: Color,
        /// In at most how many plies. 0 if the game is already won.
        plies: u16,
    },
}

impl Score {
    /// Black's expected share of the point, from 0 to 1.
    pub fn black_chances(self) -> f64 {
        match self {
            Self::Estimate(estimate) => 1.0 / (1.0 + (-f64::from(estimate) / ODDS_SCALE).exp()),
            Self::Win { winner, .. } => f64::from(winner == Color::Black),
        }
    }

    pub(crate) fn chances(self, color: Color) -> f64 {
        match color {
            Color::Black => self.black_chances(),
            Color::White => 1.0 - self.black_chances(),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Estimate(estimate) => format!("{:+.2}", f64::from(estimate) / 100.0),
            Self::Win { winner, plies: 0 } => format!("{winner} has won"),
            Self::Win { winner, plies: 1 } => format!("{winner} wins in 1 ply"),
            Self::Win { winner, plies } => format!("{winner} wins in {plies} plies"),
        })
    }
}
