use super::{Reason, pdn, word};
use crate::{IllegalMove, ParseVariantError, PositionError, RecordFormat, Variant};

/// Why one game of a text cannot be read. Its message is one short line, whatever the text holds.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("game {game}, line {line}: {cause}")]
pub struct RecordError {
    /// Which game of the text, from 1.
    pub game: usize,
    /// Which ply of the game, from 1, if a move is at fault.
    pub ply: Option<usize>,
    /// Which line of the text, from 1.
    pub line: usize,
    /// What is wrong.
    pub cause: Cause,
}

/// What is wrong with a game. A `number` is the move's as the record counts, and any text is the
/// record's own, cut short.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum Cause {
    #[error("the record does not name its variant, and its moves fit more than one")]
    AmbiguousVariant,
    #[error("{0:?} is not a variant played here: {ParseVariantError}")]
    UnknownVariant(String),
    #[error("move {number}, {text:?}, is illegal in {variant}: {}", explain(*refusal, text, *variant))]
    IllegalMove {
        number: usize,
        text: String,
        variant: Variant,
        refusal: IllegalMove,
    },
    #[error("move {number}, {text:?}, cannot be read: {}", move_form(*variant))]
    NotAMove {
        number: usize,
        text: String,
        variant: Variant,
    },
    #[error("the start position is not valid: {0}")]
    StartPosition(PositionError),
    #[error("the start position is not valid: square {number} {clause}")]
    NumberedSquare { number: u8, clause: &'static str },
    #[error("a tag is a name and a quoted value on one line, such as [Black \"ada\"]")]
    BrokenTag,
    #[error("the comment that opens with {0} is never closed")]
    UnclosedComment(char),
    #[error("{0:?} is not a result, such as black-wins, white-wins, draw or unfinished")]
    UnknownResult(String),
    #[error("the record gives two different results")]
    ConflictingResults,
    #[error("the score does not say which player won: write black-wins or white-wins")]
    AmbiguousScore,
    #[error("the record claims an ending by {}, which its moves do not reach", .0.name())]
    EndingNotReached(Reason),
    #[error("the file is not text, or is UTF-16 without a byte-order mark: save it as UTF-8")]
    NotText,
}

/// Where the record numbers its squares, so does the refusal.
fn explain(mut refusal: IllegalMove, text: &str, variant: Variant) -> String {
    let sentence = refusal.to_string();
    match refusal
        .square_mut()
        .filter(|_| word::numbers(text).is_some())
    {
        Some(&mut square) => {
            let both = format!("{} ({square})", pdn::number(variant, square));
            sentence.replace(&square.to_string(), &both)
        }
        None => sentence,
    }
}

fn move_form(variant: Variant) -> &'static str {
    match variant.description().records.format {
        RecordFormat::Pdn { .. } => {
            "a move is the numbers of its squares, such as 11-15 or 11x18x27"
        }
        _ => variant.description().move_form,
    }
}

/// As much of an outside text as an error may quote.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(24) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}
