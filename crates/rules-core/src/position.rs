use std::sync::LazyLock;

use crate::{
    Board, Color, IllegalMove, Move, MoveKind, MoveList, Outcome, PieceKind, PositionError, Setup,
    Square, SquareSet, Variant, Win, games::AnyBoard,
};

/// Any game's pieces and side to move. Every value has passed the checks of [`Position::set_up`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position(pub(crate) AnyBoard);

impl Position {
    /// The position in which a game of `variant` begins.
    pub fn start(variant: Variant) -> Self {
        static STARTS: LazyLock<Vec<Position>> = LazyLock::new(|| {
            let start = |&variant: &Variant| {
                Position::parse(variant, variant.description().start)
                    .expect("a game's own start is valid")
            };
            Variant::ALL.iter().map(start).collect()
        });
        STARTS[variant as usize]
    }

    /// A position from the squares of Black and of White, with pieces of the game's first kind.
    pub fn new(
        variant: Variant,
        pieces: [SquareSet; 2],
        turn: Color,
    ) -> Result<Self, PositionError> {
        Self::set_up(variant, &Setup::new(pieces, turn))
    }

    /// A position, unless no game could reach it.
    pub fn set_up(variant: Variant, setup: &Setup) -> Result<Self, PositionError> {
        for color in Color::ALL {
            let own = setup.colors[color.index()];
            let other = setup.colors[(!color).index()];
            let found = own.len();
            let most = variant.pieces_per_side();
            if found > most {
                return Err(PositionError::TooManyPieces { color, found, most });
            }
            let is_misplaced = |&s: &Square| other.contains(s) || !variant.has_square(s);
            if let Some(square) = own.iter().find(is_misplaced) {
                return Err(PositionError::Misplaced(square));
            }
        }
        let position = Self(AnyBoard::new(variant, setup)?);
        if Color::ALL
            .iter()
            .all(|&color| position.win(color).is_some())
        {
            return Err(PositionError::BothSidesWon);
        }
        Ok(position)
    }

    /// For [`with_board`].
    #[doc(hidden)]
    #[inline]
    pub fn board(&self) -> &AnyBoard {
        &self.0
    }

    /// The game being played.
    #[inline]
    pub fn variant(&self) -> Variant {
        self.0.variant()
    }

    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Color {
        with_board!(self, board => board.turn())
    }

    /// The squares that `color` occupies.
    pub fn pieces(&self, color: Color) -> SquareSet {
        with_board!(self, board => board.pieces(color))
    }

    /// Whose piece stands on `square`.
    pub fn piece_at(&self, square: Square) -> Option<Color> {
        Color::ALL
            .into_iter()
            .find(|&color| self.pieces(color).contains(square))
    }

    /// Each piece, rank by rank, with its owner and its kind.
    pub fn each_piece(&self) -> impl Iterator<Item = (Square, Color, &'static PieceKind)> + use<> {
        let kinds = self.variant().description().piece_kinds;
        let [black, white] = Color::ALL.map(|color| self.pieces(color));
        let mut of_kind = [SquareSet::EMPTY; Setup::MOST_KINDS];
        for (kind, squares) in of_kind.iter_mut().enumerate().take(kinds.len()).skip(1) {
            *squares = with_board!(self, board => board.of_kind(kind));
        }
        (black | white).iter().map(move |square| {
            let kind = (1..kinds.len()).find(|&kind| of_kind[kind].contains(square));
            let color = Color::ALL[usize::from(white.contains(square))];
            (square, color, &kinds[kind.unwrap_or(0)])
        })
    }

    /// The kind of the piece on `square`.
    pub fn kind_at(&self, square: Square) -> Option<&'static PieceKind> {
        let found = self.each_piece().find(|&(at, ..)| at == square);
        found.map(|(.., kind)| kind)
    }

    /// How the pieces make `color` a winner at once, whoever is to move.
    #[inline]
    pub fn win(&self, color: Color) -> Option<Win> {
        with_board!(self, board => board.win(color))
    }

    /// The end that stands on the board. Most draws need a history: see [`Game`](crate::Game).
    pub fn outcome(&self) -> Option<Outcome> {
        let won = |color| self.win(color).map(|win| Outcome::Won(color, win));
        won(Color::Black).or_else(|| won(Color::White)).or_else(
            || with_board!(self, board => (!board.can_move()).then(|| board.outcome_without_moves())),
        )
    }

    /// The squares that show a win, such as a five in a row. Empty for any other outcome.
    pub fn winning_line(&self) -> SquareSet {
        match self.outcome() {
            Some(Outcome::Won(winner, _)) => with_board!(self, b => b.winning_line(winner)),
            _ => SquareSet::EMPTY,
        }
    }

    /// Every legal move, in no promised order. A position that has an outcome has none.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        if self.outcome().is_none() {
            with_board!(self, board => board.for_each_move(|legal| moves.push(legal)));
        }
        moves
    }

    /// Whether the side to move is obliged to capture.
    pub fn must_capture(&self) -> bool {
        with_board!(self, board => board.must_capture())
    }

    /// Whether a pass is the only legal move.
    pub fn must_pass(&self) -> bool {
        self.variant().has(MoveKind::Pass) && self.legal_moves()[..] == [Move::Pass]
    }

    /// Plays a move and returns the squares of the pieces it captured. An illegal move changes
    /// nothing.
    pub fn play(&mut self, attempt: Move) -> Result<SquareSet, IllegalMove> {
        self.check(attempt)?;
        let opponent = !self.turn();
        let before = self.pieces(opponent);
        *self = self.after(attempt);
        Ok(before - self.pieces(opponent))
    }

    /// The position after a move that is known to be legal. Any other move gives nonsense.
    #[inline]
    #[must_use]
    pub fn after(mut self, legal: Move) -> Self {
        change_board!(self, board => board.after(legal));
        self
    }

    /// Whether a legal move can never be undone.
    pub(crate) fn makes_progress(&self, legal: Move) -> bool {
        with_board!(self, board => board.is_progress(&board.after(legal)))
    }

    fn check(&self, attempt: Move) -> Result<(), IllegalMove> {
        let variant = self.variant();
        if self.outcome().is_some() {
            return Err(IllegalMove::GameOver);
        }
        if !variant.has(attempt.kind()) {
            return Err(IllegalMove::Rule(variant.description().move_form));
        }
        if let Some(&square) = attempt.squares().iter().find(|&&s| !variant.has_square(s)) {
            return Err(IllegalMove::OffBoard(square));
        }
        let own = self.pieces(self.turn());
        if let Some(from) = attempt.from().filter(|&from| !own.contains(from)) {
            return Err(match self.piece_at(from) {
                Some(_) => IllegalMove::OpponentsPiece(from),
                None => IllegalMove::NoPiece(from),
            });
        }
        match attempt {
            Move::Step { from, to } if from == to => Err(IllegalMove::NoMovement),
            Move::Step { to, .. } if own.contains(to) => Err(IllegalMove::Occupied(to)),
            Move::Place(to) if self.piece_at(to).is_some() => Err(IllegalMove::Occupied(to)),
            _ => with_board!(self, board => board.check(attempt)),
        }
    }
}
