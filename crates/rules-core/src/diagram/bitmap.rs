//! A plainer picture than the SVG, with no text, for where only pixels will do.

use super::svg::{DARK_WOOD, EMBLEM, FRAME, GRID, LAST_MOVE, SHADED_WOOD, WOOD, stone_colors};
use crate::{Diagram, Square};

const CELL: u32 = 64;
const MARGIN: u32 = 16;

/// A square picture.
#[derive(Debug, Clone)]
pub struct Bitmap {
    /// Its width and height, in pixels.
    pub side: u32,
    /// Red, green and blue, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

fn rgb(css: &str) -> [u8; 3] {
    let [_, color @ ..] = u32::from_str_radix(&css[1..], 16)
        .expect("a colour is #rrggbb")
        .to_be_bytes();
    color
}

impl Bitmap {
    /// `opacity` is given a pixel's distance from the middle of the cell, and whether it is on the cell's edge.
    fn paint(
        &mut self,
        (column, row): (u32, u32),
        color: [u8; 3],
        opacity: impl Fn(f32, bool) -> f32,
    ) {
        let from_middle = |at: u32| at as f32 - (CELL - 1) as f32 / 2.0;
        for (x, y) in (0..CELL).flat_map(|y| (0..CELL).map(move |x| (x, y))) {
            let is_edge = [x, y].iter().any(|&at| at == 0 || at == CELL - 1);
            let share = opacity(from_middle(x).hypot(from_middle(y)), is_edge).clamp(0.0, 1.0);
            let index = (MARGIN + row * CELL + y) * self.side + MARGIN + column * CELL + x;
            for (old, new) in self.pixels[index as usize].iter_mut().zip(color) {
                *old = (f32::from(*old) * (1.0 - share) + f32::from(new) * share).round() as u8;
            }
        }
    }

    fn square(&mut self, diagram: &Diagram, square: Square, cell: (u32, u32)) {
        let description = diagram.position.variant().description();
        let shaded = diagram.position.variant().shaded_ranks(diagram.viewer);
        let ground = match description.looks.is_checkered && square.is_dark() {
            true => rgb(DARK_WOOD),
            false if shaded.contains(&(square.rank() + 1)) => rgb(SHADED_WOOD),
            false => description.looks.color.unwrap_or(rgb(WOOD)),
        };
        self.paint(cell, ground, |_, _| 1.0);
        self.paint(
            cell,
            rgb(GRID),
            |_, is_edge| if is_edge { 0.6 } else { 0.0 },
        );
        if diagram
            .last_move
            .is_some_and(|last| last.squares().contains(&square))
        {
            self.paint(cell, rgb(LAST_MOVE), |_, _| 0.5);
        }
        let Some(color) = diagram.position.piece_at(square) else {
            return;
        };
        let (fill, rim, groove) = stone_colors(color);
        let has_emblem = diagram
            .position
            .kind_at(square)
            .is_some_and(|kind| !kind.emblem.is_empty());
        let middle = if has_emblem { EMBLEM } else { fill };
        for (color, radius) in [(rim, 26.0), (fill, 24.5), (groove, 17.5), (middle, 14.5)] {
            self.paint(cell, rgb(color), |distance, _| radius - distance);
        }
    }
}

impl Diagram {
    /// The board, the pieces and the last move.
    pub fn bitmap(&self) -> Bitmap {
        let side = CELL * u32::from(self.position.variant().size()) + 2 * MARGIN;
        let mut bitmap = Bitmap {
            side,
            pixels: vec![rgb(FRAME); (side * side) as usize],
        };
        for (rank, row) in self.ranks().zip(0..) {
            for (square, column) in self
                .files()
                .filter_map(|file| Square::new(file, rank))
                .zip(0..)
            {
                bitmap.square(self, square, (column, row));
            }
        }
        bitmap
    }
}
