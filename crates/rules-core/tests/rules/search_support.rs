use turnstone_rules_core::{
    Bitboards, Color, Move, Position, Setup, Variant,
    games::{Breakthrough, HasamiClassic},
};

fn agree_with_the_checked_methods<B: Bitboards>(variant: Variant, stride: u32) {
    let landing = |legal: &Move| 1_u128 << legal.to().unwrap().to_bit(stride);
    let mut position = Position::start(variant);
    for step in 0..3000 {
        let mut legal = position.legal_moves();
        if legal.is_empty() {
            position = Position::start(variant);
            continue;
        }
        let pieces = Color::ALL.map(|color| position.pieces(color));
        let board = B::new(&Setup::new(pieces, position.turn())).unwrap();
        assert_eq!(
            board.reach(),
            legal.iter().map(landing).fold(0, |a, b| a | b)
        );
        assert!(board.passed().passed() == board && board.passed() != board);

        let targets = (u128::MAX / 3) << (step % 2);
        let mut visited = Vec::new();
        board.for_each_move_to(targets, |found| visited.push(found));
        visited.sort();
        legal.sort();
        assert!(
            legal
                .iter()
                .filter(|m| landing(m) & targets != 0)
                .eq(&visited)
        );

        let chosen = legal[step * 7919 % legal.len()];
        position.play(chosen).unwrap();
        assert_ne!(
            board.after(chosen).bitboard(board.turn()) & landing(&chosen),
            0
        );
    }
}

#[test]
fn the_bitboards_agree_with_the_checked_methods() {
    agree_with_the_checked_methods::<Breakthrough>(Variant::Breakthrough, 8);
    agree_with_the_checked_methods::<HasamiClassic>(Variant::HasamiClassic, 10);
}
