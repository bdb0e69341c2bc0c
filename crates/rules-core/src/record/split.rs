//! Finds where one bare list ends and the next begins. A line end or a blank line may as well be
//! inside a game, so the moves decide.

use std::mem;

use super::{
    draft::{Draft, Gap, Ply},
    orientation::Orientation,
};
use crate::{Position, Variant};

/// Fewer legal plies than this could be a slip in the middle of a game that looks like an opening.
const CONVINCING_OPENING: usize = 3;

pub(super) fn games(mut draft: Draft<'_>) -> Vec<Draft<'_>> {
    if draft.start_tag().is_some() {
        return vec![draft];
    }
    let mut games = Vec::new();
    for start in later_starts(&draft).into_iter().rev() {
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
fn later_starts(draft: &Draft) -> Vec<usize> {
    // Where moves are numbered, the numbers tell where a game starts.
    let last_numbered = draft.plies.iter().rposition(|ply| ply.number.is_some());
    let is_bare = draft.tags.is_empty() && last_numbered.is_none();
    let mut starts = Vec::new();
    let mut boards = Vec::new();
    for (start, block) in blocks(&draft.plies) {
        let opening = |&variant| {
            (
                Position::start(variant),
                Orientation::of(block[0].parsed, variant),
            )
        };
        let mut fresh = Variant::ALL.iter().map(opening).collect();
        let as_new = play(&mut fresh, block);
        let as_sequel = play(&mut boards, block);
        let is_convincing = match block[0].gap {
            Gap::Title if is_bare => as_new > 0,
            Gap::None if !is_bare && starts.is_empty() => false,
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

/// Cuts the plies wherever a game could start: after a gap, and at a line of several moves.
fn blocks<'a>(plies: &'a [Ply<'a>]) -> impl Iterator<Item = (usize, &'a [Ply<'a>])> {
    let could_start = move |index: usize| {
        let Ply { line, gap, .. } = plies[index];
        let is_long = plies
            .get(index + CONVINCING_OPENING - 1)
            .is_some_and(|ply| ply.line == line);
        gap != Gap::None || is_long && plies[index - 1].line != line
    };
    let mut start = 0;
    (1..=plies.len())
        .filter(move |&end| end == plies.len() || could_start(end))
        .map(move |end| (start, &plies[mem::replace(&mut start, end)..end]))
}

/// Keeps the boards on which all of `block` is legal, and counts the plies that any could play.
fn play(boards: &mut Vec<(Position, Orientation)>, block: &[Ply]) -> usize {
    let is_legal = |ply: &&Ply| {
        boards.retain_mut(|(position, orientation)| {
            ply.parsed
                .is_some_and(|written| position.play(orientation.upright(written)).is_ok())
        });
        !boards.is_empty()
    };
    block.iter().take_while(is_legal).count()
}
