//! The results of a match so far, for the first engine.

use std::{collections::HashMap, fmt, time::Duration};

use serde_json::{Value, json};
use turnstone_rules_core::{Color, Variant, record::Record};

use super::{
    Arguments,
    referee::Played,
    statistics::{Pairs, Sprt, Verdict, elo},
};

pub struct Report {
    variant: Variant,
    names: [String; 2],
    /// Losses, draws and wins, so that the index is the half points.
    results: [u32; 3],
    pairs: Pairs,
    /// The half points of each pair that has one game finished.
    halves: HashMap<u32, usize>,
    forfeits: [u32; 2],
    thinking: [(Duration, u32); 2],
    sprt: Option<Sprt>,
    /// The first that was reached. Games that were running then do not change it.
    verdict: Option<Verdict>,
}

impl Report {
    pub fn new(arguments: &Arguments, mut names: [String; 2]) -> Self {
        if names[0] == names[1] {
            names[0] += " (first)";
            names[1] += " (second)";
        }
        Self {
            variant: arguments.variant,
            names,
            results: [0; 3],
            pairs: Pairs::default(),
            halves: HashMap::new(),
            forfeits: [0; 2],
            thinking: [(Duration::ZERO, 0); 2],
            sprt: arguments.sprt,
            verdict: None,
        }
    }

    pub fn add(&mut self, played: &Played) {
        let winner = played.ending.winner.map(|color| played.engine_of(color));
        let halves = winner.map_or(1, |engine| 2 - 2 * engine);
        self.results[halves] += 1;
        match self.halves.remove(&(played.number / 2)) {
            Some(other) => self.pairs.0[halves + other] += 1,
            None => _ = self.halves.insert(played.number / 2, halves),
        }
        if let Some(winner) = winner.filter(|_| played.failure.is_some()) {
            self.forfeits[1 - winner] += 1;
        }
        for (all, (time, moves)) in self.thinking.iter_mut().zip(played.thinking) {
            *all = (all.0 + time, all.1 + moves);
        }
        self.verdict = self
            .verdict
            .or(self.sprt.and_then(|sprt| sprt.verdict(self.pairs)));
    }

    pub fn is_decided(&self) -> bool {
        self.verdict.is_some()
    }

    /// Why a game was lost off the board.
    pub fn forfeit(&self, played: &Played) -> Option<String> {
        let loser = &self.names[played.engine_of(!played.ending.winner?)];
        Some(format!("{loser} {}", played.failure.as_ref()?))
    }

    pub fn record(&self, played: &Played) -> Record {
        let [black, white] = Color::ALL.map(|color| self.names[played.engine_of(color)].clone());
        let mut tags = vec![("Round".to_owned(), (played.number + 1).to_string())];
        tags.extend(
            self.forfeit(played)
                .map(|sentence| ("Cause".to_owned(), sentence)),
        );
        Record {
            black,
            white,
            tags,
            game: played.game.clone(),
            ending: Some(played.ending),
        }
    }

    pub fn score(&self) -> String {
        let [losses, draws, wins] = self.results;
        format!("+{wins} -{losses} ={draws}")
    }

    fn games(&self) -> u32 {
        self.results.iter().sum()
    }

    fn share(&self) -> f64 {
        let [_, draws, wins] = self.results.map(f64::from);
        (wins + draws / 2.0) / f64::from(self.games())
    }

    fn millis_a_move(&self) -> [f64; 2] {
        self.thinking
            .map(|(time, moves)| (time / moves.max(1)).as_micros() as f64 / 1000.0)
    }

    /// A number that is infinite, or not known, is `null`.
    pub fn json(&self) -> String {
        let [losses, draws, wins] = self.results;
        let sprt = self.sprt.map(|sprt| {
            let accepted = self.verdict.map(|verdict| match verdict {
                Verdict::Lower => "H0",
                Verdict::Upper => "H1",
            });
            json!({ "llr": sprt.ratio(self.pairs), "bound": Sprt::bound(), "accepted": accepted })
        });
        // A JSON map would sort the keys.
        let fields: [(&str, Value); 12] = [
            ("wins", wins.into()),
            ("losses", losses.into()),
            ("draws", draws.into()),
            ("games", self.games().into()),
            ("score", self.share().into()),
            ("elo", elo(self.share()).into()),
            ("elo_interval", json!(self.pairs.elo_interval())),
            ("pairs", json!(self.pairs.0)),
            ("sprt", json!(sprt)),
            ("engines", json!(self.names)),
            ("forfeits", json!(self.forfeits)),
            ("millis_a_move", json!(self.millis_a_move())),
        ];
        format!(
            "{{{}}}",
            fields
                .map(|(name, value)| format!("\"{name}\":{value}"))
                .join(",")
        )
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = &self.names;
        let [losses, draws, wins] = self.results;
        writeln!(f, "{}: {first} against {second}", self.variant)?;
        if self.games() == 0 {
            return writeln!(f, "No game was finished.");
        }
        let share = self.share();
        writeln!(
            f,
            "Won {wins}, lost {losses}, drawn {draws}: {:.1}%",
            100.0 * share
        )?;
        if let Some([low, high]) = self.pairs.elo_interval() {
            writeln!(
                f,
                "Elo: {:+.0} (95% interval {low:+.0} to {high:+.0})",
                elo(share)
            )?;
        }
        let [own, other] = self.millis_a_move();
        writeln!(f, "Time a move: {own:.1} ms against {other:.1} ms")?;
        let [own, other] = self.forfeits;
        if own + other > 0 {
            writeln!(
                f,
                "Lost by a crash, a hang or an illegal move: {own} against {other}"
            )?;
        }
        let Some(sprt) = self.sprt else {
            return Ok(());
        };
        let verdict = match self.verdict {
            Some(Verdict::Upper) => {
                format!("the lead is {:+} rather than {:+}", sprt.upper, sprt.lower)
            }
            Some(Verdict::Lower) => {
                format!("the lead is {:+} rather than {:+}", sprt.lower, sprt.upper)
            }
            None => "undecided".to_owned(),
        };
        writeln!(
            f,
            "SPRT: {verdict} (ratio {:+.2}, bounds ±{:.2})",
            sprt.ratio(self.pairs),
            Sprt::bound()
        )
    }
}
