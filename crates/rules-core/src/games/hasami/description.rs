use crate::{
    Description, Draws, Example, Game, Guide, Lesson, Looks, MoveKind, PieceKind, RecordFormat,
    Records,
};

pub(super) const CLASSIC: Description = Description {
    code: "HS",
    slug: "hasami-classic",
    name: "Hasami Shogi Classic",
    size: 9,
    start: "wwwwwwwww/wwwwwwwww/9/9/9/9/9/bbbbbbbbb/bbbbbbbbb b",
    piece_kinds: &[PieceKind::plain("piece")],
    most_pieces: 18,
    move_kinds: &[MoveKind::Step],
    move_form: "a move is two squares, such as e2e3",
    example_move: "e2e3",
    capture_verb: "taking",
    draws: Draws {
        by_repetition: true,
        after_plies: Some(Game::MOVE_LIMIT),
        after_idle_plies: None,
    },
    perft: &[54, 2_772, 177_272, 10_959_146],
    records: Records {
        format: RecordFormat::Words,
        other_names: &["Hasami", "Hasami Shogi"],
        is_known_by_moves: true,
        may_be_mirrored: true,
    },
    looks: Looks {
        shaded_ranks: [&[1, 2], &[8, 9]],
        ..Looks::PLAIN
    },
    guide: Guide {
        goal: "Line up five in any direction, outside your home rows.",
        summary: "From Japan. Slide like a rook, sandwich pieces to capture them, and line up five.",
        brief: "Slide along a rank or file, or jump one adjacent piece. Capture by closing\n\
                a run of enemy pieces between two of yours, along a rank or file.\n\
                Win with five in a row along a rank, file or diagonal, outside your home rows,\n\
                or by leaving the opponent one piece.",
        story: "Hasami Shogi comes from Japan. Hasami means to sandwich. The rules are those of \
                ItsYourTurn.com.",
        sample_position: "wwww1wwww/ww1w1w1ww/9/2w1w1w2/4w4/2bb1b3/4b4/bb2b1bbb/bbbb1bbbb w",
        sample_move: "f2f4",
        lessons: &[
            START,
            MOVING,
            CAPTURING,
            winning(&[
                "Make an unbroken line of five or more, along a rank, a file or a diagonal, with none \
                 of them on your own home rows. Your opponent’s home rows do count.",
                BY_CAPTURES,
                BOTH_WAYS,
            ]),
            DRAWS,
        ],
    },
};

pub(super) const MODERN: Description = Description {
    code: "HT",
    slug: "hasami-modern",
    name: "Hasami Shogi Modern",
    guide: Guide {
        goal: "Line up five along a file or a diagonal, outside your home rows.",
        summary: "Hasami Shogi where five along a rank does not count. The fight crosses the whole \
                  board.",
        brief: "Slide along a rank or file, or jump one adjacent piece. Capture by closing\n\
                a run of enemy pieces between two of yours, along a rank or file.\n\
                Win with five in a row along a file or diagonal, outside your home rows,\n\
                or by leaving the opponent one piece.",
        story: "ItsYourTurn.com devised Modern after finding that Black wins Classic too easily along \
                the third rank. It makes both sides fight in the far half of the board.",
        sample_position: "ww1www1ww/w1w1w1w1w/3w1b3/2w1b1w2/3b1w3/2b1w4/6b2/bb4bbb/bb1bbbbbb w",
        sample_move: "f2f7",
        lessons: &[
            Lesson {
                title: "What differs from Classic",
                paragraphs: &[
                    "Five along a rank does not win. Everything else is the same.",
                    "House rule: such a move is legal, and play goes on.",
                ],
                example: Example::of(
                    "In Classic, e5 to e3 would win.",
                    "9/1w5w1/9/9/4b4/9/bbbb5/9/9 b",
                    "e5e3",
                ),
            },
            START,
            MOVING,
            CAPTURING,
            winning(&[
                "Make an unbroken line of five or more, along a file or a diagonal, with none of them \
                 on your own home rows. Your opponent’s home rows do count.",
                BY_CAPTURES,
                BOTH_WAYS,
            ]),
            DRAWS,
        ],
    },
    ..CLASSIC
};

const START: Lesson = Lesson {
    title: "The start",
    paragraphs: &[
        "Each side has 18 pieces, which fill its two home rows on a board of 9 by 9. Yours are shaded. \
         A turn is one move, and nobody may pass.",
        "House rule: Black moves first.",
    ],
    example: Example::start("Choose a piece to see where it can go."),
};

const MOVING: Lesson = Lesson {
    title: "Moving",
    paragraphs: &[
        "A piece slides along its rank or file, either way, over any number of empty squares.",
        "Or it jumps one piece of either colour that stands right beside it on its rank or file, onto \
         the empty square behind.",
        "House rule: one jump is the whole move, and the piece jumped over stays.",
    ],
    example: Example::of(
        "d5 can slide, or jump to f5.",
        "9/9/3w5/9/3bw4/3b5/3w5/9/9 b",
        "d5f5",
    ),
};

const CAPTURING: Lesson = Lesson {
    title: "Capturing",
    paragraphs: &[
        "From the square where your piece lands, look along the rank and the file. An unbroken run of \
         enemy pieces that ends at one of your own is captured. All four directions count at once.",
        "Only the piece that moved captures. Moving in between two enemy pieces is safe: one of them \
         must leave and come back.",
        "Diagonals never capture. House rule: neither do edges or corners.",
    ],
    example: Example::of(
        "Play e3 to e5, and take three.",
        "9/7w1/4b4/4w4/1bww1w3/9/4b4/9/9 b",
        "e3e5",
    ),
};

const BY_CAPTURES: &str = "Or leave your opponent one piece or none.";
const BOTH_WAYS: &str =
    "House rule: a move that does both counts as a five, and a side with no legal move loses.";

const fn winning(paragraphs: &'static [&'static str]) -> Lesson {
    Lesson {
        title: "Winning",
        paragraphs,
        example: Example::of(
            "Complete the diagonal.",
            "9/1w5w1/8b/3b5/2b6/1b7/b8/9/9 b",
            "i7e7",
        ),
    }
}

const DRAWS: Lesson = Lesson {
    title: "Draws",
    paragraphs: &[
        "House rule: the players may agree a draw. The game is also drawn when a position stands for \
         the third time with the same side to move, or after 500 moves by each side. A win on that very \
         move stands.",
    ],
    example: None,
};
