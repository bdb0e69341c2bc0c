use crate::{
    Description, Draws, Example, Guide, Lesson, Looks, MoveKind, PieceKind, RecordFormat, Records,
};

pub(super) const REVERSI: Description = Description {
    code: "RV",
    slug: "reversi",
    name: "Reversi",
    size: 8,
    start: "8/8/8/3bw3/3wb3/8/8/8 b",
    piece_kinds: &[PieceKind::plain("disc")],
    most_pieces: 64,
    move_kinds: &[MoveKind::Place, MoveKind::Pass],
    move_form: "a move is one square, such as f5",
    example_move: "f5",
    capture_verb: "turning",
    draws: Draws::NONE,
    perft: &[
        4, 12, 56, 244, 1_396, 8_200, 55_092, 390_216, 3_005_288, 24_571_284,
    ],
    records: Records {
        format: RecordFormat::Transcript,
        other_names: &["Othello", "Reversi 8x8", "GameType 50"],
        is_known_by_moves: true,
        may_be_mirrored: false,
    },
    looks: Looks {
        color: Some([0x2f, 0x7d, 0x4f]),
        has_fixed_orientation: true,
        marks_placements: true,
        shows_counts: true,
        ..Looks::PLAIN
    },
    guide: Guide {
        goal: "Have the most discs when nobody can move.",
        summary: "Close in a row of discs and they all turn to your colour. Whoever has more at the end \
                  wins.",
        brief: "Place a disc so that it closes a straight run of enemy discs, which all turn.\n\
                A side that cannot, passes. When neither can, more discs win.",
        story: "Reversi comes from England in the 1880s. It is played here with the fixed start of \
                Othello.",
        sample_position: "8/8/2wbbb2/1bbbwb2/2wbww2/2bwww2/3w4/8 w",
        sample_move: "b5",
        lessons: &[
            Lesson {
                title: "The start",
                paragraphs: &[
                    "Four discs stand in the middle of a board of 8 by 8, and Black moves first. Both \
                     sides see a1 at the top left.",
                ],
                example: Example::start("Each dot is a square where Black can place a disc."),
            },
            Lesson {
                title: "Placing a disc",
                paragraphs: &[
                    "Put a disc on an empty square so that an unbroken run of enemy discs lies between it \
                     and another of yours, along a rank, a file or a diagonal.",
                    "Every such run turns to your colour, in all eight directions at once. A disc that \
                     turns does not turn others.",
                ],
                example: Example::of(
                    "Place a disc on c3, and turn five.",
                    "8/8/2b2b2/2w1w3/2ww4/3wbw2/8/8 b",
                    "c3",
                ),
            },
            Lesson {
                title: "Passing",
                paragraphs: &[
                    "A side that cannot place a disc passes, and the pass is played for it at once. A \
                     side that can may not pass.",
                ],
                example: Example::of(
                    "After c1 White has no move, so Black plays again.",
                    "bw6/8/8/8/8/8/8/bw6 b",
                    "c1",
                ),
            },
            Lesson {
                title: "Winning",
                paragraphs: &[
                    "The game ends when neither side can place a disc, which is usually when the board is \
                     full. More discs win, and equal counts draw. The players may also agree a draw.",
                ],
                example: Example::of(
                    "White leads, but the last square wins for Black.",
                    "bwwwwww1/bbbbwwww/bbbwwwww/bbbwwwww/bbbwwwww/bbbwbwww/bbbbwwww/bbbwwwwb b",
                    "h8",
                ),
            },
        ],
    },
};
