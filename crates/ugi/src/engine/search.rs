//! The thread that searches, and what it prints.

use std::{
    ops::RangeInclusive,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::{Context, bail};
use turnstone_engine::{Analysis, Engine, Level, Limits, Score, Watch};
use turnstone_rules_core::{Color, Game};

use super::say;
use crate::quoted;

pub const NO_MOVE: &str = "0000";
const MEGABYTES: RangeInclusive<usize> = 1..=4096;
const THREADS: RangeInclusive<usize> = 1..=256;
/// 0 is full strength.
const LEVELS: RangeInclusive<usize> = 0..=Level::ALL.len();

#[derive(Clone, Copy)]
pub struct Settings {
    megabytes: usize,
    threads: usize,
    pub level: Option<Level>,
}

impl Settings {
    pub fn new(level: Option<Level>) -> Self {
        Self {
            megabytes: 32,
            threads: 1,
            level,
        }
    }

    pub fn options(self) -> String {
        let level = self.level.map_or(0, |level| level.number().into());
        let options = [
            ("Hash", self.megabytes, MEGABYTES),
            ("Threads", self.threads, THREADS),
            ("Level", level, LEVELS),
        ];
        let line = |(name, value, range): (_, _, RangeInclusive<_>)| {
            format!(
                "option name {name} type spin default {value} min {} max {}",
                range.start(),
                range.end()
            )
        };
        options.map(line).join("\n")
    }

    pub fn set(&mut self, name: &str, value: &str) -> anyhow::Result<()> {
        let within = |range: RangeInclusive<usize>| {
            let number = value.parse().ok().filter(|number| range.contains(number));
            number.with_context(|| format!("{name} is from {} to {}", range.start(), range.end()))
        };
        match &*name.to_ascii_lowercase() {
            "hash" => self.megabytes = within(MEGABYTES)?,
            "threads" => self.threads = within(THREADS)?,
            "level" => self.level = Level::new(within(LEVELS)? as u8),
            _ => bail!("there is no option {}", quoted(name)),
        }
        Ok(())
    }
}

/// An engine with the size of its table, which outlasts a search so that it is allocated once.
type Kept = (Engine, usize);

#[derive(Default)]
pub struct Searcher {
    idle: Option<Kept>,
    running: Option<Running>,
}

struct Running {
    thread: JoinHandle<Kept>,
    stop: Arc<AtomicBool>,
    is_endless: bool,
}

impl Searcher {
    pub fn start(&mut self, game: Game, mut limits: Limits, settings: Settings) {
        let Settings {
            megabytes,
            threads,
            level,
        } = settings;
        let kept = self.idle.take().filter(|&(_, size)| size == megabytes);
        let mut engine = kept.map_or_else(|| Engine::new(megabytes), |(engine, _)| engine);
        let is_endless = (limits.time, limits.depth, limits.nodes) == (None, None, None);
        limits.threads = threads;
        limits.time = limits
            .time
            .into_iter()
            .chain(level.map(Level::thinking_time))
            .min();
        let stop = Arc::new(AtomicBool::new(false));
        let is_stopped = stop.clone();
        let started = Instant::now();
        let search = move || {
            let turn = game.position().turn();
            let report = |analysis: &Analysis| say(&info(analysis, turn, started.elapsed()));
            let watch = Watch {
                stop: &is_stopped,
                report: &report,
            };
            let found = engine.watched(
                &game,
                limits,
                level.map(|level| (level, rand::random())),
                watch,
            );
            found.iter().for_each(report);
            while is_endless && !is_stopped.load(Relaxed) {
                thread::park();
            }
            let best = found.map_or(NO_MOVE.to_owned(), |found| found.best.to_string());
            say(&format!("bestmove {best}"));
            (engine, megabytes)
        };
        self.running = Some(Running {
            thread: thread::spawn(search),
            stop,
            is_endless,
        });
    }

    /// Returns once the move has been printed.
    pub fn stop(&mut self) {
        if let Some(running) = &mut self.running {
            running.is_endless = true;
        }
        self.finish();
    }

    /// Lets a search reach its limit, as a script expects, or stops one that has none.
    pub fn finish(&mut self) {
        if let Some(Running {
            thread,
            stop,
            is_endless,
        }) = self.running.take()
        {
            stop.store(is_endless, Relaxed);
            thread.thread().unpark();
            self.idle = thread.join().ok();
        }
    }
}

/// A score is for the side to move, and a win is counted in its moves.
fn info(analysis: &Analysis, turn: Color, time: Duration) -> String {
    let Analysis {
        depth,
        nodes,
        line,
        score,
        ..
    } = analysis;
    let score = match *score {
        Score::Estimate(for_black) => format!(
            "cp {}",
            if turn == Color::Black {
                for_black
            } else {
                -for_black
            }
        ),
        Score::Win { winner, plies } if winner == turn => format!("mate {}", plies.div_ceil(2)),
        Score::Win { plies, .. } => format!("mate -{}", plies.div_ceil(2)),
    };
    let speed = u128::from(*nodes) * 1_000_000 / time.as_micros().max(1);
    let line: Vec<_> = line.iter().map(ToString::to_string).collect();
    format!(
        "info depth {depth} score {score} nodes {nodes} nps {speed} time {} pv {}",
        time.as_millis(),
        line.join(" ")
    )
}
