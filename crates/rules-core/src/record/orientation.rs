use crate::{IllegalMove, Move, Square, Variant};

/// Which way up a source numbers its ranks.
#[derive(Clone, Copy)]
pub(super) enum Orientation {
    Upright,
    /// The first mover starts on the highest ranks, as in OpenSpiel.
    Mirrored(Variant),
}

impl Orientation {
    /// Judged by the first move of a game from the usual start.
    pub(super) fn of(first: Option<Move>, variant: Variant) -> Self {
        match first {
            Some(first) if first.from.rank() >= variant.size() / 2 => Self::Mirrored(variant),
            _ => Self::Upright,
        }
    }

    /// From the source's squares to Turnstone's, or back. A square off the board stays off it.
    fn square(self, square: Square) -> Square {
        let Self::Mirrored(variant) = self else {
            return square;
        };
        let rank = (variant.size() - 1).checked_sub(square.rank());
        rank.and_then(|rank| Square::new(square.file(), rank))
            .unwrap_or(square)
    }

    pub(super) fn upright(self, written: Move) -> Move {
        Move {
            from: self.square(written.from),
            to: self.square(written.to),
        }
    }

    /// A refusal that names squares as the source does.
    pub(super) fn as_written(self, mut refusal: IllegalMove) -> IllegalMove {
        use IllegalMove::{Blocked, NoPiece, Occupied, OffBoard, OpponentsPiece};
        if let OffBoard(s) | NoPiece(s) | OpponentsPiece(s) | Occupied(s) | Blocked(s) =
            &mut refusal
        {
            *s = self.square(*s);
        }
        refusal
    }
}
