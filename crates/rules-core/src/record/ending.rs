use crate::{Color, Draw, Outcome, Win};

/// How a game ended, on the board or off it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ending {
    /// `None` if the game was drawn or aborted.
    pub winner: Option<Color>,
    /// Why it ended.
    pub reason: Reason,
}

/// Why a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reason {
    /// See [`Win::FiveInARow`].
    FiveInARow,
    /// See [`Win::Captures`].
    Captures,
    /// See [`Win::FarRow`].
    FarRow,
    /// See [`Win::NoMoves`] and [`Draw::NoMoves`].
    NoMoves,
    /// See [`Win::PieceCount`] and [`Draw::PieceCount`].
    PieceCount,
    /// The loser resigned.
    Resignation,
    /// The loser's clock ran out.
    Timeout,
    /// The loser forfeited.
    Forfeit,
    /// The players agreed a draw.
    Agreement,
    /// See [`Draw::Repetition`].
    Repetition,
    /// See [`Draw::MoveLimit`].
    MoveLimit,
    /// See [`Draw::NoProgress`].
    NoProgress,
    /// The game was called off.
    Aborted,
    /// The record gives a result and no cause.
    Unknown,
}

impl Reason {
    pub(super) const ON_THE_BOARD: [Self; 8] = [
        Self::PieceCount,
        Self::NoProgress,
        Self::FiveInARow,
        Self::Captures,
        Self::FarRow,
        Self::NoMoves,
        Self::Repetition,
        Self::MoveLimit,
    ];

    /// The reason as one word, such as `five_in_a_row`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::FiveInARow => "five_in_a_row",
            Self::Captures => "captures",
            Self::FarRow => "far_row",
            Self::NoMoves => "no_moves",
            Self::PieceCount => "piece_count",
            Self::NoProgress => "no_progress",
            Self::Resignation => "resignation",
            Self::Timeout => "timeout",
            Self::Forfeit => "forfeit",
            Self::Agreement => "agreement",
            Self::Repetition => "repetition",
            Self::MoveLimit => "move_limit",
            Self::Aborted => "aborted",
            Self::Unknown => "unknown",
        }
    }

    /// Reads a Termination tag, Turnstone's or PGN's.
    pub(super) fn from_tag(value: &str) -> Self {
        match &*value.trim().to_ascii_lowercase().replace([' ', '-'], "_") {
            "resignation" | "resign" => Self::Resignation,
            "timeout" | "time_forfeit" => Self::Timeout,
            "forfeit" | "abandoned" => Self::Forfeit,
            "agreement" => Self::Agreement,
            "aborted" => Self::Aborted,
            other => Self::ON_THE_BOARD
                .into_iter()
                .find(|reason| reason.name() == other)
                .unwrap_or(Self::Unknown),
        }
    }
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        let reason = match outcome {
            Outcome::Won(_, Win::FiveInARow) => Reason::FiveInARow,
            Outcome::Won(_, Win::Captures) => Reason::Captures,
            Outcome::Won(_, Win::FarRow) => Reason::FarRow,
            Outcome::Won(_, Win::NoMoves) | Outcome::Drawn(Draw::NoMoves) => Reason::NoMoves,
            Outcome::Won(_, Win::PieceCount) | Outcome::Drawn(Draw::PieceCount) => {
                Reason::PieceCount
            }
            Outcome::Drawn(Draw::NoProgress) => Reason::NoProgress,
            Outcome::Drawn(Draw::Repetition) => Reason::Repetition,
            Outcome::Drawn(Draw::MoveLimit) => Reason::MoveLimit,
        };
        Self {
            winner: outcome.winner(),
            reason,
        }
    }
}
