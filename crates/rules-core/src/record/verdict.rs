//! What a record says of its result, and what to believe.

use std::cmp::Ordering;

use super::{Cause, Ending, Reason, draft::Draft, error::excerpt, word};
use crate::{Color, Game, RecordFormat};

/// A result as written. A colour is the source's own name for a side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Claim {
    Wins(Color),
    /// `1-0` or `0-1`.
    Score {
        first_mover_wins: bool,
    },
    /// With no colour, the side to move resigns.
    Resigns(Option<Color>),
    Draw,
    Void,
    Unfinished,
}

/// Turnstone's results. No other source has these words, so they also mark its colours.
const WORDS: [(&str, Claim); 5] = [
    ("black-wins", Claim::Wins(Color::Black)),
    ("white-wins", Claim::Wins(Color::White)),
    ("draw", Claim::Draw),
    ("void", Claim::Void),
    ("unfinished", Claim::Unfinished),
];

impl Claim {
    pub(super) fn parse(word: &str) -> Option<Self> {
        Self::from_own_word(word).or_else(|| {
            Some(
                match &*word
                    .to_ascii_lowercase()
                    .replace(['–', '—', '‑', '−', ':'], "-")
                {
                    "1-0" | "2-0" => Self::Score {
                        first_mover_wins: true,
                    },
                    "0-1" | "0-2" => Self::Score {
                        first_mover_wins: false,
                    },
                    "1/2-1/2" | "½-½" | "0.5-0.5" | "1/2" | "1-1" | "drawn" => Self::Draw,
                    "0-0" => Self::Void,
                    "*" => Self::Unfinished,
                    "resign" | "resigns" | "resigned" => Self::Resigns(None),
                    "black-won" | "red-wins" => Self::Wins(Color::Black),
                    "white-won" => Self::Wins(Color::White),
                    _ => return None,
                },
            )
        })
    }

    /// Reads each side's points, the first mover's first, as in `34-30`.
    pub(super) fn from_points(word: &str) -> Option<Self> {
        let [first, second] = word::numbers(word)?[..] else {
            return None;
        };
        Some(match first.cmp(&second) {
            Ordering::Equal => Self::Draw,
            order => Self::Score {
                first_mover_wins: order.is_gt(),
            },
        })
    }

    pub(super) fn from_own_word(word: &str) -> Option<Self> {
        let found = WORDS.iter().find(|(own, _)| own.eq_ignore_ascii_case(word));
        found.map(|&(_, claim)| claim)
    }
}

/// What Turnstone writes for a result.
pub(super) fn text(ending: Option<Ending>, format: RecordFormat) -> &'static str {
    let claim = match ending {
        None => Claim::Unfinished,
        Some(Ending {
            winner: Some(color),
            ..
        }) => Claim::Wins(color),
        Some(Ending {
            reason: Reason::Aborted,
            ..
        }) => Claim::Void,
        Some(_) => Claim::Draw,
    };
    let word = WORDS.iter().find(|(_, own)| *own == claim);
    match (word.filter(|_| format == RecordFormat::Words), claim) {
        (Some((word, _)), _) => word,
        (None, Claim::Wins(Color::Black)) => "1-0",
        (None, Claim::Wins(Color::White)) => "0-1",
        (None, Claim::Draw) => "1/2-1/2",
        (None, _) => "*",
    }
}

/// How `game` ended. `swaps_colors` says that the source calls the first mover White.
pub(super) fn ending(
    draft: &Draft,
    game: &Game,
    swaps_colors: bool,
) -> Result<Option<Ending>, (usize, Cause)> {
    if let Some(outcome) = game.outcome() {
        return Ok(Some(outcome.into()));
    }
    let mut reason = Reason::Unknown;
    if let Some(tag) = draft.tag("Termination") {
        reason = Reason::from_tag(&tag.value);
        if Reason::ON_THE_BOARD.contains(&reason) {
            return Err((tag.line, Cause::EndingNotReached(reason)));
        }
    }
    let ours = |color: Color| if swaps_colors { !color } else { color };
    // In the other formats a score puts Black first, whoever moves first from a set position.
    let is_in_words = game.start().variant().description().records.format == RecordFormat::Words;
    let first = if is_in_words {
        game.start().turn()
    } else {
        Color::Black
    };
    let mut stated = None;
    let mut score_line = None;
    let mut has_colour = false;
    for (line, claim) in result_tag(draft)?.iter().chain(&draft.claims).copied() {
        match claim {
            Claim::Resigns(_) => reason = Reason::Resignation,
            Claim::Void => reason = Reason::Aborted,
            Claim::Score { .. } => score_line = Some(line),
            _ => {}
        }
        has_colour |= matches!(claim, Claim::Wins(_) | Claim::Resigns(Some(_)));
        let winner = match claim {
            Claim::Wins(color) => Some(ours(color)),
            Claim::Resigns(Some(color)) => Some(!ours(color)),
            Claim::Score {
                first_mover_wins: true,
            } => Some(first),
            Claim::Score {
                first_mover_wins: false,
            } => Some(!first),
            Claim::Draw | Claim::Void => None,
            Claim::Resigns(None) | Claim::Unfinished => continue,
        };
        if *stated.get_or_insert(winner) != winner {
            return Err((line, Cause::ConflictingResults));
        }
    }
    let implied = match reason {
        Reason::Resignation => Some(Some(!game.position().turn())),
        Reason::Agreement | Reason::Aborted => Some(None),
        _ => None,
    };
    // In PGN `1-0` is a win for White, and here White moves second: it could mean either player.
    let names_colors = draft.tag("Black").or(draft.tag("White")).is_some();
    if let Some(line) = score_line
        && is_in_words
        && names_colors
        && !(swaps_colors || has_colour || stated == implied)
    {
        return Err((line, Cause::AmbiguousScore));
    }
    if let (Some(stated), Some(implied)) = (stated, implied)
        && stated.is_some() != implied.is_some()
    {
        return Err((draft.line, Cause::ConflictingResults));
    }
    Ok(stated.or(implied).map(|winner| Ending { winner, reason }))
}

fn result_tag(draft: &Draft) -> Result<Option<(usize, Claim)>, (usize, Cause)> {
    let Some(tag) = draft
        .tag("Result")
        .filter(|tag| !matches!(tag.value.trim(), "" | "?"))
    else {
        return Ok(None);
    };
    let words = tag.value.split([' ', '-']).filter(|word| !word.is_empty());
    let word = words.collect::<Vec<_>>().join("-");
    match Claim::parse(&word).or_else(|| Claim::from_points(&word)) {
        Some(claim) => Ok(Some((tag.line, claim))),
        None => Err((tag.line, Cause::UnknownResult(excerpt(&tag.value)))),
    }
}
