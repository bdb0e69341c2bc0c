use std::{
    io::{BufRead, BufReader, Lines, Write},
    process::{ChildStdout, Stdio},
};

use turnstone_rules_core::{Position, Variant};
use turnstone_test_stores::Process;

use crate::harness::turnstone;

struct Engine {
    process: Process,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Engine {
    fn start(variant: &str) -> Self {
        let mut command = turnstone();
        let command = command.args(["ugi", "--variant", variant]);
        let mut process = Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let lines = BufReader::new(process.0.stdout.take().unwrap()).lines();
        Self { process, lines }
    }

    /// The lines up to the first that begins with `last`.
    fn ask(&mut self, commands: &str, last: &str) -> Vec<String> {
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{commands}").unwrap();
        let mut lines = Vec::<String>::new();
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            lines.push(
                self.lines
                    .next()
                    .unwrap_or_else(|| panic!("{lines:?}"))
                    .unwrap(),
            );
        }
        lines
    }

    fn answer(&mut self, commands: &str, first_word: &str) -> String {
        self.ask(commands, first_word).pop().unwrap()[first_word.len() + 1..].into()
    }

    fn queries(&mut self, position: &str) -> String {
        self.ask(&format!("position {position}\nisready"), "readyok");
        ["p1turn", "gameover", "result"]
            .map(|question| self.answer(&format!("query {question}"), "response"))
            .join(" ")
    }
}

#[test]
fn it_plays_every_game_under_each_kind_of_limit() {
    let mut engine = Engine::start("HS");
    let greeting = engine.ask("ugi", "ugiok");
    assert!(greeting[0].starts_with("id name Turnstone"));
    assert!(
        greeting
            .iter()
            .any(|line| line.contains("UGI_Variant type combo default hasami-classic"))
    );
    for &variant in Variant::ALL {
        engine.ask(
            &format!(
                "setoption name UGI_Variant value {}\nuginewgame\nisready",
                variant.slug()
            ),
            "readyok",
        );
        for limit in [
            "depth 2",
            "nodes 500",
            "movetime 5",
            "p1time 200 p2time 200 p1inc 0 p2inc 0",
        ] {
            let lines = engine.ask(&format!("position startpos\r\ngo {limit}"), "bestmove");
            let [.., info, last] = &lines[..] else {
                panic!("{lines:?}")
            };
            let best = &last["bestmove ".len()..];
            assert!(
                info.starts_with("info depth ") && info.contains(&format!(" pv {best}")),
                "{info}"
            );
            assert!(
                Position::start(variant).play(best.parse().unwrap()).is_ok(),
                "{variant}: {best}"
            );
        }
    }
}

#[test]
fn an_endless_search_answers_isready_and_moves_only_when_stopped() {
    let mut engine = Engine::start("KB");
    // The win is proved at once, and still the move must wait.
    let won = engine.ask("position fen 7w/8/b7/8/8/8/8/8 b\ngo infinite", "info");
    assert!(won[0].contains("score mate 2"), "{won:?}");
    let before = engine.ask("isready", "readyok");
    assert!(!before.iter().any(|line| line.starts_with("bestmove")));
    assert!(engine.answer("stop", "bestmove").starts_with("a6"));
    engine.ask("position startpos\ngo movetime 3600000", "info depth 2");
    engine.answer("stop", "bestmove");
    engine.ask("go infinite\nquit", "bestmove");
    assert!(engine.process.0.wait().unwrap().success());
}

#[test]
fn it_answers_queries_and_takes_a_pass_written_or_not() {
    let mut engine = Engine::start("RV");
    assert_eq!(engine.queries("startpos moves f5"), "false false none");
    let start = "fen bw6/8/8/8/8/8/8/bw6 b moves c1";
    assert_eq!(
        engine.answer(&format!("position {start}\ngo depth 1"), "bestmove"),
        "pass"
    );
    for pass in ["pass", "0000", ""] {
        assert_eq!(
            engine.queries(&format!("{start} {pass} c8")),
            "false true p1win"
        );
    }
    assert_eq!(engine.answer("go depth 1", "bestmove"), "0000");
}

#[test]
fn bad_input_is_named_and_never_leaves_a_question_unanswered() {
    let mut engine = Engine::start("KB");
    for (command, complaint) in [
        ("dance", "\"dance\" is not a command"),
        ("setoption name Hash value 0", "Hash is from 1 to 4096"),
        ("setoption name UGI_Variant value chess", "the variants are"),
        ("position fen 8/8 b", "this game has 8 ranks"),
        (
            "position startpos moves e2e3 e7e5",
            "move 2, \"e7e5\": a piece steps one square",
        ),
    ] {
        let said = engine.answer(command, "info string error:");
        assert!(said.contains(complaint), "{said}");
    }
    assert_eq!(engine.answer("go depth 1", "bestmove"), "0000");
    assert_eq!(engine.answer("query p1turn", "response"), "none");
    assert_eq!(
        engine.answer("position startpos\ngo depth deep", "bestmove"),
        "0000"
    );
}
