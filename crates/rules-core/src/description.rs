//! What a game says of itself. Services and clients know a game by this alone.

use crate::{Color, MoveKind};

/// A game's names, pieces, draws, text forms, looks and lessons.
#[derive(Debug)]
pub struct Description {
    /// Two capitals. Databases store it, so it never changes.
    pub code: &'static str,
    /// The name for command lines and URLs. The API's value is `VARIANT_` and this in capitals.
    pub slug: &'static str,
    /// The name for people.
    pub name: &'static str,
    /// The number of files, and of ranks: at most [`Square::LARGEST_BOARD`](crate::Square::LARGEST_BOARD).
    pub size: u8,
    /// The first position, as text.
    pub start: &'static str,
    /// The kinds of piece: at most [`Setup::MOST_KINDS`](crate::Setup::MOST_KINDS).
    pub piece_kinds: &'static [PieceKind],
    /// The most pieces that a side can have.
    pub most_pieces: usize,
    /// The forms that its moves take.
    pub move_kinds: &'static [MoveKind],
    /// A clause that tells how to write one: "a move is two squares, such as e2e3".
    pub move_form: &'static str,
    /// A legal first move.
    pub example_move: &'static str,
    /// What a move does to the pieces that it captures: "taking", or "turning". Unused without captures.
    pub capture_verb: &'static str,
    /// The draws that depend on a game's history.
    pub draws: Draws,
    /// The [`perft`](crate::perft()) counts from the start, from depth 1, by another program or by hand.
    pub perft: &'static [u64],
    /// How its records are written.
    pub records: Records,
    /// How its board is drawn.
    pub looks: Looks,
    /// Its rules in words.
    pub guide: Guide,
}

/// A kind of piece, such as a man or a king.
#[derive(Debug, PartialEq, Eq)]
pub struct PieceKind {
    /// What people call it.
    pub name: &'static str,
    /// Black's and White's letter in a position.
    pub letters: [char; 2],
    /// What is drawn on it: the `d` of a filled SVG path in a box of 24 by 24, or nothing.
    pub emblem: &'static str,
}

impl PieceKind {
    /// A bare piece, written `b` and `w`.
    pub const fn plain(name: &'static str) -> Self {
        Self {
            name,
            letters: ['b', 'w'],
            emblem: "",
        }
    }

    /// The letter of `color`.
    pub const fn letter(&self, color: Color) -> char {
        self.letters[color.index()]
    }
}

/// The draws that keep a game from going on for ever.
#[derive(Debug)]
pub struct Draws {
    /// When a position stands for the third time.
    pub by_repetition: bool,
    /// After this many plies in all.
    pub after_plies: Option<usize>,
    /// After this many plies in a row that [make no progress](crate::Board::is_progress).
    pub after_idle_plies: Option<usize>,
}

impl Draws {
    /// For a game in which every move brings the end nearer.
    pub const NONE: Self = Self {
        by_repetition: false,
        after_plies: None,
        after_idle_plies: None,
    };
}

/// How a game's records are written, and known.
#[derive(Debug)]
pub struct Records {
    /// What is written. Any of them is read.
    pub format: RecordFormat,
    /// What else a `Variant` tag may call the game. Case, spaces and punctuation do not count.
    pub other_names: &'static [&'static str],
    /// Whether a record with no `Variant` tag is taken for this game because its moves are legal.
    /// That needs moves which fit no other game by chance.
    pub is_known_by_moves: bool,
    /// Whether some programs start the first mover at the top, as OpenSpiel does.
    pub may_be_mirrored: bool,
}

impl Records {
    /// Numbered moves, and a tag that names the game.
    pub const PLAIN: Self = Self {
        format: RecordFormat::Scores,
        other_names: &[],
        is_known_by_moves: false,
        may_be_mirrored: false,
    };
}

/// A way to write a record. Each begins with tags, as PGN does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RecordFormat {
    /// Numbered moves, and `1-0` for a win of Black.
    Scores,
    /// Numbered moves, and `black-wins`: for games where other sites call the first mover White.
    Words,
    /// Portable Draughts Notation, with numbered squares, and `1-0` for a win of Black.
    Pdn {
        /// The first field of the `GameType` tag.
        game_type: &'static str,
    },
    /// The moves run together without passes, `f5d6c3`, and `1-0` for a win of Black.
    Transcript,
}

impl RecordFormat {
    /// What a file's name ends in.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Pdn { .. } => "pdn",
            Self::Scores | Self::Words | Self::Transcript => "pgn",
        }
    }
}

/// How a board is drawn.
#[derive(Debug)]
pub struct Looks {
    /// Whether play is on the dark squares of a checkered board, where `a1` is dark.
    pub is_checkered: bool,
    /// The red, green and blue of the board, if not wood.
    pub color: Option<[u8; 3]>,
    /// The ranks, from 1, to shade for Black and for White.
    pub shaded_ranks: [&'static [u8]; 2],
    /// Whether both sides see `a1` at the top left, and not their own side at the bottom.
    pub has_fixed_orientation: bool,
    /// Whether each square where a piece may be placed gets a dot.
    pub marks_placements: bool,
    /// Whether to show how many pieces each side has.
    pub shows_counts: bool,
    /// Whether a side wins by reaching the far rank, so that the first and the last are marked as goals.
    pub has_goal_ranks: bool,
}

impl Looks {
    /// Plain wood, with the viewer's side at the bottom.
    pub const PLAIN: Self = Self {
        is_checkered: false,
        color: None,
        shaded_ranks: [&[]; 2],
        has_fixed_orientation: false,
        marks_placements: false,
        shows_counts: false,
        has_goal_ranks: false,
    };

    /// The colour as `#2f7d4f`.
    pub fn css_color(&self) -> Option<String> {
        let [red, green, blue] = self.color?;
        Some(format!("#{red:02x}{green:02x}{blue:02x}"))
    }
}

/// A game's rules in words.
#[derive(Debug)]
pub struct Guide {
    /// How it is won, in one line.
    pub goal: &'static str,
    /// What the game is like, in a sentence or two.
    pub summary: &'static str,
    /// The rules in a few lines of under 80 characters, for the terminal.
    pub brief: &'static str,
    /// Where the game comes from.
    pub story: &'static str,
    /// A position from the middle of a game, for a picture.
    pub sample_position: &'static str,
    /// The move that led to it.
    pub sample_move: &'static str,
    /// The whole rules.
    pub lessons: &'static [Lesson],
}

/// One part of the rules.
#[derive(Debug)]
pub struct Lesson {
    /// Its heading.
    pub title: &'static str,
    /// Plain text. `House rule:` begins a point that the game's own rules leave open.
    pub paragraphs: &'static [&'static str],
    /// A board to try it on.
    pub example: Option<Example>,
}

/// A position that shows a lesson.
#[derive(Debug)]
pub struct Example {
    /// What to look at, or to try.
    pub caption: &'static str,
    /// The position as text, or nothing for the start.
    pub position: &'static str,
    /// The move that the caption speaks of, or nothing.
    pub suggested_move: &'static str,
}

impl Example {
    /// The first position.
    pub const fn start(caption: &'static str) -> Option<Self> {
        Self::of(caption, "", "")
    }

    /// A position, and a move to try in it.
    pub const fn of(
        caption: &'static str,
        position: &'static str,
        suggested_move: &'static str,
    ) -> Option<Self> {
        Some(Self {
            caption,
            position,
            suggested_move,
        })
    }
}
