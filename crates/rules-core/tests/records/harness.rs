use proptest::test_runner::{Config, RngSeed};
use turnstone_rules_core::{
    Color,
    record::{self, Ending, Reason, Record, RecordError},
};

/// Five plies of Breakthrough that end in a capture, and the position after them.
pub const MOVES: &str = "d2d3 e7e6 d3d4 e6e5 d4e5";
pub const POSITION: &str = "wwwwwwww/wwww1www/8/4b3/8/8/bbb1bbbb/bbbbbbbb w";

/// Black makes five along rank 3, which wins Classic and not Modern.
pub const RANK_FIVE: &str = "a2a3 a8a7 b2b3 b8b7 c2c3 c8c7 d2d3 i8i7 e2e3";

pub const LITTLE_GOLEM: &str = "[Event \"Spring cup\"] \n[Site \"www.littlegolem.net\"] \n\
    [White \"Adá\"] \n[Black \"bob\"] \n[Result \"1-0\"] \n\
    1. d2-d3 e7-e6 2. d3-d4 e6-e5\n3. d4xe5 resign 1-0\n";

pub fn read_all(text: &str) -> Vec<Result<Record, RecordError>> {
    record::read(text, None).collect()
}

fn only(text: &str) -> Result<Record, RecordError> {
    let mut games = read_all(text);
    assert_eq!(games.len(), 1, "{text:?} gave {games:?}");
    games.remove(0)
}

pub fn one(text: &str) -> Record {
    only(text).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

pub fn refusal(text: &str) -> RecordError {
    only(text).expect_err(text)
}

pub fn won(winner: Color, reason: Reason) -> Option<Ending> {
    Some(Ending {
        winner: Some(winner),
        reason,
    })
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
