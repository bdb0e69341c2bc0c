//! Hasami Shogi and Breakthrough against a referee that shares no code with them.

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use turnstone_rules_core::{Color, Move, Position, Square, SquareSet, Variant, perft};

use crate::array_referee::Referee;

const REFEREED: &[Variant] = &[
    Variant::HasamiClassic,
    Variant::HasamiModern,
    Variant::Breakthrough,
];

/// Pieces strewn over a window of the board. A small window crowds them into captures and fives.
fn scattered() -> impl Strategy<Value = (Variant, [SquareSet; 2], Color)> {
    let spots = vec((0..9u8, 0..9u8, 0..2usize), 4..44);
    let window = (4..10u8, 0..9u8, 0..9u8);
    (select(REFEREED), window, spots, select(&Color::ALL)).prop_map(
        |(variant, (span, east, north), spots, turn)| {
            let mut pieces = [SquareSet::EMPTY; 2];
            for (file, rank, side) in spots {
                let place = |n: u8, offset: u8| (n % span + offset) % variant.size();
                let square = Square::new(place(file, east), place(rank, north)).unwrap();
                if !pieces[1 - side].contains(square)
                    && pieces[side].len() < variant.pieces_per_side()
                {
                    pieces[side].insert(square);
                }
            }
            (variant, pieces, turn)
        },
    )
}

fn play_alongside(mut position: Position, choices: &[Index]) {
    let pieces = Color::ALL.map(|color| position.pieces(color));
    let mut referee = Referee::new(position.variant(), pieces, position.turn());
    for choice in choices {
        let mut moves = position.legal_moves().to_vec();
        moves.sort();
        assert_eq!(moves, referee.legal_moves(), "{position:?}");
        assert_eq!(perft(&position, 1), moves.len() as u64, "{position:?}");
        assert_eq!(position.outcome(), referee.outcome(), "{position:?}");
        assert_eq!(
            Position::parse(position.variant(), &position.to_string()),
            Ok(position)
        );
        if let Some(winner) = position.outcome().and_then(|outcome| outcome.winner()) {
            assert_eq!(
                position.winning_line(),
                referee.winning_line(winner),
                "{position:?}"
            );
            return;
        }

        let chosen = *choice.get(&moves);
        assert_eq!(
            position.play(chosen),
            Ok(referee.play(chosen)),
            "{position:?}"
        );
        assert_eq!(
            Color::ALL.map(|c| position.pieces(c)),
            Color::ALL.map(|c| referee.pieces(c))
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn games_from_the_start_agree_with_the_array_referee(
        variant in select(REFEREED),
        choices in vec(any::<Index>(), 200),
    ) {
        play_alongside(Position::start(variant), &choices);
    }

    #[test]
    fn games_from_scattered_pieces_agree_with_the_array_referee(
        (variant, pieces, turn) in scattered(),
        choices in vec(any::<Index>(), 60),
    ) {
        let referee = Referee::new(variant, pieces, turn);
        let both_won = Color::ALL.iter().all(|&color| referee.win(color).is_some());
        let position = Position::new(variant, pieces, turn);
        prop_assert_eq!(position.is_err(), both_won);
        if let Ok(position) = position {
            play_alongside(position, &choices);
        }
    }

    #[test]
    fn whatever_parses_is_written_back_in_a_form_that_parses_the_same(
        text in "([bwB0-9é]{1,9}/){7,8}[bw1-9]{1,9} [bw]|[a-jA-J][0-9][-x]?[a-j][0-9]\\*?|\\PC{0,9}",
    ) {
        if let Ok(parsed) = text.parse::<Move>() {
            prop_assert_eq!(parsed.to_string().parse(), Ok(parsed));
        }
        for &variant in Variant::ALL {
            if let Ok(parsed) = Position::parse(variant, &text) {
                prop_assert_eq!(Position::parse(variant, &parsed.to_string()), Ok(parsed));
            }
        }
    }
}
