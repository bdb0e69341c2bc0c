//! Gathers tokens into games, as far as the text itself marks where one ends.

use std::{iter, mem};

use super::{Cause, tag, token::Token, verdict::Claim, word};

/// A word of more squares than this holds several moves, or one chain.
const ONE_MOVE: usize = 2;
const LONGEST_MOVE: usize = 3 * crate::Move::MOST_SQUARES;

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
    /// False for the first word of a line that is no list of moves, whatever that word is.
    pub is_readable: bool,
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

impl Ply<'_> {
    pub(super) fn is_run(&self) -> bool {
        word::count_squares(self.text) > ONE_MOVE
    }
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
            .or_else(|| {
                builder.keep_lone_move();
                builder.finish()
            })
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
    /// A lone word before any move. It is a title if other moves, or none of its kind, follow.
    lone: Option<(usize, &'a str)>,
}

impl<'a> DraftBuilder<'a> {
    /// Takes a token, and returns the game before if the token opens another.
    fn feed(&mut self, line: usize, token: Token<'a>) -> Option<Draft<'a>> {
        let token = self.settle(line, token)?;
        let finished = self.opens_game(&token).then(|| self.finish()).flatten();
        if self.draft.is_empty() {
            self.draft.line = line;
        }
        match token {
            Token::Tag(name, value) => {
                (self.number, self.doubt, self.lone) = (None, None, None);
                self.has_result_tag |= name.eq_ignore_ascii_case("Result");
                self.draft.tags.push(Tag { line, name, value });
            }
            Token::Link => (self.draft.is_link, self.number, self.doubt) = (true, None, None),
            Token::Number { value, is_reply } => self.number = Some((value, is_reply)),
            Token::Move(text) | Token::Lone(text) | Token::Word(text) => {
                self.push_ply(line, text, true)
            }
            Token::Doubtful(text) if self.draft.is_empty() || !self.draft.claims.is_empty() => {
                self.doubt.get_or_insert((line, text));
            }
            Token::Doubtful(text) => self.push_ply(line, text, false),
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

    /// Decides whether a lone word is a move or a title, or holds it back until that shows.
    fn settle(&mut self, line: usize, token: Token<'a>) -> Option<Token<'a>> {
        let last = self
            .draft
            .plies
            .last()
            .filter(|_| self.draft.claims.is_empty());
        match (
            token,
            last.map(|ply| ply.text).or(self.lone.map(|(_, text)| text)),
        ) {
            (Token::Lone(text), Some(before)) if is_numbered(text) && !is_numbered(before) => {
                Some(Token::Title { opens_game: false })
            }
            (Token::Lone(text), None) if self.number.is_none() => {
                self.lone = Some((line, text));
                None
            }
            (Token::Lone(text), _) => Some(Token::Move(text)),
            (claim @ Token::Claim(_), _) => {
                self.keep_lone_move();
                Some(claim)
            }
            (other, _) => Some(other),
        }
    }

    /// A game of one move.
    fn keep_lone_move(&mut self) {
        if let Some((line, text)) = self.lone.take()
            && !self.draft.is_past_tags()
        {
            self.push_ply(line, text, true);
        }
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
                let has_two_moves = draft.plies.len() > 1 || draft.plies.iter().any(Ply::is_run);
                let starts_again = self.number == Some((1, false)) && has_two_moves;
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

    fn push_ply(&mut self, line: usize, text: &'a str, is_readable: bool) {
        let is_alike = |&(_, lone): &(usize, &str)| {
            is_numbered(lone) == is_numbered(text) && word::could_be_move(text)
        };
        let held = [
            (self.doubt.take(), false),
            (self.lone.take().filter(is_alike), true),
        ];
        for (held, is_readable) in held {
            if let Some((line, text)) = held
                && !matches!(self.number, Some((1, false)))
            {
                self.draft.plies.push(Ply {
                    line,
                    text,
                    is_readable,
                    number: None,
                    gap: Gap::None,
                });
            }
        }
        let mut ply = Ply {
            line,
            text,
            is_readable,
            number: self.number.take(),
            gap: mem::take(&mut self.gap),
        };
        // The number before a whole game in one word counts games, not moves.
        if ply.is_run() && text.len() > LONGEST_MOVE {
            ply.number = None;
        }
        self.draft.plies.push(ply);
    }

    fn finish(&mut self) -> Option<Draft<'a>> {
        self.has_result_tag = false;
        Some(mem::take(&mut self.draft)).filter(|draft| !draft.is_empty())
    }
}

fn is_numbered(word: &str) -> bool {
    word::numbers(word).is_some()
}
