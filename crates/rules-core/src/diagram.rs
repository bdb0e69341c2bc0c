mod bitmap;
mod svg;

use crate::{Color, Game, Move, Position, Square, SquareSet};

pub use bitmap::Bitmap;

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
    /// The side at the bottom, unless the game has a fixed orientation.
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

    /// The game as it stands, with a dot wherever the piece on `chosen` can land, or where a piece may
    /// be placed in a game that marks that. After a pass, it shows the move before.
    pub fn of_game(game: &Game, viewer: Color, chosen: Option<Square>) -> Self {
        let marks_placements = game.start().variant().description().looks.marks_placements;
        let is_shown =
            |legal: &Move| legal.from() == chosen && (chosen.is_some() || marks_placements);
        let landings = |legal: Move| legal.squares().into_iter().skip(chosen.iter().count());
        let shown = game.legal_moves().into_iter().filter(is_shown);
        let moved = game.before_pass();
        Self {
            position: *game.position(),
            viewer,
            last_move: moved.moves().last().copied(),
            marked: shown.flat_map(landings).collect(),
            captured: moved.last_captured(),
        }
    }

    /// A picture that needs no script, style sheet or other file.
    pub fn svg(&self) -> String {
        svg::Svg(self).to_string()
    }

    /// The board in ASCII, with coordinates. Pieces have their letters, and an empty square is `x` if
    /// captured on, `*` if marked, and otherwise `.`.
    pub fn text(&self) -> String {
        let width = self.position.variant().size().to_string().len();
        let mut text = String::new();
        for rank in self.ranks() {
            text += &format!("{:width$} ", rank + 1);
            for square in self.files().filter_map(|file| Square::new(file, rank)) {
                let piece = self
                    .position
                    .piece_at(square)
                    .zip(self.position.kind_at(square));
                let symbol = match piece {
                    Some((color, kind)) => kind.letter(color),
                    None if self.captured.contains(square) => 'x',
                    None if self.marked.contains(square) => '*',
                    None => '.',
                };
                text.extend([' ', symbol]);
            }
            text.push('\n');
        }
        text += &" ".repeat(width + 1);
        text.extend(self.files().flat_map(|file| [' ', char::from(b'a' + file)]));
        text + "\n"
    }

    /// The files, from 0, from left to right.
    pub fn files(&self) -> impl Iterator<Item = u8> + use<> {
        self.lines(self.viewer == Color::White)
    }

    /// The ranks, from 0, from the top down.
    pub fn ranks(&self) -> impl Iterator<Item = u8> + use<> {
        self.lines(self.viewer == Color::Black)
    }

    fn lines(&self, is_reversed: bool) -> impl Iterator<Item = u8> + use<> {
        let game = self.position.variant().description();
        let is_reversed = is_reversed && !game.looks.has_fixed_orientation;
        (0..game.size).map(move |line| {
            if is_reversed {
                game.size - 1 - line
            } else {
                line
            }
        })
    }
}
