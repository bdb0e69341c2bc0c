//! What the search knows of each game beyond its rules. Sets of squares are the bitboards of
//! [`Position::bitboard`]. They only say where to look: rules-core makes and judges every move.

pub(crate) mod breakthrough;
pub(crate) mod hasami;

use turnstone_rules_core::{Move, Position};

pub(crate) trait Knowledge {
    /// How many features there are. The first is the lead in pieces.
    const FEATURES: usize;

    /// Calls `add` with the index and the amount of each feature, as the side to move sees it.
    fn features(position: &Position, add: impl FnMut(usize, i32));

    /// Where the side to move might win by landing.
    fn winning_squares(position: &Position) -> u128;

    /// Where it might capture.
    fn capturing_squares(position: &Position) -> u128;

    /// Where it might make a threat that needs an answer.
    fn threatening_squares(position: &Position) -> u128;

    /// Every square where it might stop the opponent's winning move, `threat`.
    fn defending_squares(position: &Position, threat: Move) -> u128;

    /// A move that wins at once.
    #[inline]
    fn winning_move(position: &Position) -> Option<Move> {
        let squares = Self::winning_squares(position);
        let mut found = None;
        if squares != 0 {
            position.for_each_move_to(squares, |candidate| {
                if found.is_none() && position.after(candidate).win(position.turn()).is_some() {
                    found = Some(candidate);
                }
            });
        }
        found
    }
}

/// Evaluates an expression that is generic over [`Knowledge`] with that of a variant.
macro_rules! with_knowledge {
    ($variant:expr, $knowledge:ident => $body:expr) => {
        if $variant == turnstone_rules_core::Variant::Breakthrough {
            type $knowledge = $crate::knowledge::breakthrough::Breakthrough;
            $body
        } else {
            type $knowledge = $crate::knowledge::hasami::Hasami;
            $body
        }
    };
}
pub(crate) use with_knowledge;
