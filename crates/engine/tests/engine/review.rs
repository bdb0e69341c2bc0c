use turnstone_engine::{Engine, Limits, Review, Reviewer, Score, Verdict};
use turnstone_rules_core::{Color, Game, Variant};

use crate::{game, new_game};

fn review(game: Game, steps: usize) -> Review {
    let mut reviewer = Reviewer::new(game);
    let mut engine = Engine::new(1);
    (0..steps).for_each(|_| reviewer.step(&mut engine, Limits::depth(4)));
    reviewer.finish()
}

/// White, far ahead, could take the runner on b7 and does not.
fn ignored_runner() -> Game {
    game(
        Variant::Breakthrough,
        "wwwwwwww/2wwwwww/b7/8/8/8/8/bbbbbbbb b",
        "a6b7 h7h6 b7a8",
    )
}

#[test]
fn a_review_finds_the_move_that_lost() {
    let Review { moves, losing_ply } = review(ignored_runner(), 10);
    assert_eq!(losing_ply, Some(1));
    assert_eq!(moves[1].verdict, Verdict::Blunder);
    assert_eq!(moves[1].best_line[0].to().unwrap().to_string(), "b7");
    assert_eq!(moves[2].verdict, Verdict::Fine);
    assert_eq!(
        moves[2].after,
        Score::Win {
            winner: Color::Black,
            plies: 0
        }
    );
}

#[test]
fn an_unfinished_review_covers_the_moves_so_far() {
    assert_eq!(Reviewer::new(ignored_runner()).remaining(), 4);
    assert!(review(ignored_runner(), 0).moves.is_empty());
    let partial = review(ignored_runner(), 3);
    assert_eq!((partial.moves.len(), partial.losing_ply), (2, None));
}

#[test]
fn no_move_loses_a_game_that_is_empty_drawn_or_lost_from_the_start() {
    let start = new_game(Variant::HasamiModern);
    let drawn = game(
        Variant::HasamiModern,
        &start.position().to_string(),
        &"a2a3 a8a7 a3a2 a7a8 ".repeat(2),
    );
    let hopeless = game(
        Variant::Breakthrough,
        "7w/8/b7/8/8/8/8/8 w",
        "h8h7 a6a7 h7h6 a7a8",
    );
    for game in [start, drawn, hopeless] {
        assert_eq!(review(game, 10).losing_ply, None);
    }
}
