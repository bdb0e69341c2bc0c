//! Game records: PGN-style text, PDN, transcripts, Little Golem's, trmph links, OpenSpiel and bare lists.
//!
//! ```
//! use turnstone_rules_core::{Color, Variant, record};
//!
//! let game = record::read("1. e2-e3 d7-d6 2. resign", None).next().unwrap()?;
//! assert_eq!(game.game.position().variant(), Variant::Breakthrough);
//! assert_eq!(game.ending.unwrap().winner, Some(Color::White));
//! assert!(game.to_string().ends_with("1. e2e3 d7d6 white-wins\n\n"));
//! # Ok::<(), record::RecordError>(())
//! ```

// In the order that a text passes through them: scanner, prose, draft, split, judge, replay.
mod draft;
mod ending;
mod error;
mod judge;
mod orientation;
mod pdn;
mod prose;
mod reader;
mod replay;
mod scanner;
mod split;
mod tag;
mod token;
mod verdict;
mod word;
mod write;

pub use ending::{Ending, Reason};
pub use error::{Cause, RecordError};

use crate::{Game, Variant};

/// A game with its players and result. Colours are always Turnstone's (Black moves
/// first), whatever the source called them. It displays as text that [`read`] reads back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    /// Who played Black. Empty if unknown.
    pub black: String,
    /// Who played White. Empty if unknown.
    pub white: String,
    /// The other tags, in order. A name is ASCII letters, digits and `_`. Writing puts `_` for any
    /// other character, and before a name that the record's own fields use, such as `Result`.
    pub tags: Vec<(String, String)>,
    /// The start position and the moves.
    pub game: Game,
    /// `None` if unfinished. The board's own outcome wins over what a text claims.
    pub ending: Option<Ending>,
}

/// The text of a file in UTF-8, in UTF-16 with its byte-order mark, or in Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    // A byte-order mark overrules this choice.
    let encoding = str::from_utf8(bytes).map_or(encoding_rs::WINDOWS_1252, |_| encoding_rs::UTF_8);
    encoding.decode(bytes).0.into_owned()
}

/// Reads each game of `text` and checks its moves. An error fails its own game only.
///
/// `variant` is for the games whose source does not say which they are.
pub fn read(
    text: &str,
    variant: Option<Variant>,
) -> impl Iterator<Item = Result<Record, RecordError>> {
    let refusal = text
        .chars()
        .take(2)
        .any(|each| each == '\0')
        .then_some(RecordError {
            game: 1,
            ply: None,
            line: 1,
            cause: Cause::NotText,
        });
    let text = if refusal.is_some() { "" } else { text };
    let games = draft::drafts(scanner::Scanner::new(text).flat_map(prose::sift))
        .flat_map(move |draft| split::games(draft, variant))
        .zip(1..)
        .map(move |(draft, number)| judge::judge(&draft, number, variant));
    refusal.map(Err).into_iter().chain(games)
}
