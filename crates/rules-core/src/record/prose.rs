//! Tells the titles and remarks that people put around games from the games themselves.

use super::{
    scanner::Line,
    token::{Token, without_marks},
    verdict::Claim,
    word::{could_be_move, numbers},
};
use crate::Color;

/// Replaces the prose of a line with one token, and gives each token its line number.
pub(super) fn sift(line: Line<'_>) -> impl Iterator<Item = (usize, Token<'_>)> {
    let mut tokens = join_colours_to_verbs(line.tokens);
    if let [Token::Claim(Claim::Unfinished), _, ..] = tokens[..] {
        // This `*` is a list's bullet.
        tokens.remove(0);
    }
    drop_remark_after_result(&mut tokens);
    let opens_game = matches!(
        tokens[..],
        [Token::Word(word), Token::Number { .. }, ..] if word.eq_ignore_ascii_case("game")
    );
    let title = Token::Title { opens_game };
    let label = label_length(&tokens);
    let mut rest = tokens.split_off(label);
    accept_possible_moves(&mut rest);
    let count = |is_wanted: fn(&Token) -> bool| rest.iter().filter(|t| is_wanted(t)).count();
    let moves = count(|token| matches!(token, Token::Move(..)));
    let words = count(|token| matches!(token, Token::Word(word) if !resembles_move(word)));
    let has_structure = count(|t| matches!(t, Token::Tag(..) | Token::Link | Token::Broken(_))) > 0;
    match rest[..] {
        _ if has_structure => {}
        [Token::Move(text)] if could_be_move(text) => rest = vec![Token::Lone(text)],
        [Token::Number { .. }, Token::Word(word), ..] if resembles_move(word) => {}
        [Token::Word(word), ..] if moves == 0 && resembles_move(word) => {
            rest = vec![Token::Doubtful(word)]
        }
        // `26. resing` is a slip, and `3 May` a title.
        [
            Token::Number { value: ..1000, .. },
            Token::Word(word),
            ref after @ ..,
        ] if label == 0
            && word.contains(char::is_alphabetic)
            && matches!(after, [] | [Token::Claim(_)]) =>
        {
            rest = vec![Token::Doubtful(word)];
        }
        [Token::Word(_) | Token::Number { .. }, ..] if moves == 0 && words > 0 => {
            rest = vec![title.clone()];
        }
        [Token::Word(word), ..] if moves == 0 || words > moves => {
            rest = vec![Token::Doubtful(word)]
        }
        _ => {}
    }
    let title = (label > 0).then_some(title);
    title
        .into_iter()
        .chain(rest)
        .map(move |token| (line.number, token))
}

/// `f5` and `11-15` are moves, unless as many other words stand around them, as in `Match 3-1`.
fn accept_possible_moves(tokens: &mut [Token]) {
    let (mut moves, mut words) = (0, 0);
    for token in &*tokens {
        match token {
            Token::Word(word) if !could_be_move(without_marks(word)) => words += 1,
            Token::Word(_) | Token::Move(_) => moves += 1,
            _ => {}
        }
    }
    // A slip in a numbered line must not turn the moves beside it into a title.
    let is_numbered = matches!(tokens, [Token::Number { value: ..1000, .. }, Token::Word(word), ..] if could_be_move(without_marks(word)));
    if words >= moves && !is_numbered {
        return;
    }
    let mut has_squares = false;
    for token in tokens {
        if let Token::Word(word) = *token
            && could_be_move(without_marks(word))
        {
            // Among moves that name their squares, `34-30` is the score.
            let score = Claim::from_points(word).filter(|_| has_squares);
            *token = score.map_or(Token::Move(without_marks(word)), Token::Claim);
        }
        has_squares |= matches!(token, Token::Move(text) if numbers(text).is_none());
    }
}

/// Whether a word looks like a slip of the hand, such as `e2e`, `e4` or `e2-e33`.
pub(super) fn resembles_move(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', ..]
            | [_, b'a'..=b'i', b'1'..=b'9']
            | [_, _, b'a'..=b'i', b'1'..=b'9']
            | [_, _, b'-' | b'x', _, b'1'..=b'9']
            | [b'1'..=b'9', b'-' | b'x']
            | [b'1'..=b'9', b'-' | b'x', _, _]
            | [b'1'..=b'9', b'-' | b'x', b'0'..=b'9', _, _]
            | [b'1'..=b'3', b'0'..=b'9', b'-' | b'x']
            | [b'1'..=b'3', b'0'..=b'9', b'-' | b'x', _]
            | [b'1'..=b'3', b'0'..=b'9', b'-' | b'x', b'0'..=b'9', _, _]
    )
}

/// How many tokens make a label, as in `Game 2: e2e3`, or lead up to a link or a tag.
fn label_length(tokens: &[Token]) -> usize {
    let is_prose = |token: &&Token| matches!(token, Token::Word(_) | Token::Number { .. });
    let prose = &tokens[..tokens.iter().take_while(is_prose).count()];
    if matches!(tokens.get(prose.len()), Some(Token::Link | Token::Tag(..))) {
        return prose.len();
    }
    let colon = prose
        .iter()
        .rposition(|token| matches!(token, Token::Word(word) if word.ends_with(':')));
    match (colon, prose) {
        (Some(last), _) => last + 1,
        (None, [Token::Word(word), Token::Number { .. }, ..])
            if word.eq_ignore_ascii_case("game") =>
        {
            2
        }
        _ => 0,
    }
}

/// Reads `White resigns` and `Black wins` as one claim each.
fn join_colours_to_verbs(tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    let mut joined = Vec::with_capacity(tokens.len());
    for token in tokens {
        let subject = Color::ALL.into_iter().find(|color| {
            matches!(joined.last(), Some(Token::Word(word)) if word.eq_ignore_ascii_case(color.name()))
        });
        let claim = subject.and_then(|color| match token {
            Token::Claim(Claim::Resigns(None)) => Some(Claim::Resigns(Some(color))),
            Token::Word(verb) => {
                Claim::parse(&format!("{color}-{}", verb.trim_end_matches(['.', '!'])))
            }
            _ => None,
        });
        if claim.is_some() {
            joined.pop();
        }
        joined.push(claim.map_or(token, Token::Claim));
    }
    joined
}

/// Drops the `on time` of `1-0 on time`.
fn drop_remark_after_result(tokens: &mut Vec<Token>) {
    let last = tokens
        .iter()
        .rposition(|token| !matches!(token, Token::Word(_) | Token::Number { .. }));
    match last.map(|last| (last, &tokens[last])) {
        // `Draw offered` and `Unfinished games` are prose.
        Some((0, Token::Claim(Claim::Draw | Claim::Void | Claim::Resigns(None))))
            if tokens.len() > 1 =>
        {
            tokens.remove(0);
        }
        Some((last, Token::Claim(_))) => tokens.truncate(last + 1),
        _ => {}
    }
}
