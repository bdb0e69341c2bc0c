use turnstone_rules_core::{Position, perft};

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

#[test]
fn every_case_is_judged_as_the_table_says() {
    let mut judged = 0;
    for row in rows(include_str!("../data/cases.tsv")) {
        let [case, variant, before, attempt, after, captured, outcome] = row[..] else {
            panic!("malformed row {row:?}")
        };
        let mut position = Position::parse(variant.parse().unwrap(), before).unwrap();
        let attempt = attempt.parse().unwrap();
        assert_eq!(
            position.legal_moves().contains(&attempt),
            after != "illegal",
            "{case}"
        );
        judged += 1;
        let Ok(taken) = position.play(attempt) else {
            assert_eq!(
                (after, position.to_string().as_str()),
                ("illegal", before),
                "{case}"
            );
            continue;
        };
        assert_eq!(position.to_string(), after, "{case}");
        assert_eq!(
            taken,
            captured.split(' ').filter_map(|s| s.parse().ok()).collect(),
            "{case}"
        );
        let verdict = position.outcome().map(|o| {
            format!(
                "{} {}",
                o.winner().unwrap(),
                turnstone_rules_core::record::Ending::from(o).reason.name()
            )
        });
        assert_eq!(verdict.as_deref().unwrap_or("-"), outcome, "{case}");
    }
    assert_eq!(judged, 59);
}

#[test]
fn every_perft_count_agrees_with_the_table() {
    let mut counted = 0;
    for row in rows(include_str!("../data/perft.tsv")) {
        let position = Position::parse(row[0].parse().unwrap(), row[1]).unwrap();
        assert_eq!(
            perft(&position, row[2].parse().unwrap()).to_string(),
            row[3],
            "{row:?}"
        );
        counted += 1;
    }
    assert_eq!(counted, 41);
}
