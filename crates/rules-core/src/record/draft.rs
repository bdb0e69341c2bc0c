//! Gathers tokens into games, as far as the text itself marks where one ends.

use std::{iter, mem};

use super::{Cause, tag, token::Token, verdict::Claim};
use crate::Move;

/// A game as written, with nothing checked yet.
#[derive(Default)]
pub(super) struct Draft<'a> {
    /// The line it starts on.
    pub line: usize,
    pub tags: Vec<Tag<'a>>,
    pub is_link: bool,
    pub plies: Vec<Ply<'a>>,
    /// The results that follow the moves, each with its line.
    pub claims: Vec<(usize, Claim)>,
    /// The first thing that could not be scanned, with its line.
    pub broken: Option<(usize, Cause)>,
}

pub(super) struct Tag<'a> {
    pub line: usize,
    pub name: &'a str,
    pub value: String,
}

/// A word that stands where a move should.
pub(super) struct Ply<'a> {
    pub line: usize,
    pub text: &'a str,
    pub parsed: Option<Move>,
    /// The move number written just before it, and whether that was `12...`.
    pub number: Option<(usize, bool)>,
    pub gap: Gap,
}

/// What lies between a ply and the one before it, beyond space and line ends.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    BlankLine,
    Title,
}

impl<'a> Draft<'a> {
    pub(super) fn tag(&self, name: &str) -> Option<&Tag<'a>> {
        self.tags
            .iter()
            .find(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn start_tag(&self) -> Option<&Tag<'a>> {
        self.tag("Position").or(self.tag("FEN"))
    }

    fn is_empty(&self) -> bool {
        self.tags.is_empty() && !self.is_past_tags() && self.broken.is_none()
    }

    fn is_past_tags(&self) -> bool {
        let has_open_comment = matches!(self.broken, Some((_, Cause::UnclosedComment(_))));
        self.is_link || !self.plies.is_empty() || !self.claims.is_empty() || has_open_comment
    }
}

pub(super) fn drafts<'a>(
    mut tokens: impl Iterator<Item = (usize, Token<'a>)>,
) -> impl Iterator<Item = Draft<'a>> {
    let mut builder = DraftBuilder::default();
    iter::from_fn(move || {
        tokens
            .find_map(|(line, token)| builder.feed(line, token))
            .or_else(|| builder.finish())
    })
}

#[derive(Default)]
struct DraftBuilder<'a> {
    draft: Draft<'a>,
    has_result_tag: bool,
    /// What the next ply will carry.
    number: Option<(usize, bool)>,
    gap: Gap,
    /// A doubtful line between games. It is a title, unless unnumbered moves go on from it.
    doubt: Option<(usize, &'a str)>,
}

impl<'a> DraftBuilder<'a> {
    /// Takes a token, and returns the game before if the token opens another.
    fn feed(&mut self, line: usize, token: Token<'a>) -> Option<Draft<'a>> {
        let finished = self.opens_game(&token).then(|| self.finish()).flatten();
        if self.draft.is_empty() {
            self.draft.line = line;
        }
        match token {
            Token::Tag(name, value) => {
                (self.number, self.doubt) = (None, None);
                self.has_result_tag |= name.eq_ignore_ascii_case("Result");
                self.draft.tags.push(Tag { line, name, value });
            }
            Token::Link => (self.draft.is_link, self.number, self.doubt) = (true, None, None),
            Token::Number { value, is_reply } => self.number = Some((value, is_reply)),
            Token::Move(text, parsed) => self.push_ply(line, text, Some(parsed)),
            Token::Doubtful(text) if self.draft.is_empty() || !self.draft.claims.is_empty() => {
                self.doubt.get_or_insert((line, text));
            }
            Token::Word(text) | Token::Doubtful(text) => self.push_ply(line, text, None),
            Token::Claim(_) if self.draft.is_empty() => {}
            Token::Claim(claim) => {
                self.number = None;
                self.draft.claims.push((line, claim));
            }
            Token::Broken(cause) => {
                self.draft.broken.get_or_insert((line, cause));
            }
            Token::Blank => self.gap = self.gap.max(Gap::BlankLine),
            Token::Title { .. } => (self.gap, self.number) = (Gap::Title, None),
        }
        finished
    }

    fn opens_game(&self, token: &Token) -> bool {
        let draft = &self.draft;
        match token {
            Token::Tag(name, _) => draft.is_past_tags() || self.repeats_a_tag(name),
            Token::Link | Token::Broken(Cause::BrokenTag) | Token::Title { opens_game: true } => {
                draft.is_past_tags()
            }
            Token::Move(..) | Token::Word(_) => {
                // Some write `1.` before both moves of the first pair.
                let starts_again = self.number == Some((1, false)) && draft.plies.len() > 1;
                starts_again || !draft.claims.is_empty()
            }
            _ => false,
        }
    }

    /// Whether the tags of a game with no moves have run into those of the next.
    fn repeats_a_tag(&self, name: &str) -> bool {
        if tag::is_reserved(name) {
            return self.draft.tag(name).is_some();
        }
        self.has_result_tag
            && self
                .draft
                .tags
                .first()
                .is_some_and(|first| first.name == name)
    }

    fn push_ply(&mut self, line: usize, text: &'a str, parsed: Option<Move>) {
        if let Some((line, text)) = self.doubt.take()
            && !matches!(self.number, Some((1, false)))
        {
            self.draft.plies.push(Ply {
                line,
                text,
                parsed: None,
                number: None,
                gap: Gap::None,
            });
        }
        let number = self.number.take();
        let gap = mem::take(&mut self.gap);
        self.draft.plies.push(Ply {
            line,
            text,
            parsed,
            number,
            gap,
        });
    }

    fn finish(&mut self) -> Option<Draft<'a>> {
        self.has_result_tag = false;
        Some(mem::take(&mut self.draft)).filter(|draft| !draft.is_empty())
    }
}
