use crate::{
    Description, Draws, Example, Guide, Lesson, Looks, MoveKind, PieceKind, RecordFormat, Records,
};

pub(super) const BREAKTHROUGH: Description = Description {
    code: "KB",
    slug: "breakthrough",
    name: "Breakthrough",
    size: 8,
    start: "wwwwwwww/wwwwwwww/8/8/8/8/bbbbbbbb/bbbbbbbb b",
    piece_kinds: &[PieceKind::plain("piece")],
    most_pieces: 16,
    move_kinds: &[MoveKind::Step],
    move_form: "a move is two squares, such as e2e3",
    example_move: "e2e3",
    capture_verb: "taking",
    draws: Draws::NONE,
    perft: &[22, 484, 11_132, 256_036, 6_182_818, 149_264_638],
    records: Records {
        format: RecordFormat::Words,
        // Little Golem names only the size.
        other_names: &[
            "Size 8",
            "8x8",
            "8",
            "Breakthrough size 8",
            "Breakthrough 8x8",
            "Breakthrough 8",
        ],
        is_known_by_moves: true,
        may_be_mirrored: true,
    },
    looks: Looks {
        shaded_ranks: [&[1, 8]; 2],
        has_goal_ranks: true,
        ..Looks::PLAIN
    },
    guide: Guide {
        goal: "Get one piece to the far row.",
        summary: "Step forward, capture on the diagonal, and get one piece to the far side. It takes a \
                  minute to learn.",
        brief: "Step one square forward, straight or diagonally. Capture diagonally only.\n\
                Win by reaching the far rank, or by taking every piece.",
        story: "W. D. Troyka invented Breakthrough. It won the 2001 8×8 Game Design Competition of \
                Abstract Games Magazine and the Strategy Gaming Society. The rules are those of \
                ItsYourTurn.com.",
        sample_position: "ww1ww1ww/1ww2ww1/2w1w3/3w1w2/2b1b3/1b1b1b2/b1b2bb1/bb1bb1bb w",
        sample_move: "e3e4",
        lessons: &[
            Lesson {
                title: "The start",
                paragraphs: &[
                    "Each side has 16 pieces, which fill its two home rows on a board of 8 by 8. Black \
                     moves first. A turn is one move, and nobody may pass.",
                ],
                example: Example::start("Choose a piece to see where it can go."),
            },
            Lesson {
                title: "Moving and capturing",
                paragraphs: &[
                    "A piece steps one square forward, straight or diagonally, onto an empty square.",
                    "It captures by stepping diagonally forward onto an enemy piece, never straight \
                     ahead. Capturing is a choice.",
                ],
                example: Example::of(
                    "g4 can take f5, but not g5.",
                    "w6w/8/8/5ww1/1b4b1/8/8/8 b",
                    "g4f5",
                ),
            },
            Lesson {
                title: "Winning",
                paragraphs: &[
                    "Reach the far rank, which is shaded.",
                    "House rule: taking your opponent’s last piece also wins, and the players may agree \
                     a draw.",
                ],
                example: Example::of("Break through.", "1ww5/1b6/8/8/6w1/8/8/7b b", "b7c8"),
            },
        ],
    },
};
