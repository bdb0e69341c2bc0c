use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};
use turnstone_rules_core::{
    Color, Game, Position, RecordFormat, Variant,
    record::{Ending, Reason, Record, decode},
};

use crate::harness::*;

fn play_on(start: Position, choices: &[Index]) -> Game {
    let mut game = Game::new(start);
    for choice in choices {
        let moves = game.legal_moves();
        if !moves.is_empty() {
            game.play(*choice.get(&moves)).unwrap();
            game.pass_if_forced();
        }
    }
    game
}

fn games() -> impl Strategy<Value = Game> {
    let choices = || vec(any::<Index>(), 0..120);
    let setup = prop_oneof![Just(vec![]), choices()];
    (select(Variant::ALL), setup, choices()).prop_map(|(variant, setup, choices)| {
        play_on(
            *play_on(Position::start(variant), &setup).position(),
            &choices,
        )
    })
}

fn hostile_text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        r#"["\\\]\[{}();#?“” \n\r\x00\x1b\u{85}\u{2028}\u{feff}]"#,
        r#""\]\n\[Result "0-1"\]|\\u0041|1\. a2a3|littlegolem|board#8,"#,
        any::<char>().prop_map(String::from),
    ];
    vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

fn endings_off_the_board() -> Vec<Option<Ending>> {
    use Reason::{Aborted, Agreement, Forfeit, Resignation, Timeout, Unknown};
    let wins = [Resignation, Timeout, Forfeit, Unknown]
        .map(|reason| Color::ALL.map(|color| won(color, reason)));
    let others = [Agreement, Aborted, Unknown].map(|reason| {
        Some(Ending {
            winner: None,
            reason,
        })
    });
    [wins.as_flattened(), &others, &[None]].concat()
}

prop_compose! {
    pub fn records()(
        (black, white) in (hostile_text(), hostile_text()),
        tags in vec(("Event|Site|Date|a2a3|_1", hostile_text()), 0..4),
        game in games(),
        ending in select(endings_off_the_board()),
    ) -> Record {
        let ending = game.outcome().map(Ending::from).or(ending);
        // Where other programs write the same format, `?` is an unknown name, and space is trimmed.
        let is_ours = game.start().variant().description().records.format == RecordFormat::Words;
        let [black, white] = [black, white].map(|name| if is_ours { name } else { format!("a{name}z") });
        Record { black, white, tags, game, ending }
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn records_written_one_after_another_read_back_equal(records in vec(records(), 1..4)) {
        let text: String = records.iter().map(Record::to_string).collect();
        prop_assert!(!text.contains(|c: char| c.is_control() && c != '\n'));
        let expected: Vec<_> = records.into_iter().map(Ok).collect();
        prop_assert_eq!(read_all(&decode(text.as_bytes())), expected);
    }

    #[test]
    fn a_tag_name_forges_nothing(name in prop_oneof![hostile_text(), "Result|black|FEN"]) {
        let honest = one(LITTLE_GOLEM);
        let forged = Record { tags: vec![(name, "white-wins".into())], ..honest.clone() };
        let read = one(&forged.to_string());
        prop_assert_eq!(read.tags.len(), 1);
        prop_assert_eq!(Record { tags: honest.tags.clone(), ..read }, honest);
    }
}
