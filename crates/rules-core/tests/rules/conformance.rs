//! What every listed game must do. A new game is tested here without a line of its own.

use std::collections::HashSet;

use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use turnstone_rules_core::{
    Color, Diagram, Game, IllegalMove, Move, MoveKind, Outcome, Position, Setup, Square, SquareSet,
    Variant, perft,
};

const LONGEST_RANDOM_GAME: usize = 2_000;

fn random_games(variant: Variant, count: u64) -> impl Iterator<Item = Game> {
    (0..count).map(move |seed| {
        let mut random = SmallRng::seed_from_u64(seed);
        let mut game = Game::new(Position::start(variant));
        while let Some(&chosen) = game.legal_moves().choose(&mut random) {
            game.play(chosen).unwrap();
            assert!(
                game.moves().len() <= LONGEST_RANDOM_GAME,
                "{variant} does not end"
            );
        }
        game
    })
}

/// Pieces of every kind, strewn until the game refuses one. These reach what play seldom does.
fn strewn(variant: Variant, random: &mut SmallRng) -> Position {
    let squares: Vec<_> = Square::all(variant.size()).collect();
    let mut setup = Setup::new([SquareSet::EMPTY; 2], *Color::ALL.choose(random).unwrap());
    let mut position = Position::start(variant);
    for _ in 0..random.random_range(4..squares.len()) {
        let square = *squares.choose(random).unwrap();
        let mut fuller = setup;
        fuller.colors[random.random_range(..2_usize)].insert(square);
        fuller.kinds[random.random_range(..variant.description().piece_kinds.len())].insert(square);
        let is_empty = !(setup.colors[0] | setup.colors[1]).contains(square);
        match Position::set_up(variant, &fuller) {
            Ok(valid) if is_empty => (setup, position) = (fuller, valid),
            // A game may refuse a board with few pieces.
            Err(_) if is_empty && random.random_ratio(1, 200) => setup = fuller,
            _ => {}
        }
    }
    position
}

/// About 300 of each game: from play, from the ends of games, and strewn.
fn positions() -> impl Iterator<Item = Position> {
    Variant::ALL.iter().flat_map(|&variant| {
        let played = random_games(variant, 8).flat_map(|game| {
            let plies = game.moves().len();
            let sample = (0..plies)
                .step_by(plies / 12 + 1)
                .chain(plies.saturating_sub(6)..=plies);
            sample.map(move |ply| *game.up_to(ply).position())
        });
        let mut random = SmallRng::seed_from_u64(1);
        played.chain((0..150).map(move |_| strewn(variant, &mut random)))
    })
}

#[test]
fn each_game_has_names_of_its_own_that_parse() {
    let mut names = HashSet::new();
    for &variant in Variant::ALL {
        let (code, slug) = (variant.code(), variant.slug());
        assert!(
            code.len() == 2 && code.chars().all(|c| c.is_ascii_uppercase()),
            "{code}"
        );
        assert!(
            slug.chars()
                .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-'),
            "{slug}"
        );
        assert_eq!([code.parse(), slug.parse()], [Ok(variant); 2]);
        assert!(
            [code, slug, variant.name()]
                .into_iter()
                .all(|name| names.insert(name)),
            "{variant}"
        );
    }
}

#[test]
fn each_description_fits_its_rules() {
    for &variant in Variant::ALL {
        let game = variant.description();
        let start = Position::start(variant);
        assert_eq!(
            (start.to_string().as_str(), start.turn()),
            (game.start, Color::Black)
        );
        assert!(game.size <= Square::LARGEST_BOARD && game.piece_kinds.len() <= Setup::MOST_KINDS);
        let letters: HashSet<_> = game
            .piece_kinds
            .iter()
            .flat_map(|kind| kind.letters)
            .collect();
        assert_eq!(letters.len(), 2 * game.piece_kinds.len(), "{variant}");
        assert!(letters.iter().all(char::is_ascii_alphabetic), "{variant}");
        assert!(
            start
                .legal_moves()
                .contains(&variant.parse_move(game.example_move).unwrap())
        );
        assert!(
            game.guide.brief.lines().all(|line| line.len() < 80),
            "{variant}: a line of its brief has 80 characters or more"
        );

        let sample = Position::parse(variant, game.guide.sample_position).unwrap();
        let last = variant
            .parse_move(game.guide.sample_move)
            .unwrap()
            .to()
            .unwrap();
        assert_eq!(sample.piece_at(last), Some(!sample.turn()), "{variant}");

        let examples: Vec<_> = game
            .guide
            .lessons
            .iter()
            .flat_map(|lesson| &lesson.example)
            .collect();
        assert!(!examples.is_empty(), "{variant} has no board to try");
        for example in examples
            .into_iter()
            .filter(|example| !example.position.is_empty())
        {
            let mut position = Position::parse(variant, example.position).unwrap();
            assert_eq!(position.outcome(), None, "{position:?}");
            if !example.suggested_move.is_empty() {
                let played = position.play(variant.parse_move(example.suggested_move).unwrap());
                assert!(played.is_ok(), "{}: {played:?}", example.caption);
            }
        }
    }
}

#[test]
fn perft_gives_the_known_counts() {
    for &variant in Variant::ALL {
        let known = variant.description().perft;
        assert!(known.len() >= 2, "{variant}");
        let counted: Vec<_> = (1..=known.len() as u32)
            .map(|depth| perft(&Position::start(variant), depth))
            .collect();
        assert_eq!(counted, known, "{variant}");
    }
}

#[test]
fn perft_counts_the_moves_that_are_listed() {
    for position in positions().filter(|position| position.outcome().is_none()) {
        let moves = position.legal_moves();
        assert_eq!(perft(&position, 1), moves.len() as u64, "{position:?}");
        let deepest = if moves.len() > 20 { 2 } else { 3 };
        for depth in 2..=deepest {
            let sum: u64 = moves
                .iter()
                .map(|&legal| perft(&position.after(legal), depth - 1))
                .sum();
            assert_eq!(perft(&position, depth), sum, "{position:?}");
        }
    }
}

#[test]
fn random_games_end_and_only_where_the_game_says_they_can_repeat() {
    for &variant in Variant::ALL {
        let mut winners = HashSet::new();
        for game in random_games(variant, 60) {
            winners.insert(game.outcome().unwrap().winner());
            assert_eq!(
                game.clone().play(game.moves()[0]),
                Err(IllegalMove::GameOver)
            );
            let mut position = *game.start();
            let mut seen = HashSet::from([position]);
            for (ply, &played) in game.moves().iter().enumerate() {
                assert_eq!(position.turn(), game.mover_at(ply), "{position:?}");
                position = position.after(played);
                assert!(seen.insert(position) || variant.can_cycle(), "{position:?}");
            }
        }
        assert!(
            Color::ALL
                .iter()
                .all(|&color| winners.contains(&Some(color))),
            "{variant}"
        );
    }
}

#[test]
fn positions_and_moves_read_back_from_their_text() {
    for position in positions() {
        let variant = position.variant();
        assert_eq!(
            Position::parse(variant, &position.to_string()),
            Ok(position)
        );
        let moves = position.legal_moves();
        assert_eq!(
            moves.iter().collect::<HashSet<_>>().len(),
            moves.len(),
            "{position:?}"
        );
        for legal in moves {
            let text = legal.to_string();
            assert_eq!(variant.parse_move(&text), Ok(legal));
            assert_eq!(
                variant.parse_move(&format!(" {} ", text.to_uppercase())),
                Ok(legal)
            );
        }
    }
}

#[test]
fn a_playout_reaches_just_what_the_moves_do() {
    for position in positions() {
        let moves = position.legal_moves();
        assert_eq!(
            moves.is_empty(),
            position.outcome().is_some(),
            "{position:?}"
        );
        let reached = (0..moves.len() as u32).map(|index| {
            let mut next = position;
            let winner = next.play_out(1, |_| index);
            assert_eq!(winner, next.outcome().and_then(Outcome::winner));
            next
        });
        let expected = moves.iter().map(|&legal| position.after(legal));
        assert_eq!(
            reached.collect::<HashSet<_>>(),
            expected.collect(),
            "{position:?}"
        );
    }
}

/// Every placement and every step of the mover's, and each legal move cut short or made longer.
fn attempts(position: &Position) -> Vec<Move> {
    let squares: Vec<_> = Square::all(position.variant().size() + 1).collect();
    let mut paths = vec![vec![]];
    paths.extend(
        position
            .pieces(position.turn())
            .iter()
            .map(|from| vec![from]),
    );
    if position.variant().has(MoveKind::Chain) {
        for path in position.legal_moves().into_iter().map(Move::squares) {
            paths.extend((2..=path.len()).map(|length| path[..length].to_vec()));
        }
    } else if !position.variant().has(MoveKind::Step) {
        paths.truncate(2);
    }
    let longer = paths.iter().flat_map(|path| {
        squares
            .iter()
            .map(move |&next| [&path[..], &[next]].concat())
    });
    longer
        .filter_map(|path| Move::along(&path))
        .chain([Move::Pass])
        .collect()
}

#[test]
fn just_the_listed_moves_are_accepted_and_each_refusal_explains_itself() {
    for position in positions() {
        let listed = position.legal_moves();
        let mut refusals = Vec::new();
        for attempt in attempts(&position) {
            let mut after = position;
            let played = after.play(attempt);
            assert_eq!(
                played.is_ok(),
                listed.contains(&attempt),
                "{attempt} in {position:?}"
            );
            assert_eq!(
                played.is_ok(),
                after != position,
                "{attempt} in {position:?}"
            );
            refusals.extend(played.err().filter(|refusal| !refusals.contains(refusal)));
        }
        for clause in refusals.iter().map(ToString::to_string) {
            let is_clause = clause.starts_with(char::is_lowercase) && !clause.ends_with('.');
            assert!(
                is_clause && clause.split(' ').count() >= 3 && !clause.contains('{'),
                "{clause}"
            );
        }
    }
}

#[test]
fn a_side_that_must_capture_has_only_captures() {
    for position in positions().filter(Position::must_capture) {
        for legal in position.legal_moves() {
            assert!(
                !position.clone().play(legal).unwrap().is_empty(),
                "{position:?}"
            );
        }
    }
}

#[test]
fn a_diagram_shows_every_piece() {
    for position in positions().step_by(20) {
        let diagram = Diagram::new(position);
        let pieces = position.each_piece().count();
        assert_eq!(diagram.svg().matches(r#" r="18""#).count(), pieces);
        let text = diagram.text();
        let (ranks, _files) = text.trim_end().rsplit_once('\n').unwrap();
        assert_eq!(ranks.matches(char::is_alphabetic).count(), pieces, "{text}");
    }
}
