use crate::{Board, Color, Position};

/// Counts the move sequences of exactly `depth` plies. A position that has an outcome has no moves,
/// and the draws that belong to a game's history are ignored. In Reversi a game that ends sooner
/// counts as one sequence, as it does in the published counts.
///
/// ```
/// use turnstone_rules_core::{Position, Variant, perft};
///
/// assert_eq!(perft(&Position::start(Variant::Breakthrough), 3), 11_132);
/// ```
pub fn perft(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        _ if Color::ALL
            .iter()
            .any(|&color| position.win(color).is_some()) =>
        {
            0
        }
        _ => with_board!(position, board => board.perft(depth)),
    }
}

/// A default build may not assume POPCNT, so the processor is asked at run time.
#[multiversion::multiversion(targets("x86_64+popcnt+bmi1+bmi2"))]
pub(crate) fn depth_first<B: Board>(board: &B, depth: u32) -> u64 {
    if depth == 1 {
        return board.count_moves().into();
    }
    let mover = board.turn();
    let mut total = 0;
    board.for_each_successor(
        #[inline(always)]
        |next| {
            if next.win(mover).is_none() {
                // The last ply is counted here, since a call for each would cost as much as the count.
                total += if depth == 2 {
                    next.count_moves().into()
                } else {
                    depth_first(&next, depth - 1)
                };
            }
        },
    );
    total
}
