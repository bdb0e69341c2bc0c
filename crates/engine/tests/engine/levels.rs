use std::collections::HashSet;

use turnstone_engine::{Engine, Level, Limits, tuning};
use turnstone_rules_core::{Color, Outcome, Variant};

use crate::{new_game, play_out};

#[test]
fn a_level_parses_from_what_it_displays() {
    for level in Level::ALL {
        assert_eq!(level.to_string().parse(), Ok(level));
    }
    for text in ["0", "6", "", "-1", "five"] {
        assert!(text.parse::<Level>().is_err());
    }
}

/// The top two levels differ mostly in work, and take too long here: docs/engine.md measures them.
#[test]
fn each_of_the_quick_levels_beats_the_one_below() {
    for &variant in Variant::ALL {
        for pair in Level::ALL[..3].windows(2) {
            let is_won = |&seed: &u64| {
                let (levels, stronger) = match seed % 2 {
                    0 => ([pair[1], pair[0]], Color::Black),
                    _ => ([pair[0], pair[1]], Color::White),
                };
                play_out(variant, levels, seed)
                    .outcome()
                    .and_then(Outcome::winner)
                    == Some(stronger)
            };
            let wins = (0..20).filter(is_won).count();
            assert!(wins >= 14, "{variant}: level {} won {wins} of 20", pair[1]);
        }
    }
}

/// With so few positions a move, only the network sets the two apart.
#[test]
fn each_network_beats_the_weighted_sum_alone() {
    let mut engine = Engine::new(1);
    let limits = Limits::nodes(1_000);
    for &variant in Variant::ALL
        .iter()
        .filter(|&&variant| tuning::network(variant).is_some())
    {
        let mut is_won = |seed: u64| {
            let with_network = Color::ALL[seed as usize % 2];
            let mut game = new_game(variant);
            while game.outcome().is_none() {
                let (weights, is_opening) = (tuning::weights(variant), game.moves().len() < 6);
                let found = match game.position().turn() == with_network {
                    _ if is_opening => tuning::analyse(
                        &mut engine,
                        &game,
                        Limits::depth(0),
                        weights,
                        250,
                        seed / 2,
                    ),
                    true => engine.analyse(&game, limits),
                    false => tuning::analyse(&mut engine, &game, limits, weights, 0, seed),
                };
                game.play(found.unwrap().best).unwrap();
            }
            game.outcome().and_then(Outcome::winner) == Some(with_network)
        };
        let wins = (0..100).filter(|&seed| is_won(seed)).count();
        assert!(wins >= 65, "{variant}: the network won {wins} of 100");
    }
}

#[test]
fn every_level_varies_its_opening_with_the_seed() {
    let mut engine = Engine::new(1);
    for (&variant, level) in Variant::ALL
        .iter()
        .flat_map(|v| Level::ALL.map(|level| (v, level)))
    {
        let mut opening = |seed| {
            let mut game = new_game(variant);
            for _ in 0..4 {
                game.play(
                    engine
                        .choose_within(&game, level, Limits::nodes(2_000), seed)
                        .unwrap(),
                )
                .unwrap();
            }
            game.moves().to_vec()
        };
        assert_eq!(opening(0), opening(0));
        let openings: HashSet<_> = (0..10).map(opening).collect();
        assert!(
            openings.len() >= 6,
            "{variant}, level {level}: {openings:?}"
        );
    }
}
