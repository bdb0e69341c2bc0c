//! The shapes that moves have as words, before the game is known.

use crate::moves::{JOINERS, leading_squares};

/// From this many squares on, a word is taken for a game's moves even if it ends in a slip.
const LONG_RUN: usize = 4;
/// How transcripts write a pass, longest first.
const PASSES: [&str; 4] = ["pass", "pa", "ps", "--"];

/// How many squares a word names, if it is nothing else, or a long run with a slip.
pub(super) fn count_squares(word: &str) -> usize {
    let mut rest = word;
    let mut count = 0;
    while count < LONG_RUN
        && let Some((_, after)) = leading_squares(rest).next()
    {
        (count, rest) = (count + 1, skip_gap(after));
        if rest.is_empty() {
            return if matches!(after, "" | "*") { count } else { 0 };
        }
    }
    if count == LONG_RUN { count } else { 0 }
}

/// Skips what may stand between the moves of a run. A pass follows from the position.
fn skip_gap(text: &str) -> &str {
    let pass = PASSES.iter().find_map(|pass| {
        let (first, rest) = text.split_at_checked(pass.len())?;
        first.eq_ignore_ascii_case(pass).then_some(rest)
    });
    let text = pass.unwrap_or(text);
    text.strip_prefix(|c| JOINERS.contains(&c) || matches!(c, '+' | '*'))
        .unwrap_or(text)
}

/// Cuts a run into moves of so many squares each. What is left over is the last part.
pub(super) fn parts(word: &str, squares_each: Option<usize>) -> impl Iterator<Item = &str> {
    let each = squares_each.filter(|&each| {
        let count = count_squares(word);
        count >= LONG_RUN || count > 0 && count.is_multiple_of(each)
    });
    let mut rest = word;
    std::iter::from_fn(move || {
        let text = Some(rest).filter(|text| !text.is_empty())?;
        let found = each.and_then(|each| leading_squares(text).nth(each - 1));
        let after = found.map_or("", |(_, after)| after);
        rest = skip_gap(after);
        Some(&text[..text.len() - after.len()])
    })
}

pub(super) fn is_pass(word: &str) -> bool {
    PASSES.iter().any(|pass| pass.eq_ignore_ascii_case(word))
}

/// The numbers of a move such as `11-15`, `9x 18` or `26x17x10`, or of a score.
pub(super) fn numbers(word: &str) -> Option<Vec<u8>> {
    if !word.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let number = |part: &str| {
        let digits = part.trim_matches(' ');
        (digits.len() <= 2 && !digits.starts_with('+')).then(|| digits.parse().ok())?
    };
    let parts = word.trim_end_matches('*').split(is_between_numbers);
    let numbers: Vec<u8> = parts.map(number).collect::<Option<_>>()?;
    (numbers.len() >= 2).then_some(numbers)
}

pub(super) fn is_between_numbers(character: char) -> bool {
    JOINERS.contains(&character) || character == ':'
}

/// Whether a word is a move in some games, and could as well be part of a title.
pub(super) fn could_be_move(word: &str) -> bool {
    count_squares(word) == 1 || is_pass(word) || numbers(word).is_some()
}
