//! Turns a draft into a record: finds its variant, plays its moves and gives it our colours.

use super::{
    Cause, Record, RecordError,
    draft::{Draft, Ply},
    error::excerpt,
    orientation::Orientation,
    tag,
    verdict::{self, Claim},
};
use crate::{Color, Game, IllegalMove, Position, PositionError, Variant};

const HASAMI: [Variant; 2] = [Variant::HasamiClassic, Variant::HasamiModern];

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Turnstone,
    LittleGolem,
    Trmph,
    Unknown,
}

/// A [`RecordError`] that does not yet know which game it is in.
struct Fault {
    ply: Option<usize>,
    line: usize,
    cause: Cause,
}

pub(super) fn judge(
    draft: &Draft,
    game: usize,
    variant: Option<Variant>,
) -> Result<Record, RecordError> {
    record(draft, variant).map_err(|Fault { ply, line, cause }| RecordError {
        game,
        ply,
        line,
        cause,
    })
}

fn record(draft: &Draft, fallback: Option<Variant>) -> Result<Record, Fault> {
    if let Some(broken) = &draft.broken {
        return Err(broken.clone().into());
    }
    let source = Source::of(draft);
    let mut games = Vec::new();
    let mut faults = Vec::new();
    for variant in candidates(draft, source, fallback)? {
        match replay(draft, source, variant) {
            Ok(game) => games.push(game),
            Err(fault) => faults.push(fault),
        }
    }
    let ambiguous = Fault::from((draft.line, Cause::AmbiguousVariant));
    let game = match games.pop() {
        Some(game) if games.is_empty() => game,
        Some(_) => return Err(ambiguous),
        None => {
            return Err(faults
                .into_iter()
                .max_by_key(Fault::progress)
                .unwrap_or(ambiguous));
        }
    };
    let swaps_colors = source.calls_first_mover_white(draft, &game);
    let [black, white] = Color::ALL.map(|color| {
        let tag = draft.tag(if swaps_colors { !color } else { color }.name());
        match tag.map_or("", |tag| &tag.value) {
            name if source == Source::Turnstone => name.to_owned(),
            "?" => String::new(),
            name => name.trim().to_owned(),
        }
    });
    let others = draft.tags.iter().filter(|tag| !tag::is_reserved(tag.name));
    Ok(Record {
        black,
        white,
        tags: others
            .map(|tag| (tag.name.to_owned(), tag.value.clone()))
            .collect(),
        ending: verdict::ending(draft, &game, swaps_colors)?,
        game,
    })
}

impl Source {
    fn of(draft: &Draft) -> Self {
        let value = |name| draft.tag(name).map_or("", |tag| tag.value.trim());
        // First, because a game brought from Little Golem keeps its Site when we write it.
        if Claim::from_own_word(value("Result")).is_some() {
            Self::Turnstone
        } else if squeeze(value("Site")).contains("littlegolem") {
            Self::LittleGolem
        } else if draft.is_link {
            Self::Trmph
        } else {
            Self::Unknown
        }
    }

    fn calls_first_mover_white(self, draft: &Draft, game: &Game) -> bool {
        if self != Self::Unknown {
            return self == Self::LittleGolem;
        }
        // Little Golem's shape without its Site: Breakthrough from rank 2, with White named first.
        let variant = Variant::Breakthrough;
        let mut names = draft.tags.iter().map(|tag| tag.name.to_ascii_lowercase());
        let has_our_code = draft
            .tag("Variant")
            .is_some_and(|tag| tag.value.eq_ignore_ascii_case(variant.code()));
        *game.start() == Position::start(variant)
            && draft.plies.first().and_then(|ply| ply.parsed) == game.moves().first().copied()
            && names
                .find(|name| name == "black" || name == "white")
                .is_some_and(|name| name == "white")
            && !has_our_code
    }
}

/// Only the letters and digits, in lower case.
fn squeeze(text: &str) -> String {
    text.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}

/// The variants that the source leaves possible.
fn candidates(
    draft: &Draft,
    source: Source,
    fallback: Option<Variant>,
) -> Result<Vec<Variant>, Fault> {
    let Some(tag) = draft
        .tag("Variant")
        .filter(|tag| !squeeze(&tag.value).is_empty())
    else {
        return Ok(match (source, fallback) {
            (Source::LittleGolem | Source::Trmph, _) => vec![Variant::Breakthrough],
            (_, Some(variant)) => vec![variant],
            (_, None) => Variant::ALL.to_vec(),
        });
    };
    let name = squeeze(&tag.value);
    let is_named = |v: &&Variant| [v.code(), v.slug(), v.name()].map(squeeze).contains(&name);
    if let Some(&variant) = Variant::ALL.iter().find(is_named) {
        return Ok(vec![variant]);
    }
    match (name.trim_start_matches("breakthrough"), fallback) {
        ("size8" | "8x8" | "8", _) => Ok(vec![Variant::Breakthrough]),
        ("hasami" | "hasamishogi", Some(variant)) if HASAMI.contains(&variant) => Ok(vec![variant]),
        ("hasami" | "hasamishogi", _) => Ok(HASAMI.to_vec()),
        _ => Err((tag.line, Cause::UnknownVariant(excerpt(&tag.value))).into()),
    }
}

fn replay(draft: &Draft, source: Source, variant: Variant) -> Result<Game, Fault> {
    let start_tag = draft.start_tag();
    let start = match start_tag {
        Some(tag) => Position::parse(variant, &tag.value)
            .map_err(|error| (tag.line, Cause::StartPosition(error)))?,
        None => Position::start(variant),
    };
    let orientation = match draft.plies.first() {
        Some(first) if source == Source::Unknown && start_tag.is_none() => {
            Orientation::of(first.parsed, variant)
        }
        _ => Orientation::Upright,
    };
    let mut game = Game::new(start);
    for (index, ply) in draft.plies.iter().enumerate() {
        let refusal = match ply
            .parsed
            .map(|written| game.play(orientation.upright(written)))
        {
            Some(Ok(_)) => continue,
            Some(Err(refusal)) => Some(orientation.as_written(refusal)),
            None => None,
        };
        let number = move_number(&draft.plies[..=index], start.turn());
        let text = excerpt(ply.text);
        let cause = match refusal {
            Some(refusal) => Cause::IllegalMove {
                number,
                text,
                variant,
                refusal,
            },
            None => Cause::NotAMove { number, text },
        };
        return Err(Fault {
            ply: Some(index + 1),
            line: ply.line,
            cause,
        });
    }
    Ok(game)
}

/// The number of the last of `plies`: counted in pairs from the last number that was written.
fn move_number(plies: &[Ply], first_mover: Color) -> usize {
    let mut back = plies.iter().rev().enumerate();
    let (since, (number, is_reply)) = back
        .find_map(|(since, ply)| Some((since, ply.number?)))
        .unwrap_or((plies.len() - 1, (1, first_mover == Color::White)));
    number + (since + usize::from(is_reply)) / 2
}

impl Fault {
    /// When no variant fits, the one that came nearest explains best.
    fn progress(&self) -> (Option<usize>, bool) {
        let suggests_another_board = matches!(
            self.cause,
            Cause::StartPosition(PositionError::RankCount { .. })
                | Cause::IllegalMove {
                    refusal: IllegalMove::NoPiece(_) | IllegalMove::OffBoard(_),
                    ..
                }
        );
        (self.ply, !suggests_another_board)
    }
}

impl From<(usize, Cause)> for Fault {
    fn from((line, cause): (usize, Cause)) -> Self {
        Self {
            ply: None,
            line,
            cause,
        }
    }
}
