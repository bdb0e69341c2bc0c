//! A board as text. Every mark is a character, so colour adds nothing that is needed.

use turnstone_rules_core::{Color, Diagram, Move, PieceKind, Square};

// Numbers in the 256-colour palette, which themes leave alone. A pair is a dark and a light square.
const WOOD: [u8; 2] = [137, 173];
const SHADED: [u8; 2] = [94, 130];
const MOVED: u8 = 100;
const CAPTURED: u8 = 160;
const REACHABLE: u8 = 31;
const WINNING: u8 = 28;
const BLACK_INK: u8 = 16;
const WHITE_INK: u8 = 231;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Plain,
    Colored,
}

impl Look {
    /// One of a side's pieces, as the board shows it.
    pub fn swatch(self, side: Color) -> String {
        let piece = self.piece(side, &PieceKind::plain(""));
        self.paint([' ', piece, ' '], Some(side), WOOD[0])
    }

    fn piece(self, side: Color, kind: &PieceKind) -> char {
        match (self, kind.letter(side)) {
            (Self::Colored, 'b') => '●',
            (Self::Colored, 'w') => '○',
            (_, letter) => letter,
        }
    }

    fn paint(self, cell: [char; 3], piece: Option<Color>, ground: u8) -> String {
        let cell = String::from_iter(cell);
        let ink = match piece {
            Some(Color::White) => WHITE_INK,
            _ => BLACK_INK,
        };
        match self {
            Self::Plain => cell,
            Self::Colored => format!("\x1b[1;38;5;{ink};48;5;{ground}m{cell}\x1b[0m"),
        }
    }
}

pub fn draw(diagram: &Diagram, look: Look) -> String {
    let variant = diagram.position.variant();
    let mut text = String::new();
    for rank in diagram.ranks() {
        let is_shaded = variant.shaded_ranks(diagram.viewer).contains(&(rank + 1));
        let edge = if is_shaded { '#' } else { '|' };
        let squares = diagram.files().filter_map(|file| Square::new(file, rank));
        let cells: String = squares
            .map(|square| cell(diagram, square, is_shaded, look))
            .collect();
        text += &format!("{:2} {edge}{cells}{edge}\n", rank + 1);
    }
    text += "   ";
    text.extend(
        diagram
            .files()
            .flat_map(|f| [' ', ' ', char::from(b'a' + f)]),
    );
    if variant.description().looks.shows_counts {
        let [black, white] = Color::ALL.map(|side| diagram.position.pieces(side).len());
        text += &format!("    Black {black}, White {white}");
    }
    text + "\n"
}

fn cell(diagram: &Diagram, square: Square, is_shaded: bool, look: Look) -> String {
    let piece = diagram.position.piece_at(square);
    let kind = diagram.position.kind_at(square);
    let symbol = piece.zip(kind).map(|(side, kind)| look.piece(side, kind));
    let is_captured = diagram.captured.contains(square);
    let is_reachable = diagram.marked.contains(square);
    let is_winning = diagram.position.winning_line().contains(square);
    let is_on_the_way = diagram
        .last_move
        .is_some_and(|last| last.squares().contains(&square));
    let is_end = diagram.last_move.and_then(Move::to) == Some(square);
    let looks = &diagram.position.variant().description().looks;
    let grounds = if is_shaded { SHADED } else { WOOD };
    let bare = looks
        .color
        .map_or(grounds[usize::from(!square.is_dark())], in_palette);
    let (cell, ground) = match symbol {
        Some(symbol) if is_reachable => (['*', symbol, '*'], REACHABLE),
        Some(symbol) if is_winning => (['<', symbol, '>'], WINNING),
        Some(symbol) if is_captured => (['x', symbol, 'x'], CAPTURED),
        Some(symbol) if is_end => (['[', symbol, ']'], MOVED),
        Some(symbol) => ([' ', symbol, ' '], bare),
        None if is_reachable => ([' ', '*', ' '], REACHABLE),
        None if is_captured => ([' ', 'x', ' '], CAPTURED),
        None if is_on_the_way => (['[', ' ', ']'], MOVED),
        None if looks.is_checkered && !square.is_dark() => ([' '; 3], bare),
        None => ([' ', '.', ' '], bare),
    };
    look.paint(cell, piece, ground)
}

/// The nearest in the palette's cube of six levels, whose second is 95 and whose step is then 40.
fn in_palette(color: [u8; 3]) -> u8 {
    let level = |value: u8| {
        if value < 48 {
            0
        } else {
            (value.saturating_sub(35) / 40).max(1)
        }
    };
    16 + color
        .into_iter()
        .fold(0, |index, value| 6 * index + level(value))
}

#[cfg(test)]
mod tests {
    use turnstone_rules_core::Game;

    use turnstone_rules_core::{Position, Variant};

    use super::*;

    fn after(variant: Variant, position: &str, played: &str) -> Game {
        let mut game = Game::new(Position::parse(variant, position).unwrap());
        game.play(played.parse().unwrap()).unwrap();
        game
    }

    #[test]
    fn white_sees_its_home_rows_shaded_at_the_bottom_with_the_move_and_its_capture() {
        let position = "ww7/9/9/9/2bw5/9/9/4b4/9 b";
        let game = after(Variant::HasamiClassic, position, "e2e5");
        let board = draw(&Diagram::of_game(&game, Color::White, None), Look::Plain);
        let expected = [
            " 1 | .  .  .  .  .  .  .  .  . |",
            " 2 | .  .  .  . [ ] .  .  .  . |",
            " 3 | .  .  .  .  .  .  .  .  . |",
            " 4 | .  .  .  .  .  .  .  .  . |",
            " 5 | .  .  .  . [b] x  b  .  . |",
            " 6 | .  .  .  .  .  .  .  .  . |",
            " 7 | .  .  .  .  .  .  .  .  . |",
            " 8 # .  .  .  .  .  .  .  .  . #",
            " 9 # .  .  .  .  .  .  .  w  w #",
            "     i  h  g  f  e  d  c  b  a",
        ];
        assert_eq!(board.lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn breakthrough_shades_both_ends_and_marks_captures_reach_and_the_win() {
        let game = after(Variant::Breakthrough, "8/8/3w4/4w3/3b4/8/8/8 b", "d4e5");
        let view = |game, chosen| draw(&Diagram::of_game(game, Color::Black, chosen), Look::Plain);
        let board = view(&game, None);
        assert!(board.starts_with(" 8 # ") && board.contains("\n 1 # "));
        assert_eq!(board.matches('#').count(), 4);
        assert!(board.contains(" 5 | .  .  .  . xbx .  .  . |"));
        assert!(view(&game, "d6".parse().ok()).contains(" 5 | .  .  *  * *b* .  .  . |"));
        let won = after(Variant::Breakthrough, "7w/b7/8/8/8/8/8/8 b", "a7a8");
        assert!(view(&won, None).starts_with(" 8 #<b> . "));
    }

    #[test]
    fn a_coloured_board_says_the_same_without_its_colours() {
        let game = after(Variant::Breakthrough, "8/8/3w4/4w3/3b4/8/8/8 b", "d4e5");
        let diagram = Diagram::of_game(&game, Color::Black, None);
        let stripped: String = draw(&diagram, Look::Colored)
            .split('\x1b')
            .map(|part| part.split_once('m').map_or(part, |(_, text)| text))
            .collect();
        let lettered = stripped.replace('●', "b").replace('○', "w");
        assert_eq!(lettered, draw(&diagram, Look::Plain));
    }
}
