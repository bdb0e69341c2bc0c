//! Tactics for the games in which the square where a piece lands tells what its move may do.

use turnstone_rules_core::{Bitboards, Color, Move};

use crate::{
    hash,
    knowledge::{Kind, Tactics, Wanted},
};

/// With fewer pieces, having to move may be what loses, and then a pass proves nothing.
const FEWEST_PIECES_TO_PASS: u32 = 7;

/// Sets of squares are those of [`Bitboards::bitboard`].
pub(crate) trait Landings: Bitboards {
    /// Where the side to move might win by landing.
    fn winning_squares(&self) -> u128;

    /// Where it might capture.
    fn capturing_squares(&self) -> u128;

    /// Where it might make a threat that needs an answer.
    fn threatening_squares(&self) -> u128;

    /// Every square where it might stop the opponent's winning move, `threat`.
    fn defending_squares(&self, threat: Move) -> u128;
}

impl<B: Landings> Tactics for B {
    #[inline]
    fn key(&self) -> u64 {
        let [black, white] = Color::ALL.map(|color| self.bitboard(color));
        hash::key(black, white, self.turn())
    }

    #[inline]
    fn for_each_candidate(&self, wanted: Wanted, mut visit: impl FnMut(Move, Kind)) {
        let targets = match wanted {
            Wanted::Captures => [self.capturing_squares(), 0, 0],
            Wanted::CapturesAndThreats => [self.capturing_squares(), self.threatening_squares(), 0],
            Wanted::Defences(threat) => [0, 0, self.defending_squares(threat)],
            Wanted::All => [
                self.capturing_squares(),
                self.threatening_squares(),
                u128::MAX,
            ],
        };
        // A square belongs to the first kind that has it.
        let mut unlisted = u128::MAX;
        for (squares, kind) in targets
            .into_iter()
            .zip([Kind::Capture, Kind::Threat, Kind::Quiet])
        {
            if squares & unlisted != 0 {
                self.for_each_move_to(squares & unlisted, |legal| visit(legal, kind));
                unlisted &= !squares;
            }
        }
    }

    #[inline]
    fn winning_move(&self) -> Option<Move> {
        let squares = self.winning_squares();
        let mut found = None;
        if squares != 0 {
            self.for_each_move_to(squares, |candidate| {
                if found.is_none() && self.after(candidate).win(self.turn()).is_some() {
                    found = Some(candidate);
                }
            });
        }
        found
    }

    #[inline]
    fn threat(&self) -> Option<Move> {
        self.passed().winning_move()
    }

    #[inline]
    fn null_move(&self) -> Option<Self> {
        (self.bitboard(self.turn()).count_ones() >= FEWEST_PIECES_TO_PASS).then(|| self.passed())
    }
}
