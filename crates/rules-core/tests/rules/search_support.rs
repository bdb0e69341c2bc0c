use turnstone_rules_core::{Move, Position, Variant};

#[test]
fn the_unchecked_methods_agree_with_the_checked_ones() {
    for &variant in Variant::ALL {
        let stride = if variant == Variant::Breakthrough {
            8
        } else {
            10
        };
        let landing = |legal: &Move| 1_u128 << (legal.to.rank() * stride + legal.to.file());
        let mut position = Position::start(variant);
        for step in 0..3000 {
            let mut legal = position.legal_moves();
            if legal.is_empty() {
                position = Position::start(variant);
                continue;
            }
            assert_eq!(
                position.reach(),
                legal.iter().map(landing).fold(0, |a, b| a | b)
            );
            assert_eq!(position.passed().passed(), position);

            let targets = (u128::MAX / 3) << (step % 2);
            let mut visited = Vec::new();
            position.for_each_move_to(targets, |found| visited.push(found));
            visited.sort();
            legal.sort();
            assert!(
                legal
                    .iter()
                    .filter(|m| landing(m) & targets != 0)
                    .eq(&visited)
            );

            let before = position;
            let chosen = legal[step * 7919 % legal.len()];
            position.play(chosen).unwrap();
            assert_eq!(before.after(chosen), position);
            assert_ne!(position.bitboard(before.turn()) & landing(&chosen), 0);
        }
    }
}
