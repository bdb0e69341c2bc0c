use std::time::Duration;

use turnstone_engine::{Engine, Level, Limits, Score};
use turnstone_rules_core::Variant;

use crate::{new_game, play_out};

#[test]
fn a_search_stops_at_its_depth_or_its_nodes() {
    let mut engine = Engine::new(1);
    for &variant in Variant::ALL {
        let game = new_game(variant);
        assert_eq!(engine.analyse(&game, Limits::depth(4)).unwrap().depth, 4);
        let nodes = engine.analyse(&game, Limits::nodes(5_000)).unwrap().nodes;
        assert!((5_000..5_050).contains(&nodes), "{nodes}");
    }
}

#[test]
fn time_alone_stops_a_search() {
    let mut engine = Engine::new(1);
    let game = new_game(Variant::HasamiModern);
    assert_eq!(
        engine
            .analyse(&game, Limits::time(Duration::ZERO))
            .unwrap()
            .depth,
        0
    );
    // Without the clock this would never return.
    let limits = Limits {
        threads: 2,
        ..Limits::time(Duration::from_millis(20))
    };
    assert!(engine.analyse(&game, limits).is_some());
}

#[test]
fn extreme_limits_are_harmless() {
    let limits = Limits {
        time: Some(Duration::MAX),
        depth: Some(2),
        nodes: Some(u64::MAX),
        threads: 0,
    };
    for megabytes in [0, usize::MAX] {
        assert!(
            Engine::new(megabytes)
                .analyse(&new_game(Variant::Breakthrough), limits)
                .is_some()
        );
    }
}

#[test]
fn threads_give_a_legal_line() {
    for &variant in Variant::ALL {
        let mut game = new_game(variant);
        let limits = Limits {
            threads: 3,
            ..Limits::depth(6)
        };
        let analysis = Engine::new(1).analyse(&game, limits).unwrap();
        assert_eq!((analysis.depth, analysis.line[0]), (6, analysis.best));
        assert!(analysis.line.iter().all(|&next| game.play(next).is_ok()));
    }
}

#[test]
fn earlier_searches_do_not_change_an_answer() {
    let mut used = Engine::new(1);
    for &variant in Variant::ALL.iter().chain(Variant::ALL) {
        let game = new_game(variant);
        let limits = Limits::nodes(5_000);
        assert_eq!(
            used.analyse(&game, limits),
            Engine::new(1).analyse(&game, limits)
        );
    }
}

#[test]
fn a_finished_game_has_no_analysis() {
    let game = play_out(Variant::Breakthrough, [Level::ALL[0]; 2], 0);
    assert_eq!(Engine::new(1).analyse(&game, Limits::depth(1)), None);
    assert_eq!(
        Engine::new(1).choose(&game, Level::ALL[4], Duration::MAX, 0),
        None
    );
}

#[test]
fn a_score_is_from_blacks_side() {
    let mut engine = Engine::new(1);
    for turn in ["b", "w"] {
        let game = crate::game(
            Variant::Breakthrough,
            &format!("wwwwwwww/8/8/8/8/8/bbbbbbbb/bbbbbbbb {turn}"),
            "",
        );
        assert!(
            engine
                .analyse(&game, Limits::depth(2))
                .unwrap()
                .score
                .black_chances()
                > 0.8
        );
    }
    assert_eq!(Score::Estimate(-35).to_string(), "-0.35");
}
