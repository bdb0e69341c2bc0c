use turnstone_rules_core::{Color, Draw, Game, IllegalMove, Move, Outcome, Position, Variant, Win};

#[test]
fn the_third_occurrence_of_a_position_draws() {
    let mut game = Game::new(Position::start(Variant::HasamiModern));
    for text in ["a2a3", "a8a7", "a3a2", "a7a8"].repeat(2) {
        assert_eq!(game.outcome(), None);
        game.play(text.parse().unwrap()).unwrap();
    }
    assert_eq!(game.outcome(), Some(Outcome::Drawn(Draw::Repetition)));
    assert!(game.legal_moves().is_empty());
    assert_eq!(
        game.play("a2a3".parse().unwrap()),
        Err(IllegalMove::GameOver)
    );
}

#[test]
fn the_same_pieces_with_the_other_side_to_move_are_no_repetition() {
    let mut game = Game::new(Position::start(Variant::HasamiClassic));
    for text in "a2a3 a8a7 a3a4 a7a8 a4a2 a8a7 a2a3 a7a6 a3a2 a6a8".split(' ') {
        game.play(text.parse().unwrap()).unwrap();
    }
    assert_eq!(game.position(), game.start());
    assert_eq!(game.outcome(), None);
}

/// 999 quiet plies on ranks 1 to 4, while White's four on rank 7 waits for the piece on e9.
fn one_ply_short_of_the_limit() -> Game {
    let start = "4w4/9/wwww5/9/9/ww7/9/9/bb7 b";
    let mut game = Game::new(Position::parse(Variant::HasamiClassic, start).unwrap());
    while game.moves().len() < Game::MOVE_LIMIT - 1 {
        let is_quiet = |m: &Move| {
            let mut next = game.clone();
            m.squares().iter().all(|square| square.rank() < 4)
                && next.play(*m).unwrap().is_empty()
                && next.outcome().is_none()
        };
        let quiet: Vec<_> = game.legal_moves().into_iter().filter(is_quiet).collect();
        game.play(quiet[game.moves().len() * 31 % quiet.len()])
            .unwrap();
    }
    game
}

#[test]
fn the_thousandth_ply_draws_unless_it_wins() {
    let mut drawn = one_ply_short_of_the_limit();
    let mut won = drawn.clone();
    drawn.play("e9e8".parse().unwrap()).unwrap();
    won.play("e9e7".parse().unwrap()).unwrap();
    assert_eq!(drawn.outcome(), Some(Outcome::Drawn(Draw::MoveLimit)));
    assert_eq!(
        won.outcome(),
        Some(Outcome::Won(Color::White, Win::FiveInARow))
    );
}
