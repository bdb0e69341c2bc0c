use turnstone_rules_core::{Board, Color, Move, Square};

/// Stands for no move among the [`move_id`]s.
pub(crate) const NO_MOVE: u16 = u16::MAX;

/// SplitMix64's output function: each bit of the input changes about half the bits of the result.
#[inline]
pub(crate) fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Tells pairs of bitboards of up to 95 bits apart.
#[inline]
pub(crate) fn key(black: u128, white: u128, turn: Color) -> u64 {
    // The two high parts and the turn share a word.
    let high = (black >> 64 | white >> 64 << 32) as u64 | (turn.index() as u64) << 63;
    mix(mix(mix(high) ^ black as u64) ^ white as u64)
}

/// One more than the largest [`move_id`].
pub(crate) const fn move_ids<B: Board>() -> usize {
    (stride::<B>() as usize).pow(4)
}

/// A small number for a move's two ends. It orders moves, so two chains may share one.
#[inline]
pub(crate) fn move_id<B: Board>(play: Move) -> u16 {
    let stride = stride::<B>();
    let [from, to] =
        [play.from(), play.to()].map(|end| end.map_or(0, |end: Square| end.to_bit(stride)));
    (from * stride * stride + to) as u16
}

/// A move's noise follows from its id, so the smaller boards all number their squares alike.
const fn stride<B: Board>() -> u32 {
    if B::DESCRIPTION.size > 9 {
        B::DESCRIPTION.size as u32
    } else {
        9
    }
}
