use turnstone_rules_core::{Color, Move, Position};

/// One more than the largest [`move_id`].
pub(crate) const MOVE_IDS: usize = 81 * 81;

/// SplitMix64's output function: each bit of the input changes about half the bits of the result.
#[inline]
pub(crate) fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Tells the positions of one variant apart.
#[inline]
pub(crate) fn key(position: &Position) -> u64 {
    let [black, white] = Color::ALL.map(|color| position.bitboard(color));
    // No board has more than 90 bits, so the two high parts and the turn share a word.
    let high = (black >> 64 | white >> 64 << 32) as u64 | (position.turn().index() as u64) << 63;
    mix(mix(mix(high) ^ black as u64) ^ white as u64)
}

/// A small number for a move. No legal move has 0.
#[inline]
pub(crate) fn move_id(Move { from, to }: Move) -> u16 {
    let [from, to] = [from, to].map(|square| u16::from(square.rank() * 9 + square.file()));
    from * 81 + to
}
