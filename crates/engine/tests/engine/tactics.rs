use turnstone_engine::{Engine, Level, Limits, Score};
use turnstone_rules_core::{Color, Draw, Game, Move, Outcome, Position, Variant};

use crate::{game, play_out};

/// The positions near the ends of games between beginners, which are full of wins and threats.
fn endings() -> impl Iterator<Item = Game> {
    let games = Variant::ALL
        .iter()
        .flat_map(|&variant| (0..12).map(move |seed| play_out(variant, [Level::ALL[0]; 2], seed)));
    games.flat_map(|game| {
        (1..=game.moves().len().min(8))
            .map(move |back| Game::new(*game.up_to(game.moves().len() - back).position()))
    })
}

fn winner(position: Position) -> Option<Color> {
    position.outcome().and_then(Outcome::winner)
}

/// By brute force, with none of the engine's knowledge. The winner makes the last move.
fn wins_within(position: Position, plies: u16) -> bool {
    position.legal_moves().iter().any(|&attack| {
        let next = position.after(attack);
        let is_futile = |&defence| wins_within(next.after(defence), plies - 2);
        match next.outcome() {
            Some(_) => winner(next) == Some(position.turn()),
            None => plies >= 3 && next.legal_moves().iter().all(is_futile),
        }
    })
}

#[test]
fn the_shortest_win_is_the_one_that_brute_force_finds() {
    let mut engine = Engine::new(1);
    let mut longer_than_one = 0;
    for game in endings() {
        let position = *game.position();
        let winner = game.position().turn();
        let most = if position.legal_moves().len() < 40 && position.variant().size() < 9 {
            5
        } else {
            3
        };
        let Some(plies) = (1..=most)
            .step_by(2)
            .find(|&plies| wins_within(position, plies))
        else {
            continue;
        };
        let analysis = engine.analyse(&game, Limits::depth(8)).unwrap();
        // Where the loser's own move can end the game, the win may come a ply sooner.
        let sooner = Score::Win {
            winner,
            plies: plies - 1,
        };
        if analysis.score != sooner {
            assert_eq!(analysis.score, Score::Win { winner, plies }, "{position}");
        }
        let mut played = game.clone();
        for &next in &analysis.line {
            played.play(next).unwrap();
        }
        assert_eq!(
            played.outcome().and_then(Outcome::winner),
            Some(winner),
            "{position}"
        );
        longer_than_one += u32::from(plies > 1);
    }
    assert!(longer_than_one >= 20);
}

#[test]
fn every_level_wins_in_one_and_blocks_a_loss_in_one_even_with_no_time() {
    let mut engine = Engine::new(1);
    let mut blocks = 0;
    for (game, seed) in endings().zip(0..) {
        let position = *game.position();
        let is_safe = |&play: &_| {
            let next = position.after(play);
            winner(next) != Some(next.turn()) && !wins_within(next, 1)
        };
        for (level, nodes) in Level::ALL
            .into_iter()
            .flat_map(|level| [(level, 0), (level, 300)])
        {
            let chosen = engine
                .choose_within(&game, level, Limits::nodes(nodes), seed)
                .unwrap();
            if wins_within(position, 1) {
                assert_eq!(
                    winner(position.after(chosen)),
                    Some(position.turn()),
                    "{position}"
                );
            } else if position.legal_moves().iter().any(is_safe) {
                assert!(is_safe(&chosen), "level {level} in {position}");
                blocks += u32::from(!position.legal_moves().iter().all(is_safe));
            }
        }
    }
    assert!(blocks >= 100);
}

#[test]
fn threats_are_followed_past_the_depth_limit() {
    // The four on rank 4 is open at both ends, and no single reply stops both.
    let game = game(
        Variant::HasamiClassic,
        "9/9/9/9/9/2bbb4/9/1b3bb2/www6 b",
        "",
    );
    let analysis = Engine::new(1).analyse(&game, Limits::depth(1)).unwrap();
    assert_eq!(
        analysis.score,
        Score::Win {
            winner: Color::Black,
            plies: 3
        }
    );
}

#[test]
fn a_five_along_a_rank_is_a_win_in_classic_only() {
    let mut engine = Engine::new(1);
    let mut score = |variant| {
        let game = game(variant, "wwwwwwwww/9/9/9/9/9/bbbb5/4b4/9 b", "");
        engine.analyse(&game, Limits::depth(3)).unwrap().score
    };
    assert!(matches!(
        score(Variant::HasamiClassic),
        Score::Win { plies: 1, .. }
    ));
    assert!(matches!(score(Variant::HasamiModern), Score::Estimate(_)));
}

const BLACK_FAR_BEHIND: &str = "wwwwwwwww/wwwwwwwww/9/9/9/9/9/9/b1b1b4 w";

#[test]
fn the_side_that_is_behind_takes_a_third_repetition() {
    let moves = "a8a7 a1b1 a7a8 b1a1 a8a7 a1b1 a7a8";
    let mut game = game(Variant::HasamiModern, BLACK_FAR_BEHIND, moves);
    let mut engine = Engine::new(1);
    let second = engine.analyse(&game.up_to(3), Limits::depth(2)).unwrap();
    assert!(second.score.black_chances() < 0.2);
    let third = engine.analyse(&game, Limits::depth(4)).unwrap();
    assert_eq!(third.score, Score::Estimate(0));
    game.play(third.best).unwrap();
    assert_eq!(game.outcome(), Some(Outcome::Drawn(Draw::Repetition)));
}

#[test]
fn the_side_that_is_ahead_avoids_a_third_repetition() {
    let mut engine = Engine::new(1);
    let start = game(Variant::HasamiModern, BLACK_FAR_BEHIND, "");
    let favourite = engine.analyse(&start, Limits::depth(2)).unwrap().best;
    // A game that begins after that move, and is about to return there for the second time.
    let back = format!("{}{}", favourite.to().unwrap(), favourite.from().unwrap());
    let moves = format!("e1f1 {back} f1e1 {favourite} e1f1 {back} f1e1");
    let game = game(
        Variant::HasamiModern,
        &start.position().after(favourite).to_string(),
        &moves,
    );
    assert_eq!(game.position(), start.position());
    let analysis = engine.analyse(&game, Limits::depth(2)).unwrap();
    assert_ne!(analysis.best, favourite);
    assert!(analysis.score.black_chances() < 0.2);
}

#[test]
fn an_exchange_is_seen_to_its_end() {
    // Going to b4 or d4 loses a man, which shows only when the capture has been played.
    let game = game(Variant::Checkers, "1w6/8/1w6/2w5/8/2b5/8/6b1 b", "");
    let analysis = Engine::new(1).analyse(&game, Limits::depth(1)).unwrap();
    assert_eq!(analysis.best.from(), "g1".parse().ok());
}

#[test]
fn the_side_that_is_ahead_moves_a_man_before_forty_idle_moves_are_up() {
    let mut game = game(Variant::Checkers, "1W1W4/8/8/8/8/8/7b/B1B1B1B1 w", "");
    while game.moves().len() < 79 {
        let position = *game.position();
        let is_idle = |legal: &Move| {
            let next = position.after(*legal);
            legal.from() != "h2".parse().ok()
                && legal.to() != "g3".parse().ok()
                && !next.must_capture()
                && !game.repeatable_positions().contains(&next)
        };
        let moves: Vec<_> = game.legal_moves().into_iter().filter(is_idle).collect();
        game.play(moves[game.moves().len() * 7 % moves.len()])
            .unwrap();
    }
    let analysis = Engine::new(1).analyse(&game, Limits::depth(4)).unwrap();
    assert_eq!(analysis.best.to_string(), "h2g3");
}
