use crate::{IllegalMove, Move, Square, Variant};

/// Which way up a source numbers its ranks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Orientation {
    Upright,
    /// The first mover starts on the highest ranks, as in OpenSpiel.
    Mirrored(Variant),
}

impl Orientation {
    /// Judged by the first move of a game from the usual start.
    pub(super) fn of(first: Option<Move>, variant: Variant) -> Self {
        let may_be = variant.description().records.may_be_mirrored;
        match first.and_then(|first| first.from()) {
            Some(from) if may_be && from.rank() >= variant.size() / 2 => Self::Mirrored(variant),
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
        let mut squares = written.squares();
        squares
            .iter_mut()
            .for_each(|each| *each = self.square(*each));
        Move::along(&squares).unwrap_or(written)
    }

    /// A refusal that names squares as the source does.
    pub(super) fn as_written(self, mut refusal: IllegalMove) -> IllegalMove {
        if let Some(square) = refusal.square_mut() {
            *square = self.square(*square);
        }
        refusal
    }
}
