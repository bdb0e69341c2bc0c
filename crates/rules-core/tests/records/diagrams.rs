use turnstone_rules_core::{Color, Diagram, Position, SquareSet, Variant};

use crate::harness::*;

fn squares(names: &str) -> SquareSet {
    names.split(' ').map(|name| name.parse().unwrap()).collect()
}

#[test]
fn whites_board_is_turned_round() {
    let diagram = Diagram {
        viewer: Color::White,
        marked: squares("a6"),
        captured: squares("h4 i9"),
        ..Diagram::new(*one(MOVES).game.position())
    };
    let expected = "\
1  b b b b b b b b
2  b b b b . b b b
3  . . . . . . . .
4  x . . . . . . .
5  . . . b . . . .
6  . . . . . . . *
7  w w w . w w w w
8  w w w w w w w w
   h g f e d c b a
";
    assert_eq!(diagram.text(), expected);
    assert!(diagram.svg().contains(r#"<circle cx="386" cy="290" r="7""#));
}

#[test]
fn the_picture_describes_itself_and_needs_nothing_else() {
    let game = one(&format!("[Variant \"HS\"] {RANK_FIVE}")).game;
    let last_move = game.moves().last().copied();
    let svg = Diagram {
        last_move,
        ..Diagram::new(*game.position())
    }
    .svg();
    assert!(svg.contains("<title>Hasami Shogi Classic: black has won after e2e3</title>"));
    assert!(svg.contains("Winning line: a3 b3 c3 d3 e3."));
    for forbidden in ["script", "style", "href", "url(", " id="] {
        assert!(!svg.contains(forbidden), "{forbidden}");
    }
}

#[test]
fn the_shaded_ranks_follow_the_rules() {
    for (variant, tops) in [
        (Variant::HasamiModern, [362, 410]),
        (Variant::Breakthrough, [26, 362]),
    ] {
        for viewer in Color::ALL {
            let svg = Diagram {
                viewer,
                ..Diagram::new(Position::start(variant))
            }
            .svg();
            let shaded: Vec<_> = svg
                .lines()
                .filter(|line| line.contains("#d6b273"))
                .collect();
            assert_eq!(shaded.len(), 2);
            for (line, top) in shaded.iter().zip(tops) {
                assert!(line.contains(&format!("y=\"{top}\"")), "{line}");
            }
        }
    }
}
