//! Cuts a text into lines of tokens, and drops its comments.

use super::{
    Cause, pdn,
    prose::resembles_move,
    tag::{self, LINE_ENDS},
    token::{self, Token},
    word::{could_be_move, is_between_numbers},
};

const LONGEST_SPACED_MOVE: usize = 64;

/// The tokens of one line, and its number from 1.
pub(super) struct Line<'a> {
    pub number: usize,
    pub tokens: Vec<Token<'a>>,
}

pub(super) struct Scanner<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            rest: text,
            line: 1,
        }
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self
            .rest
            .split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        taken
    }

    /// Takes a word. PDN lines its moves up with spaces, as in `9x 18` and `1 - 5`.
    fn take_word(&mut self, may_have_spaces: bool) -> &'a str {
        let start = self.rest;
        let mut word = self.take_until(ends_word);
        while may_have_spaces
            && word.len() < LONGEST_SPACED_MOVE
            && let Some(next) = self
                .rest
                .strip_prefix(' ')
                .map(|rest| rest.strip_prefix(' ').unwrap_or(rest))
            && continues_numbers(word, next)
        {
            self.rest = next;
            self.take_until(ends_word);
            word = &start[..start.len() - self.rest.len()];
        }
        word
    }

    fn skip_to_line_end(&mut self) {
        self.take_until(|c| LINE_ENDS.contains(&c));
    }

    /// Takes one character. Any line end comes as `\n`.
    fn take(&mut self) -> Option<char> {
        let mut characters = self
            .rest
            .strip_prefix('\r')
            .filter(|rest| rest.starts_with('\n'))
            .unwrap_or(self.rest)
            .chars();
        let character = characters.next()?;
        self.rest = characters.as_str();
        if LINE_ENDS.contains(&character) {
            self.line += 1;
            return Some('\n');
        }
        Some(character)
    }

    /// Skips `{a comment}` or `(a variation)`. One left open stops at the next game's tags.
    fn skip_comment(&mut self, opener: char) -> Result<(), Cause> {
        let mut depth = 0usize;
        let mut is_in_braces = false;
        while let Some(character) = self.take() {
            match character {
                '\n' if tag::opening(self.rest).is_some() || opens_numbered_game(self.rest) => {
                    break;
                }
                '{' => is_in_braces = true,
                '}' => is_in_braces = false,
                '(' if !is_in_braces => depth += 1,
                ')' if !is_in_braces => depth -= 1,
                _ => {}
            }
            if depth == 0 && !is_in_braces {
                return Ok(());
            }
        }
        Err(Cause::UnclosedComment(opener))
    }

    fn read_tag(&mut self, name: &'a str, quoted: &'a str) -> Token<'a> {
        let Some((value, rest)) = tag::value(quoted) else {
            self.skip_to_line_end();
            return Token::Broken(Cause::BrokenTag);
        };
        self.rest = rest;
        Token::Tag(name, value)
    }

    /// PGN starts a comment with `;`, and a spreadsheet puts it between moves.
    fn only_moves_follow(&self, before: &[Token]) -> bool {
        let line = self.rest.split(LINE_ENDS).next().unwrap_or_default();
        let mut tokens = Vec::new();
        line.split(ends_word)
            .for_each(|word| token::read_word(word, &mut tokens));
        let is_move = |token: &Token| matches!(token, Token::Move(_));
        let could_be = |token: &Token| matches!(token, Token::Word(word) if could_be_move(word));
        let is_prose = |token: &Token| matches!(token, Token::Word(word) if !resembles_move(word));
        let has_moves = tokens.iter().any(is_move)
            || !before.iter().any(is_move) && tokens.iter().any(could_be);
        has_moves
            && !tokens
                .iter()
                .any(|token| is_prose(token) && !could_be(token))
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let number = self.line;
        let mut tokens = Vec::new();
        let mut has_comment = false;
        let mut semicolons_separate = false;
        // A comment over several lines ends this one, so that later moves get their own number.
        while self.line == number
            && let Some(next) = self.rest.chars().next()
        {
            if next == ';' && !semicolons_separate {
                semicolons_separate = !tokens.is_empty() && self.only_moves_follow(&tokens);
            }
            if next == '['
                && let Some((name, quoted)) = tag::opening(self.rest)
            {
                tokens.push(self.read_tag(name, quoted));
            } else if tokens.is_empty() && pdn::opens_fen(self.rest) {
                let fen = self.take_until(char::is_whitespace);
                tokens.push(Token::Tag("FEN", fen.into()));
            } else if self.rest.starts_with("(http") {
                self.take();
            } else if next == '(' && opens_with_prose(&tokens) {
                // Prose need not close its brackets.
                self.take_until(|c| c == ')' || LINE_ENDS.contains(&c));
            } else if matches!(next, '{' | '(') {
                has_comment = true;
                tokens.extend(self.skip_comment(next).err().map(Token::Broken));
            } else if matches!(next, '#' | '%')
                || next == ';' && !semicolons_separate
                || self.rest.starts_with("//")
            {
                has_comment = true;
                self.skip_to_line_end();
            } else if ends_word(next) {
                self.take();
            } else if tokens.last() == Some(&Token::Link) {
                token::read_link_moves(self.take_until(ends_word), &mut tokens);
            } else {
                let word = self.take_word(!opens_with_prose(&tokens));
                token::read_word(word, &mut tokens);
                if word.ends_with(':') && token::signed_run(word).is_some() {
                    self.skip_to_line_end();
                }
            }
        }
        if tokens.is_empty() && !has_comment {
            tokens.push(Token::Blank);
        }
        Some(Line { number, tokens })
    }
}

fn opens_with_prose(tokens: &[Token]) -> bool {
    matches!(tokens.first(), Some(Token::Word(word)) if !could_be_move(token::without_marks(word)))
}

/// Whether `next` goes on with the numbers of `word`, after a space.
fn continues_numbers(word: &str, next: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_sign = |c: char| is_between_numbers(c) && c != ':';
    let opens_with_number = |text: &str| text.trim_start_matches(' ').starts_with(is_digit);
    let is_numeric = word
        .chars()
        .all(|c| is_digit(c) || is_sign(c) || matches!(c, ' ' | '.'));
    is_numeric
        && word.starts_with(is_digit)
        && (word.ends_with(is_sign) && next.starts_with(is_digit)
            || word.ends_with(is_digit)
                && next.strip_prefix(is_sign).is_some_and(opens_with_number))
}

fn ends_word(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || ",;|[](){}\"'`“”‘’\u{200b}\u{200e}\u{200f}\u{feff}".contains(character)
}

/// A blank line, and then a first move's number.
fn opens_numbered_game(text: &str) -> bool {
    text.trim_start_matches([' ', '\t', '\r'])
        .strip_prefix('\n')
        .is_some_and(|line| line.starts_with("1."))
}
