//! Turns a draft into a record: finds its variant, plays its moves and gives it our colours.

use super::{
    Cause, Record, RecordError,
    draft::Draft,
    error::excerpt,
    orientation::Orientation,
    reader::Reader,
    replay::{Fault, replay},
    tag,
    verdict::{self, Claim},
};
use crate::{Color, Game, Position, RecordFormat, Variant};

/// The game that Little Golem's exports and trmph's links hold.
const OF_OTHER_SITES: Variant = Variant::Breakthrough;

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Turnstone,
    LittleGolem,
    Trmph,
    Unknown,
}

pub(super) fn judge(
    draft: &Draft,
    game: usize,
    variant: Option<Variant>,
) -> Result<Record, RecordError> {
    record(draft, variant).map_err(
        |Fault {
             ply, line, cause, ..
         }| RecordError {
            game,
            ply,
            line,
            cause,
        },
    )
}

fn record(draft: &Draft, fallback: Option<Variant>) -> Result<Record, Fault> {
    if let Some(broken) = &draft.broken {
        return Err(broken.clone().into());
    }
    let source = Source::of(draft);
    let mut games = Vec::new();
    let mut faults = Vec::new();
    for variant in candidates(draft, source, fallback)? {
        match replay(draft, variant, source == Source::Unknown) {
            Ok(game) => games.push(game),
            Err(fault) => faults.push((variant, fault)),
        }
    }
    let ambiguous = Fault::from((draft.line, Cause::AmbiguousVariant));
    let game = match games.pop() {
        Some(game) if games.is_empty() => game,
        Some(_) => return Err(ambiguous),
        None => {
            let nearest = faults
                .into_iter()
                .max_by_key(|(variant, fault)| (fault.progress(), *variant == Variant::DEFAULT));
            return Err(nearest.map_or(ambiguous, |(_, fault)| fault));
        }
    };
    let format = game.start().variant().description().records.format;
    let swaps_colors =
        format == RecordFormat::Words && source.calls_first_mover_white(draft, &game);
    let red = draft
        .tag("Red")
        .filter(|_| tag::is_reserved_in(format, "Red"));
    let [black, white] = Color::ALL.map(|color| {
        let tag = draft.tag(if swaps_colors { !color } else { color }.name());
        let tag = tag.or(red.filter(|_| color == Color::Black));
        match tag.map_or("", |tag| &tag.value) {
            name if source == Source::Turnstone => name.to_owned(),
            "?" => String::new(),
            name => name.trim().to_owned(),
        }
    });
    let others = draft
        .tags
        .iter()
        .filter(|tag| !tag::is_reserved_in(format, tag.name));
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
        let variant = OF_OTHER_SITES;
        let mut names = draft.tags.iter().map(|tag| tag.name.to_ascii_lowercase());
        let has_our_code = draft
            .tag("Variant")
            .is_some_and(|tag| tag.value.eq_ignore_ascii_case(variant.code()));
        *game.start() == Position::start(variant)
            && draft.plies.first().is_none_or(|first| {
                Reader::opening_with(variant, first.text).orientation == Orientation::Upright
            })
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
    let Some((line, name)) = name_of_game(draft) else {
        let is_known = |variant: &Variant| variant.description().records.is_known_by_moves;
        return Ok(match (source, fallback) {
            (Source::LittleGolem | Source::Trmph, _) => vec![OF_OTHER_SITES],
            (_, Some(variant)) => vec![variant],
            (_, None) => Variant::ALL.iter().copied().filter(is_known).collect(),
        });
    };
    let squeezed = squeeze(&name);
    let is_named = |variant: &Variant| {
        let game = variant.description();
        let game_type = match game.records.format {
            RecordFormat::Pdn { game_type } => format!("GameType {game_type}"),
            _ => String::new(),
        };
        let own = [game.code, game.slug, game.name, &game_type];
        own.iter()
            .chain(game.records.other_names)
            .any(|each| squeeze(each) == squeezed)
    };
    let named: Vec<_> = Variant::ALL.iter().copied().filter(is_named).collect();
    match fallback {
        _ if named.is_empty() => Err((line, Cause::UnknownVariant(excerpt(&name))).into()),
        Some(variant) if named.contains(&variant) => Ok(vec![variant]),
        _ => Ok(named),
    }
}

/// What the tags call the game, and on which line. PDN gives it a number.
fn name_of_game(draft: &Draft) -> Option<(usize, String)> {
    let numbered = draft.tag("GameType").and_then(|tag| {
        let number: u8 = tag.value.split(',').next()?.trim().parse().ok()?;
        Some((tag.line, format!("GameType {number}")))
    });
    let named = draft
        .tag("Variant")
        .filter(|tag| !squeeze(&tag.value).is_empty());
    numbered.or(named.map(|tag| (tag.line, tag.value.clone())))
}
