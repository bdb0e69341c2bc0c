use crate::{
    Description, Draws, Example, Guide, Lesson, Looks, MoveKind, PieceKind, RecordFormat, Records,
};

pub(super) const CHECKERS: Description = Description {
    code: "CK",
    slug: "checkers",
    name: "Checkers",
    size: 8,
    start: "1w1w1w1w/w1w1w1w1/1w1w1w1w/8/8/b1b1b1b1/1b1b1b1b/b1b1b1b1 b",
    piece_kinds: &[
        PieceKind::plain("man"),
        PieceKind {
            name: "king",
            letters: ['B', 'W'],
            emblem: "M4 19L2 7l6 5 4-8 4 8 6-5-2 12z",
        },
    ],
    most_pieces: 12,
    move_kinds: &[MoveKind::Step, MoveKind::Chain],
    move_form: "a move names each square on its way, such as c3d4 or c3e5g7",
    example_move: "c3d4",
    capture_verb: "taking",
    draws: Draws {
        by_repetition: true,
        after_plies: None,
        after_idle_plies: Some(80),
    },
    // OEIS A133046.
    perft: &[
        7, 49, 302, 1_469, 7_361, 36_768, 179_740, 845_931, 3_963_680, 18_391_564,
    ],
    records: Records {
        format: RecordFormat::Pdn { game_type: "21" },
        other_names: &[
            "American",
            "American checkers",
            "English",
            "English draughts",
        ],
        is_known_by_moves: true,
        may_be_mirrored: false,
    },
    looks: Looks {
        is_checkered: true,
        ..Looks::PLAIN
    },
    guide: Guide {
        goal: "Capture or block all of your opponent’s pieces.",
        summary: "Jump your opponent’s men, crown your own, and leave the other side without a move.",
        brief: "A man steps diagonally forward, and a king (a capital) along any diagonal.\n\
                You must jump an enemy piece if you can, and go on while that piece can.\n\
                A man that reaches the far rank is crowned. A side with no move loses.",
        story: "This is American checkers, which is also called English draughts.",
        sample_position: "1w1w3w/w1w3w1/3w1w1w/w7/3b1b2/b1b3b1/1b5b/b1b1B3 w",
        sample_move: "e3f4",
        lessons: &[
            Lesson {
                title: "The start",
                paragraphs: &[
                    "Each side has 12 men, on the dark squares of its three nearest ranks. Black moves \
                     first.",
                    "A man steps one square diagonally forward, onto an empty square.",
                ],
                example: Example::start("Choose a man to see where it can go."),
            },
            Lesson {
                title: "Capturing",
                paragraphs: &[
                    "A man captures by jumping diagonally forward over an enemy piece beside it, onto the \
                     empty square behind.",
                    "If you can capture, you must. The same piece then jumps on for as long as it can. \
                     When there are several captures, you may choose any, whatever their length.",
                ],
                example: Example::of(
                    "Jump from c3 to e5, and on to g7.",
                    "1w6/8/5w2/8/3w4/2b5/8/6b1 b",
                    "c3e5g7",
                ),
            },
            Lesson {
                title: "Kings",
                paragraphs: &[
                    "A man that reaches the far rank becomes a king, and that ends the move.",
                    "A king steps and jumps along any diagonal, one square at a time. No piece is jumped \
                     twice.",
                ],
                example: Example::of(
                    "Crown the man on c7. The king on d4 can go four ways.",
                    "8/2b5/7w/8/3B4/8/7w/8 b",
                    "c7d8",
                ),
            },
            Lesson {
                title: "Winning",
                paragraphs: &[
                    "A side with no legal move loses, because it has no piece left or all are blocked.",
                ],
                example: Example::of("Shut the last man in.", "8/8/7w/8/5b1b/8/8/8 b", "h4g5"),
            },
            Lesson {
                title: "Draws",
                paragraphs: &[
                    "The players may agree a draw. The game is also drawn when a position stands for the \
                     third time with the same side to move, or after 40 moves by each side with no \
                     capture and no move of a man. Nobody has to claim these.",
                ],
                example: None,
            },
        ],
    },
};
