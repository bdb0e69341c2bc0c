//! What each word of a record means.

use super::{Cause, error::excerpt, verdict::Claim, word};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token<'a> {
    Tag(&'a str, String),
    /// The address part of a trmph link. Its moves follow.
    Link,
    /// `12.`, or `12...` before the second move of a pair.
    Number {
        value: usize,
        is_reply: bool,
    },
    /// A move, or several that run together. Only its game can read it.
    Move(&'a str),
    /// The only word on its line, which is a move or else a title, such as `11-15` or `B2`.
    Lone(&'a str),
    Claim(Claim),
    /// Any other word.
    Word(&'a str),
    Broken(Cause),
    /// A line with nothing on it.
    Blank,
    /// A line of prose.
    Title {
        opens_game: bool,
    },
    /// A line of prose that may instead be mistyped moves, with its first word.
    Doubtful(&'a str),
}

/// Appends what `word` holds: `1.e2e3` is two tokens, and `!?` is none.
pub(super) fn read_word<'a>(word: &'a str, tokens: &mut Vec<Token<'a>>) {
    if let Some(claim) = Claim::parse(word) {
        return tokens.push(Token::Claim(claim));
    }
    if read_link(word, tokens) {
        return;
    }
    let word = read_number(word, tokens);
    let bare = without_marks(word);
    let is_glyph = bare
        .strip_prefix('$')
        .is_some_and(|n| n.parse::<u8>().is_ok());
    if let Some(claim) = Claim::parse(bare) {
        tokens.push(Token::Claim(claim));
    } else if word::count_squares(bare) >= 2 {
        tokens.push(Token::Move(bare));
    } else if let Some(run) = signed_run(bare) {
        tokens.push(Token::Move(run));
    } else if !is_glyph && bare.contains(char::is_alphanumeric) {
        tokens.push(Token::Word(word));
    }
}

pub(super) fn without_marks(word: &str) -> &str {
    word.trim_end_matches(['!', '?', '+', '#', '.'])
}

/// The moves of `+d3-c3+c4:`, as Logistello writes a game before its score.
pub(super) fn signed_run(word: &str) -> Option<&str> {
    let run = word.strip_prefix('+')?.trim_end_matches(':');
    (word::count_squares(run) > 2).then_some(run)
}

/// Takes a move number off the front of `word`.
fn read_number<'a>(word: &'a str, tokens: &mut Vec<Token<'a>>) -> &'a str {
    if word::numbers(without_marks(word)).is_some() {
        return word;
    }
    let marked = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = marked.trim_start_matches(['.', '…', ':']);
    let marks = &marked[..marked.len() - rest.len()];
    match word[..word.len() - marked.len()].parse::<u16>() {
        Ok(value) if !marks.is_empty() || rest.is_empty() || word::count_squares(rest) >= 2 => {
            tokens.push(Token::Number {
                value: value.into(),
                is_reply: marks.len() > 1,
            });
            rest
        }
        _ if marked == word => rest,
        _ => word,
    }
}

/// Reads `…/board#8,`. The scanner has ended the word at the comma.
fn read_link<'a>(word: &'a str, tokens: &mut Vec<Token<'a>>) -> bool {
    let Some((address, size)) = word.rsplit_once('#') else {
        return false;
    };
    if !address.to_ascii_lowercase().ends_with("board") || size.is_empty() {
        return false;
    }
    tokens.push(Token::Link);
    if size != "8" {
        let board = excerpt(&format!("board#{size}"));
        tokens.push(Token::Broken(Cause::UnknownVariant(board)));
    }
    true
}

/// Appends the moves of a link, so that a link cut short fails at its last move.
pub(super) fn read_link_moves<'a>(word: &'a str, tokens: &mut Vec<Token<'a>>) {
    let mut rest = word;
    while let Some((first, after)) = rest.split_at_checked(4)
        && word::count_squares(first) == 2
    {
        tokens.push(Token::Move(first));
        rest = after;
    }
    if rest.contains(char::is_alphanumeric) {
        tokens.push(Token::Word(rest));
    }
}
