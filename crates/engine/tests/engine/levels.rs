use std::collections::HashSet;

use turnstone_engine::{Engine, Level, Limits};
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
