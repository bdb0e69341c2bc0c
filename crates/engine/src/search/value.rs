//! The search's numbers: an estimate, or a win that is worth more the sooner it comes.

use turnstone_rules_core::Color;

use crate::Score;

pub(super) const DRAW: i32 = 0;
pub(super) const LARGEST_ESTIMATE: i32 = 20_000;
const WIN: i32 = 30_000;
pub(super) const INFINITY: i32 = WIN + 1;

pub(super) const fn win_at(ply: usize) -> i32 {
    WIN - ply as i32
}

pub(super) const fn is_decisive(value: i32) -> bool {
    value.abs() > (LARGEST_ESTIMATE + WIN) / 2
}

/// How far away the end is, for a decisive value.
pub(super) const fn plies_to_end(value: i32) -> i32 {
    WIN - value.abs()
}

/// The value as seen `plies` later. The table counts wins from their own node, not from the root.
pub(super) const fn shifted(value: i32, plies: i32) -> i32 {
    if is_decisive(value) {
        value + value.signum() * plies
    } else {
        value
    }
}

pub(super) fn to_score(value: i32, turn: Color) -> Score {
    if !is_decisive(value) {
        return Score::Estimate(if turn == Color::Black { value } else { -value });
    }
    Score::Win {
        winner: if value > 0 { turn } else { !turn },
        plies: plies_to_end(value) as u16,
    }
}
