mod svg;

use crate::{Color, Game, Move, Position, Square, SquareSet};

/// A position to be drawn. Squares that are not on its board are left out.
///
/// ```
/// use turnstone_rules_core::{Diagram, Position, Variant};
///
/// let diagram = Diagram::new(Position::start(Variant::Breakthrough));
/// assert!(diagram.text().ends_with("1  b b b b b b b b\n   a b c d e f g h\n"));
/// assert!(diagram.svg().starts_with("<svg "));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Diagram {
    /// The pieces.
    pub position: Position,
    /// The side at the bottom.
    pub viewer: Color,
    /// The move that led here.
    pub last_move: Option<Move>,
    /// The squares that get a dot, such as those a piece can reach.
    pub marked: SquareSet,
    /// The squares where pieces were just captured.
    pub captured: SquareSet,
}

impl Diagram {
    /// The position as Black sees it, with nothing marked.
    pub fn new(position: Position) -> Self {
        Self {
            position,
            viewer: Color::Black,
            last_move: None,
            marked: SquareSet::EMPTY,
            captured: SquareSet::EMPTY,
        }
    }

    /// The game as it stands, with a dot wherever the piece on `chosen` can go.
    pub fn of_game(game: &Game, viewer: Color, chosen: Option<Square>) -> Self {
        let moves = game.legal_moves().into_iter();
        Self {
            position: *game.position(),
            viewer,
            last_move: game.moves().last().copied(),
            marked: moves
                .filter(|legal| Some(legal.from) == chosen)
                .map(|legal| legal.to)
                .collect(),
            captured: game.last_captured(),
        }
    }

    /// A picture that needs no script, style sheet or other file.
    pub fn svg(&self) -> String {
        svg::Svg(self).to_string()
    }

    /// The board in ASCII, with coordinates. Pieces are `b` and `w`, and an empty square is `x` if
    /// captured on, `*` if marked, and otherwise `.`.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for rank in self.ranks() {
            text.extend([char::from(b'1' + rank), ' ']);
            for square in self.files().filter_map(|file| Square::new(file, rank)) {
                let symbol = match self.position.piece_at(square) {
                    Some(Color::Black) => 'b',
                    Some(Color::White) => 'w',
                    None if self.captured.contains(square) => 'x',
                    None if self.marked.contains(square) => '*',
                    None => '.',
                };
                text.extend([' ', symbol]);
            }
            text.push('\n');
        }
        text.push_str("  ");
        text.extend(self.files().flat_map(|file| [' ', char::from(b'a' + file)]));
        text + "\n"
    }

    /// From the viewer's left to right.
    fn files(&self) -> impl DoubleEndedIterator<Item = u8> {
        let size = self.position.variant().size();
        (0..size).map(move |column| match self.viewer {
            Color::Black => column,
            Color::White => size - 1 - column,
        })
    }

    /// From the top down.
    fn ranks(&self) -> impl Iterator<Item = u8> {
        self.files().rev()
    }
}
