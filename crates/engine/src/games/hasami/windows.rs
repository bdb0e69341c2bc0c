/// The places along one direction where a side could make five, each marked by its lowest square
/// and sorted by how many of that side's pieces it holds.
#[derive(Clone, Copy)]
pub(super) struct Windows {
    step: u32,
    /// These three hold no enemy piece.
    pub two: u128,
    pub three: u128,
    pub four: u128,
    /// Four, with an enemy piece on the fifth square.
    pub blocked_four: u128,
}

impl Windows {
    #[inline(always)]
    pub(super) fn new(own: u128, enemy: u128, area: u128, step: u32) -> Self {
        let all_five = |squares: u128| {
            let pairs = squares & squares >> step;
            pairs & pairs >> (2 * step) & squares >> (4 * step)
        };
        let inside = all_five(area);
        let open = all_five(area & !enemy);
        // Counts the pieces of every window at once, in binary.
        let (odd, first_pair) = add_bits(own, own >> step, own >> (2 * step));
        let (odd, second_pair) = add_bits(odd, own >> (3 * step), own >> (4 * step));
        let one_pair = first_pair ^ second_pair;
        let two_pairs = first_pair & second_pair;
        Self {
            step,
            two: open & one_pair & !odd,
            three: open & one_pair & odd,
            four: open & two_pairs,
            blocked_four: inside & !open & two_pairs,
        }
    }

    /// All five squares of the windows that start at `lowest`.
    #[inline(always)]
    pub(super) fn spread(&self, lowest: u128) -> u128 {
        let pairs = lowest | lowest << self.step;
        pairs | pairs << (2 * self.step) | lowest << (4 * self.step)
    }
}

/// A full adder: the sum and the carry.
#[inline(always)]
fn add_bits(a: u128, b: u128, c: u128) -> (u128, u128) {
    (a ^ b ^ c, a & b | c & (a ^ b))
}
