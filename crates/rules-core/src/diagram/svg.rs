//! The picture has no ids, so that several can be pasted into one page.

use std::fmt::{self, Formatter};

use crate::{Color, Diagram, Looks, Outcome, PieceKind, Square, SquareSet};

const CELL: u32 = 48;
const HALF: u32 = CELL / 2;
const MARGIN: u32 = 26;

pub(super) const FRAME: &str = "#4a3526";
pub(super) const WOOD: &str = "#ecd3a0";
pub(super) const SHADED_WOOD: &str = "#d6b273";
pub(super) const DARK_WOOD: &str = "#b58652";
pub(super) const GRID: &str = "#8a6a3f";
const GRID_ON_A_COLOR: &str = "#00000080";
pub(super) const EMBLEM: &str = "#d9a521";
pub(super) const LAST_MOVE: &str = "#4f9dd9";
const CAPTURE: &str = "#c0302b";
const DOT: &str = "#23704a";
const WIN: &str = "#1fa85c";

pub(super) struct Svg<'a>(pub &'a Diagram);

impl fmt::Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let side = self.board_side() + 2 * MARGIN;
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}" width="{side}" height="{side}" role="img">"#
        )?;
        self.describe(f)?;
        writeln!(
            f,
            r#"<rect width="{side}" height="{side}" rx="8" fill="{FRAME}"/>"#
        )?;
        self.board(f)?;
        self.coordinates(f)?;
        for (square, x, y) in self.centres() {
            self.highlight(f, square, x, y)?;
            self.contents(f, square, x, y)?;
        }
        f.write_str("</svg>\n")
    }
}

impl Svg<'_> {
    fn looks(&self) -> &'static Looks {
        &self.0.position.variant().description().looks
    }

    fn board_side(&self) -> u32 {
        CELL * u32::from(self.0.position.variant().size())
    }

    fn centres(&self) -> impl Iterator<Item = (Square, u32, u32)> {
        along(self.0.ranks()).flat_map(|(rank, y)| {
            along(self.0.files())
                .filter_map(move |(file, x)| Some((Square::new(file, rank)?, x, y)))
        })
    }

    /// What a screen reader says in place of the picture.
    fn describe(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let position = &self.0.position;
        write!(f, "<title>{}: ", position.variant())?;
        match position.outcome() {
            Some(Outcome::Won(winner, _)) => write!(f, "{winner} has won")?,
            Some(Outcome::Drawn(_)) => f.write_str("drawn")?,
            None => write!(f, "{} to move", position.turn())?,
        }
        if let Some(last) = self.0.last_move {
            write!(f, " after {last}")?;
        }
        f.write_str("</title>\n<desc>")?;
        let kinds = position.variant().description().piece_kinds.iter().skip(1);
        let of_kind = |kind: &'static PieceKind| {
            let pieces = position.each_piece().filter(|&(.., each)| each == kind);
            (
                kind.name,
                pieces.map(|(square, ..)| square).collect::<SquareSet>(),
            )
        };
        let sets = [
            ("Black", position.pieces(Color::Black)),
            ("White", position.pieces(Color::White)),
            ("Captured", self.0.captured),
            ("Marked", self.0.marked),
            ("Winning line", position.winning_line()),
        ];
        for (label, squares) in sets.into_iter().chain(kinds.map(of_kind)) {
            if !squares.is_empty() {
                write!(f, "{label}:")?;
                squares
                    .iter()
                    .try_for_each(|square| write!(f, " {square}"))?;
                f.write_str(". ")?;
            }
        }
        match self.looks().has_fixed_orientation {
            true => writeln!(f, "a1 is at the top left.</desc>"),
            false => writeln!(f, "Seen from {}'s side.</desc>", self.0.viewer),
        }
    }

    fn board(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let side = self.board_side();
        let (fill, grid) = match self.looks().css_color() {
            Some(color) => (color, GRID_ON_A_COLOR),
            None => (WOOD.to_owned(), GRID),
        };
        writeln!(
            f,
            r#"<rect x="{MARGIN}" y="{MARGIN}" width="{side}" height="{side}" fill="{fill}"/>"#
        )?;
        if self.looks().is_checkered {
            write!(f, r#"<path fill="{DARK_WOOD}" d=""#)?;
            for (_, x, y) in self.centres().filter(|(square, ..)| square.is_dark()) {
                write!(f, "M{} {}h{CELL}v{CELL}h-{CELL}z", x - HALF, y - HALF)?;
            }
            f.write_str("\"/>\n")?;
        }
        let shaded = self.0.position.variant().shaded_ranks(self.0.viewer);
        for (_, y) in along(self.0.ranks()).filter(|(rank, _)| shaded.contains(&(rank + 1))) {
            let top = y - HALF;
            writeln!(
                f,
                r#"<rect x="{MARGIN}" y="{top}" width="{side}" height="{CELL}" fill="{SHADED_WOOD}"/>"#
            )?;
        }
        write!(f, r#"<path stroke="{grid}" d=""#)?;
        for at in (MARGIN..=MARGIN + side).step_by(CELL as usize) {
            write!(f, "M{MARGIN} {at}h{side}M{at} {MARGIN}v{side}")?;
        }
        f.write_str("\"/>\n")
    }

    fn coordinates(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            r#"<g fill="{WOOD}" font-family="sans-serif" font-size="14" text-anchor="middle">"#
        )?;
        let left = MARGIN / 2;
        let bottom = self.board_side() + MARGIN * 3 / 2;
        let files =
            along(self.0.files()).map(|(file, x)| (char::from(b'a' + file).to_string(), x, bottom));
        let ranks = along(self.0.ranks()).map(|(rank, y)| ((rank + 1).to_string(), left, y));
        for (label, x, y) in files.chain(ranks) {
            let baseline = y + 5;
            writeln!(f, r#"<text x="{x}" y="{baseline}">{label}</text>"#)?;
        }
        f.write_str("</g>\n")
    }

    fn highlight(&self, f: &mut Formatter<'_>, square: Square, x: u32, y: u32) -> fmt::Result {
        let (fill, opacity) = match self.0.last_move {
            _ if self.0.position.winning_line().contains(square) => (WIN, 0.75),
            Some(last) if last.to() == Some(square) => (LAST_MOVE, 0.7),
            Some(last) if last.squares().contains(&square) => (LAST_MOVE, 0.45),
            _ => return Ok(()),
        };
        let left = x - HALF;
        let top = y - HALF;
        writeln!(
            f,
            r#"<rect x="{left}" y="{top}" width="{CELL}" height="{CELL}" fill="{fill}" fill-opacity="{opacity}"/>"#
        )
    }

    fn contents(&self, f: &mut Formatter<'_>, square: Square, x: u32, y: u32) -> fmt::Result {
        let piece = self.0.position.piece_at(square);
        if let Some(color) = piece {
            stone(f, color, x, y)?;
        }
        if let Some(PieceKind { emblem, .. }) = self.0.position.kind_at(square)
            && !emblem.is_empty()
        {
            let (left, top) = (x - 12, y - 12);
            writeln!(
                f,
                r#"<path transform="translate({left} {top})" d="{emblem}" fill="{EMBLEM}" stroke="{FRAME}"/>"#
            )?;
        }
        if self.0.captured.contains(square) {
            match piece {
                // The capturer stands where its victim stood, or the victim has changed sides.
                Some(_) => ring(f, x, y, 21, CAPTURE)?,
                None => writeln!(
                    f,
                    r#"<path d="M{x} {y}m-9 -9l18 18m0 -18l-18 18" stroke="{CAPTURE}" stroke-width="4" stroke-linecap="round"/>"#
                )?,
            }
        }
        if self.0.position.winning_line().contains(square) {
            ring(f, x, y, 12, WIN)?;
        }
        if self.0.marked.contains(square) {
            writeln!(
                f,
                r#"<circle cx="{x}" cy="{y}" r="7" fill="{DOT}" stroke="{WOOD}"/>"#
            )?;
        }
        Ok(())
    }
}

/// Each file or rank with the coordinate of its middle.
fn along(lines: impl Iterator<Item = u8>) -> impl Iterator<Item = (u8, u32)> {
    lines.zip((MARGIN + HALF..).step_by(CELL as usize))
}

/// The fill, the rim and the groove.
pub(super) fn stone_colors(color: Color) -> (&'static str, &'static str, &'static str) {
    match color {
        Color::Black => ("#26262b", "#0c0c0e", "#4c4c55"),
        Color::White => ("#fbf8f0", "#6b5b45", "#d9d1bf"),
    }
}

fn stone(f: &mut Formatter<'_>, color: Color, x: u32, y: u32) -> fmt::Result {
    let (fill, rim, groove) = stone_colors(color);
    let shadow = y + 2;
    writeln!(
        f,
        r#"<circle cx="{x}" cy="{shadow}" r="19" fill-opacity="0.25"/>"#
    )?;
    writeln!(
        f,
        r#"<circle cx="{x}" cy="{y}" r="18" fill="{fill}" stroke="{rim}"/>"#
    )?;
    ring(f, x, y, 12, groove)
}

fn ring(f: &mut Formatter<'_>, x: u32, y: u32, radius: u32, color: &str) -> fmt::Result {
    writeln!(
        f,
        r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="none" stroke="{color}" stroke-width="2.5"/>"#
    )
}
