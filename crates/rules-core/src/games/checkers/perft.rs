//! Counts a batch of boards at a time. A board has so few moves that guessing wrong at a branch costs
//! more than finding them, so the loops here have no branches, and most become vector instructions.

use super::{Checkers, bits::DIRECTIONS, jumps, union};
use crate::{Board, Color, bits_of};

const BATCH: usize = 256;

/// Boards with the same side to move, field by field.
struct Batch {
    movers: [u32; BATCH],
    waiters: [u32; BATCH],
    kings: [u32; BATCH],
    turn: Color,
    length: usize,
}

impl Batch {
    fn new(turn: Color) -> Self {
        Self {
            movers: [0; BATCH],
            waiters: [0; BATCH],
            kings: [0; BATCH],
            turn,
            length: 0,
        }
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Checkers {
        Checkers {
            mover: self.movers[index],
            waiter: self.waiters[index],
            kings: self.kings[index],
            turn: self.turn,
        }
    }

    #[inline(always)]
    fn set(&mut self, index: usize, board: Checkers) {
        self.movers[index] = board.mover;
        self.waiters[index] = board.waiter;
        self.kings[index] = board.kings;
    }

    /// Counts the boards and forgets them, unless there is room for `more`.
    #[inline(always)]
    fn make_room(&mut self, more: usize, depth: u32) -> u64 {
        if self.length + more <= BATCH {
            return 0;
        }
        let total = match depth {
            1 => count_moves(self),
            _ => expand(self, depth),
        };
        self.length = 0;
        total
    }
}

pub(super) fn count(board: &Checkers, depth: u32) -> u64 {
    let mut batch = Batch::new(board.turn);
    batch.set(0, *board);
    batch.length = 1;
    batch.make_room(BATCH, depth)
}

/// Where a second jump could land, or any later one, after jumps that landed on `landings`.
#[inline(always)]
fn further(board: &Checkers, landings: u32, kings: u32) -> [u32; 4] {
    jumps(board.facing(landings, kings), board.waiter, board.empty())
}

/// Where the kings' first jumps land.
#[inline(always)]
fn king_landings(board: &Checkers) -> u32 {
    union(jumps(
        [board.mover & board.kings; 4],
        board.waiter,
        board.empty(),
    ))
}

/// The number of moves, or `None` if that takes following each capture: a man has as many captures as
/// first jumps, unless its way forks.
#[inline(always)]
fn quick_count(board: &Checkers) -> Option<u32> {
    let first = board.jumps();
    let second = further(board, union(first), 0);
    let third = further(board, union(second), 0);
    let forks = |landings: [u32; 4]| {
        let [a, b, c, d] = map_unrolled!([0, 1, 2, 3], |way| DIRECTIONS[way]
            .back(DIRECTIONS[way].back(landings[way])));
        a & b | c & d
    };
    let kings = king_landings(board);
    let is_quick = forks(second) | forks(third) | union(further(board, kings, kings)) == 0;
    let landings = if union(first) == 0 {
        board.steps()
    } else {
        first
    };
    is_quick.then_some(landings.iter().map(|bits| bits.count_ones()).sum())
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512bw+avx512vpopcntdq+bmi1+bmi2",
    "x86_64+avx2+popcnt+bmi1+bmi2"
))]
fn count_moves(batch: &Batch) -> u64 {
    let length = batch.length.min(BATCH);
    let mut is_slow = [false; BATCH];
    let mut total = 0;
    for (index, is_slow) in is_slow[..length].iter_mut().enumerate() {
        let count = quick_count(&batch.get(index));
        total += count.unwrap_or(0);
        *is_slow = count.is_none();
    }
    for_each_set(&is_slow, |index| total += batch.get(index).count_moves());
    total.into()
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512bw+avx512vpopcntdq+bmi1+bmi2",
    "x86_64+avx2+popcnt+bmi1+bmi2"
))]
fn expand(batch: &Batch, depth: u32) -> u64 {
    let length = batch.length.min(BATCH);
    let mut landings = [[0; BATCH]; 4];
    // All ones for a board whose moves are single jumps.
    let mut is_jump = [0; BATCH];
    let mut has_chain = [false; BATCH];
    for index in 0..length {
        let board = batch.get(index);
        let first = board.jumps();
        has_chain[index] = union(further(&board, union(first), king_landings(&board))) != 0;
        is_jump[index] = if union(first) == 0 { 0 } else { u32::MAX };
        let steps = board.steps();
        for way in 0..4 {
            let single = first[way] | steps[way] & !is_jump[index];
            landings[way][index] = if has_chain[index] { 0 } else { single };
        }
    }
    let mut next = Batch::new(!batch.turn);
    let (mut moves, mut are_jumps) = ([0; BATCH], [0; BATCH]);
    let mut total = 0;
    for (direction, landings) in DIRECTIONS.into_iter().zip(&mut landings) {
        // Each round plays one move of each board that still has one this way.
        let mut active = [0_u8; BATCH];
        let mut count = 0;
        for (index, &bits) in landings[..length].iter().enumerate() {
            active[count % BATCH] = index as u8;
            count += usize::from(bits != 0);
        }
        while count > 0 {
            total += next.make_room(count, depth - 1);
            let mut kept = 0;
            let added = next.length..next.length + count;
            for (place, slot) in added.clone().enumerate() {
                let index = usize::from(active[place % BATCH]);
                next.set(slot, batch.get(index));
                moves[slot % BATCH] = landings[index];
                are_jumps[slot % BATCH] = is_jump[index];
                landings[index] &= landings[index].wrapping_sub(1);
                active[kept % BATCH] = index as u8;
                kept += usize::from(landings[index] != 0);
            }
            for slot in added.start..added.end.min(BATCH) {
                let to = moves[slot] & moves[slot].wrapping_neg();
                let captured = direction.back(to) & are_jumps[slot];
                let from = direction.back(to & !are_jumps[slot] | captured);
                next.set(slot, next.get(slot).after_bits(from, to, captured));
            }
            next.length += count;
            count = kept;
        }
    }
    for_each_set(&has_chain, |index| {
        batch.get(index).for_each_successor(|board| {
            total += next.make_room(1, depth - 1);
            next.set(next.length, board);
            next.length += 1;
        });
    });
    total + next.make_room(BATCH, depth - 1)
}

/// Visits the index of each flag that is set. Few are, so it skips eight at a time.
#[inline(always)]
fn for_each_set(flags: &[bool; BATCH], mut visit: impl FnMut(usize)) {
    for (first, eight) in (0..).step_by(8).zip(flags.as_chunks::<8>().0) {
        let bytes = u64::from_le_bytes(eight.map(u8::from));
        bits_of(bytes).for_each(|bit| visit(first + bit as usize / 8));
    }
}
