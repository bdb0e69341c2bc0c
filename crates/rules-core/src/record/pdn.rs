//! What is particular to Portable Draughts Notation: numbered squares, and its form of position.

use std::fmt::Write;

use super::Cause;
use crate::{
    Color, Move, Position, PositionError, RecordFormat, Setup, Square, SquareSet, Variant,
};

const KING: usize = 1;
const NOT_A_FEN: PositionError = PositionError::Rule(
    "a FEN is the side to move and each side's squares, such as B:W21,K5:B1-4,K17",
);

pub(super) fn is_numbered(variant: Variant) -> bool {
    matches!(
        variant.description().records.format,
        RecordFormat::Pdn { .. }
    )
}

/// Whether a line begins as `W:W21,K5:B1` does.
pub(super) fn opens_fen(line: &str) -> bool {
    let is_side = |letter: &u8| b"BWbw".contains(letter);
    matches!(line.as_bytes(), [turn, b':', side, b'0'..=b'9' | b'K' | b'k', ..] if is_side(turn) && is_side(side))
}

/// The dark squares count from 1, along each rank from Black's right hand.
pub(super) fn number(variant: Variant, square: Square) -> u8 {
    let on_a_rank = variant.size() / 2;
    square.rank() * on_a_rank + on_a_rank.saturating_sub(square.file() / 2)
}

pub(super) fn square(variant: Variant, number: u8) -> Option<Square> {
    let on_a_rank = variant.size() / 2;
    let rank = number.checked_sub(1)? / on_a_rank;
    let file = 2 * (on_a_rank - 1 - (number - 1) % on_a_rank) + rank % 2;
    Square::new(file, rank).filter(|&square| variant.has_square(square))
}

/// With every landing, since the two ends alone may fit two captures.
pub(super) fn move_text(variant: Variant, played: Move) -> String {
    let squares = played.squares();
    let is_jump = matches!(squares[..], [from, to, ..] if from.rank().abs_diff(to.rank()) > 1);
    let numbers = squares
        .iter()
        .map(|&each| number(variant, each).to_string());
    numbers
        .collect::<Vec<_>>()
        .join(if is_jump { "x" } else { "-" })
}

pub(super) fn fen(position: &Position) -> String {
    let variant = position.variant();
    let letter = |color: Color| ['B', 'W'][color.index()];
    let mut pieces: Vec<_> = position.each_piece().collect();
    pieces.sort_by_key(|&(square, ..)| number(variant, square));
    let mut text = letter(position.turn()).to_string();
    for color in [Color::White, Color::Black] {
        let own = pieces.iter().filter(|&&(_, owner, _)| owner == color);
        let squares = own.map(|&(square, _, kind)| {
            let is_king = Some(kind) == variant.description().piece_kinds.get(KING);
            format!(
                "{}{}",
                if is_king { "K" } else { "" },
                number(variant, square)
            )
        });
        let _ = write!(
            text,
            ":{}{}",
            letter(color),
            squares.collect::<Vec<_>>().join(",")
        );
    }
    text
}

pub(super) fn read_fen(variant: Variant, text: &str) -> Result<Position, Cause> {
    let setup = read_setup(variant, text).map_err(Cause::StartPosition)?;
    Position::set_up(variant, &setup).map_err(|error| {
        let (square, clause) = match error {
            PositionError::Misplaced(square) => (square, "holds two pieces"),
            // A numbered square is dark, so this is the other rule.
            PositionError::RuleAt(_, square) => (
                square,
                "holds a man who would have been crowned: put K before it",
            ),
            _ => return Cause::StartPosition(error),
        };
        let number = number(variant, square);
        Cause::NumberedSquare { number, clause }
    })
}

fn read_setup(variant: Variant, text: &str) -> Result<Setup, PositionError> {
    let text = text.to_ascii_uppercase().replace(char::is_whitespace, "");
    let mut fields = text.trim_end_matches('.').split(':');
    let (turn, _) = fields.next().and_then(split_color).ok_or(NOT_A_FEN)?;
    let mut setup = Setup::new([SquareSet::EMPTY; 2], turn);
    // Some programs add counts of moves, as `H0` and `F1`.
    for field in fields.filter(|field| !field.is_empty() && !field.starts_with(['H', 'F'])) {
        let (color, list) = split_color(field).ok_or(NOT_A_FEN)?;
        for item in list.split(',').filter(|item| !item.is_empty()) {
            let range = item.strip_prefix('K').unwrap_or(item);
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (first, last) = first.parse().ok().zip(last.parse().ok()).ok_or(NOT_A_FEN)?;
            if first > last {
                return Err(NOT_A_FEN);
            }
            for number in first..=last {
                let off_the_board = PositionError::Rule("it has a square that this board lacks");
                let square = square(variant, number).ok_or(off_the_board)?;
                setup.colors[color.index()].insert(square);
                if range != item {
                    setup.kinds[KING].insert(square);
                }
            }
        }
    }
    Ok(setup)
}

/// American players also call Black Red.
fn split_color(field: &str) -> Option<(Color, &str)> {
    match field.split_at_checked(1)? {
        ("B" | "R", rest) => Some((Color::Black, rest)),
        ("W", rest) => Some((Color::White, rest)),
        _ => None,
    }
}
