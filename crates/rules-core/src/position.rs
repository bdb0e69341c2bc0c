use crate::{
    Color, IllegalMove, Move, MoveList, Outcome, PositionError, Square, SquareSet, Variant, Win,
    board::Board, breakthrough::Breakthrough, hasami::Hasami,
};

/// The pieces and the side to move. Every value has passed the checks of [`Position::new`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position(pub(crate) AnyBoard);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum AnyBoard {
    Hasami(Hasami),
    Breakthrough(Breakthrough),
}

/// Evaluates an expression that is generic over [`Board`] on whichever board a position holds.
macro_rules! with_board {
    ($any:expr, $board:ident => $body:expr) => {
        match $any {
            $crate::position::AnyBoard::Hasami($board) => $body,
            $crate::position::AnyBoard::Breakthrough($board) => $body,
        }
    };
}
pub(crate) use with_board;

impl Position {
    /// The position in which a game of `variant` begins.
    pub fn start(variant: Variant) -> Self {
        let size = variant.size();
        let two_ranks_from = |first: u8| {
            (0..2 * size)
                .filter_map(|n| Square::new(n % size, first + n / size))
                .collect()
        };
        Self::unchecked(
            variant,
            [two_ranks_from(0), two_ranks_from(size - 2)],
            Color::Black,
        )
    }

    /// A position from the squares of Black and of White, unless no game could reach it.
    pub fn new(
        variant: Variant,
        pieces: [SquareSet; 2],
        turn: Color,
    ) -> Result<Self, PositionError> {
        for color in Color::ALL {
            let own = pieces[color.index()];
            let other = pieces[(!color).index()];
            let found = own.len();
            let most = variant.pieces_per_side();
            if found > most {
                return Err(PositionError::TooManyPieces { color, found, most });
            }
            if let Some(square) = own
                .iter()
                .find(|&s| other.contains(s) || !is_on(variant, s))
            {
                return Err(PositionError::Misplaced(square));
            }
        }
        let position = Self::unchecked(variant, pieces, turn);
        if Color::ALL
            .iter()
            .all(|&color| position.win(color).is_some())
        {
            return Err(PositionError::BothSidesWon);
        }
        Ok(position)
    }

    fn unchecked(variant: Variant, pieces: [SquareSet; 2], turn: Color) -> Self {
        Self(match variant {
            Variant::HasamiClassic => AnyBoard::Hasami(Hasami::new(pieces, turn, true)),
            Variant::HasamiModern => AnyBoard::Hasami(Hasami::new(pieces, turn, false)),
            Variant::Breakthrough => AnyBoard::Breakthrough(Breakthrough::new(pieces, turn)),
        })
    }

    /// The game being played.
    #[inline]
    pub fn variant(&self) -> Variant {
        match self.0 {
            AnyBoard::Hasami(board) if board.ranks_win => Variant::HasamiClassic,
            AnyBoard::Hasami(_) => Variant::HasamiModern,
            AnyBoard::Breakthrough(_) => Variant::Breakthrough,
        }
    }

    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Color {
        with_board!(&self.0, board => board.turn())
    }

    /// The squares that `color` occupies.
    pub fn pieces(&self, color: Color) -> SquareSet {
        with_board!(&self.0, board => board.pieces(color))
    }

    /// Whose piece stands on `square`.
    pub fn piece_at(&self, square: Square) -> Option<Color> {
        Color::ALL
            .into_iter()
            .find(|&color| self.pieces(color).contains(square))
    }

    /// How the pieces alone make `color` a winner, whoever is to move.
    #[inline]
    pub fn win(&self, color: Color) -> Option<Win> {
        with_board!(&self.0, board => board.win(color))
    }

    /// The win that stands on the board. Draws need a history: see [`Game`](crate::Game).
    pub fn outcome(&self) -> Option<Outcome> {
        let won = |color| self.win(color).map(|win| Outcome::Won(color, win));
        won(Color::Black).or_else(|| won(Color::White)).or_else(|| {
            let is_stuck = with_board!(&self.0, board => board.count_moves() == 0);
            is_stuck.then(|| Outcome::Won(!self.turn(), Win::NoMoves))
        })
    }

    /// The five in a row, or the piece on the far rank. Empty for any other outcome.
    pub fn winning_line(&self) -> SquareSet {
        match self.outcome() {
            Some(Outcome::Won(winner, _)) => with_board!(&self.0, b => b.winning_line(winner)),
            _ => SquareSet::EMPTY,
        }
    }

    /// Every legal move, in no promised order. A won position has none.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        if self.outcome().is_none() {
            with_board!(&self.0, board => board.for_each_move(|legal| moves.push(legal)));
        }
        moves
    }

    /// Plays a move and returns the squares of the pieces it captured. An illegal move changes
    /// nothing.
    pub fn play(&mut self, attempt: Move) -> Result<SquareSet, IllegalMove> {
        self.check(attempt)?;
        let opponent = !self.turn();
        let before = self.pieces(opponent);
        with_board!(&mut self.0, board => *board = board.after(attempt));
        Ok(SquareSet(before.0 ^ self.pieces(opponent).0))
    }

    fn check(&self, attempt: Move) -> Result<(), IllegalMove> {
        let Move { from, to } = attempt;
        if self.outcome().is_some() {
            return Err(IllegalMove::GameOver);
        }
        if let Some(square) = [from, to].into_iter().find(|&s| !is_on(self.variant(), s)) {
            return Err(IllegalMove::OffBoard(square));
        }
        let own = self.pieces(self.turn());
        if !own.contains(from) {
            return Err(match self.piece_at(from) {
                Some(_) => IllegalMove::OpponentsPiece(from),
                None => IllegalMove::NoPiece(from),
            });
        }
        if from == to {
            return Err(IllegalMove::NoMovement);
        }
        if own.contains(to) {
            return Err(IllegalMove::Occupied(to));
        }
        with_board!(&self.0, board => board.check(attempt))
    }
}

fn is_on(variant: Variant, square: Square) -> bool {
    square.file() < variant.size() && square.rank() < variant.size()
}
