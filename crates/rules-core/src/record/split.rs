//! Finds where one bare list ends and the next begins. A line end or a blank line may as well be
//! inside a game, so the moves decide.

use std::mem;

use super::{
    draft::{Draft, Gap, Ply},
    reader::Reader,
    word,
};
use crate::{Move, Position, Variant};

/// Fewer legal plies than this could be a slip in the middle of a game that looks like an opening.
const CONVINCING_OPENING: usize = 3;

/// `named` is the game that the caller expects.
pub(super) fn games(mut draft: Draft<'_>, named: Option<Variant>) -> Vec<Draft<'_>> {
    if draft.start_tag().is_some() {
        return vec![draft];
    }
    let mut games = Vec::new();
    for start in later_starts(&draft, named).into_iter().rev() {
        let plies = draft.plies.split_off(start);
        let line = plies[0].line;
        games.push(Draft {
            line,
            plies,
            claims: mem::take(&mut draft.claims),
            broken: draft.broken.take_if(|(at, _)| *at >= line),
            ..Draft::default()
        });
    }
    games.push(draft);
    games.reverse();
    games
}

/// The index of each ply that opens a game, but for the first.
fn later_starts(draft: &Draft, named: Option<Variant>) -> Vec<usize> {
    // Where moves are numbered, the numbers tell where a game starts.
    let last_numbered = draft.plies.iter().rposition(|ply| ply.number.is_some());
    let is_bare = draft.tags.is_empty() && last_numbered.is_none();
    let mut starts = Vec::new();
    let mut boards = Vec::new();
    let has_runs = draft.plies.iter().any(Ply::is_run);
    for (start, block) in blocks(&draft.plies, has_runs) {
        let opening = |variant| {
            (
                Position::start(variant),
                Reader::opening_with(variant, block[0].text),
            )
        };
        let is_possible = |variant: &Variant| {
            variant.description().records.is_known_by_moves || Some(*variant) == named
        };
        let mut fresh = Variant::ALL
            .iter()
            .copied()
            .filter(is_possible)
            .map(opening)
            .collect();
        let as_new = play(&mut fresh, block);
        let as_sequel = play(&mut boards, block);
        let is_convincing = match block[0].gap {
            Gap::Title if is_bare => as_new > 0,
            Gap::None if !is_bare && starts.is_empty() => false,
            // Two moves in one word, as a list of openings has them.
            _ if is_bare && has_runs && as_new > block.len() => true,
            _ => as_new >= CONVINCING_OPENING && last_numbered < Some(start),
        };
        if start == 0 {
            boards = fresh;
        } else if as_new > as_sequel && is_convincing {
            starts.push(start);
            boards = fresh;
        }
    }
    starts
}

/// Cuts the plies wherever a game could start: after a gap, at a line of several moves, and at a line
/// of one word where moves are run together.
fn blocks<'a>(
    plies: &'a [Ply<'a>],
    has_runs: bool,
) -> impl Iterator<Item = (usize, &'a [Ply<'a>])> {
    let could_start = move |index: usize| {
        let Ply { line, gap, .. } = plies[index];
        let is_long = plies
            .get(index + CONVINCING_OPENING - 1)
            .is_some_and(|ply| ply.line == line)
            || plies[index].is_run();
        let is_alone = plies.get(index + 1).is_none_or(|next| next.line != line);
        gap != Gap::None || (is_long || is_alone && has_runs) && plies[index - 1].line != line
    };
    let mut start = 0;
    (1..=plies.len())
        .filter(move |&end| end == plies.len() || could_start(end))
        .map(move |end| (start, &plies[mem::replace(&mut start, end)..end]))
}

/// Keeps the boards on which all of `block` is legal, and counts the most moves that any could play.
fn play(boards: &mut Vec<(Position, Reader)>, block: &[Ply]) -> usize {
    let mut most = 0;
    boards.retain_mut(|(position, reader)| {
        let reader = *reader;
        let mut played = 0;
        let mut is_legal = |part| {
            if position.must_pass() {
                *position = position.after(Move::Pass);
            }
            let read = reader.read(part, position);
            let is_legal = read.is_ok_and(|read| position.play(read).is_ok());
            played += usize::from(is_legal);
            is_legal || word::is_pass(part)
        };
        let is_whole = block
            .iter()
            .all(|ply| ply.is_readable && reader.parts(ply.text).all(&mut is_legal));
        most = most.max(played);
        is_whole
    });
    most
}
