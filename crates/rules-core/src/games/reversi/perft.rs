//! Gathers the last two plies into batches, whose loop becomes vector instructions.

use super::Reversi;
use crate::{Board, Color, bits_of};

const BATCH: usize = 256;
const MOST_PLACEMENTS: usize = 64;

/// Placements that are yet to be made, field by field.
struct Batch {
    movers: [u64; BATCH],
    waiters: [u64; BATCH],
    squares: [u64; BATCH],
    length: usize,
}

pub(super) fn count(board: &Reversi, depth: u32) -> u64 {
    let mut batch = Batch {
        movers: [0; BATCH],
        waiters: [0; BATCH],
        squares: [0; BATCH],
        length: 0,
    };
    gather(board, depth, &mut batch) + count_replies(&mut batch)
}

/// Counts the sequences, less those that it leaves in the batch.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt+bmi1+bmi2"))]
fn gather(board: &Reversi, depth: u32, batch: &mut Batch) -> u64 {
    let placements = board.placements();
    match (placements, depth) {
        (_, 1) => placements.count_ones().max(1).into(),
        (0, _) if board.can_move() => gather(&board.passed(), depth - 1, batch),
        (0, _) => 1,
        (_, 2) => {
            for index in bits_of(placements) {
                batch.movers[batch.length % BATCH] = board.mover;
                batch.waiters[batch.length % BATCH] = board.waiter;
                batch.squares[batch.length % BATCH] = 1 << index;
                batch.length += 1;
            }
            let is_full = batch.length + MOST_PLACEMENTS > BATCH;
            if is_full { count_replies(batch) } else { 0 }
        }
        _ => {
            let mut total = 0;
            for index in bits_of(placements) {
                total += gather(&board.after_placing(1 << index), depth - 1, batch);
            }
            total
        }
    }
}

/// Empties the batch. A side with no placement passes or has ended the game, which is one sequence.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt+bmi1+bmi2"))]
fn count_replies(batch: &mut Batch) -> u64 {
    let mut total = 0;
    for index in 0..std::mem::take(&mut batch.length).min(BATCH) {
        let board = Reversi {
            mover: batch.movers[index],
            waiter: batch.waiters[index],
            turn: Color::Black,
        };
        let replies = board.after_placing(batch.squares[index]).placements();
        total += u64::from(replies.count_ones().max(1));
    }
    total
}
