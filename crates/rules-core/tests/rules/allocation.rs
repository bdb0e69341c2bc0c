use turnstone_rules_core::{Position, Variant, perft};

#[test]
fn generating_and_playing_moves_allocates_nothing() {
    for &variant in Variant::ALL {
        let mut position = Position::start(variant);
        let allocations = allocation_counter::measure(|| {
            assert!(perft(&position, 3) > 0);
            for ply in 0..200 {
                let moves = position.legal_moves();
                let Some(&choice) = moves.get(ply * 7 % moves.len().max(1)) else {
                    break;
                };
                position.play(choice).unwrap();
            }
        });
        assert_eq!(allocations.count_total, 0, "{variant}");
    }
}
