use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use turnstone_rules_core::{Game, Move, with_board};

use crate::{
    Level, Limits, Score,
    knowledge::Knowledge,
    search::{Budget, Judge, Search, Style, Task},
    table::Table,
};

const MOST_THREADS: usize = 256;

/// What a search found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Analysis {
    /// The move to play.
    pub best: Move,
    /// The expected play of both sides, starting with `best`.
    pub line: Vec<Move>,
    /// Where that play leads.
    pub score: Score,
    /// The depth of the last finished iteration, in plies.
    pub depth: u8,
    /// How many positions were visited.
    pub nodes: u64,
}

/// Lets another thread follow a search, and end it.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    /// Once this is set, the search gives the best move so far.
    pub stop: &'a AtomicBool,
    /// Called after each finished depth.
    pub report: &'a (dyn Fn(&Analysis) + Sync),
}

/// A searcher and its memory. No search affects the next, so one engine can serve many games and
/// variants in turn.
pub struct Engine {
    table: Table,
}

impl Engine {
    /// An engine whose transposition table may grow to this size. It allocates when it searches.
    pub fn new(table_megabytes: usize) -> Self {
        Self {
            table: Table::new(table_megabytes),
        }
    }

    /// Searches at full strength. `None` if the game is over.
    pub fn analyse(&mut self, game: &Game, limits: Limits) -> Option<Analysis> {
        self.search(game, limits, Style::BEST, Judge::Best, None)
    }

    /// The move that `level` plays, within `time` or the level's own thinking time, whichever is
    /// less. Different seeds give different games. `None` if the game is over.
    pub fn choose(&mut self, game: &Game, level: Level, time: Duration, seed: u64) -> Option<Move> {
        self.choose_within(
            game,
            level,
            Limits::time(time.min(level.thinking_time())),
            seed,
        )
    }

    /// As [`Engine::choose`], with `limits` in place of the level's thinking time. A match that
    /// limits only nodes can be repeated exactly.
    pub fn choose_within(
        &mut self,
        game: &Game,
        level: Level,
        limits: Limits,
        seed: u64,
    ) -> Option<Move> {
        let analysis = self.search(
            game,
            level.restrict(limits),
            level.style(game, seed),
            level.judge(),
            None,
        )?;
        Some(analysis.best)
    }

    /// As [`Engine::choose_within`] with a level and a seed, and otherwise as [`Engine::analyse`].
    pub fn watched(
        &mut self,
        game: &Game,
        limits: Limits,
        level: Option<(Level, u64)>,
        watch: Watch,
    ) -> Option<Analysis> {
        let (limits, style, judge) = match level {
            Some((level, seed)) => (
                level.restrict(limits),
                level.style(game, seed),
                level.judge(),
            ),
            None => (limits, Style::BEST, Judge::Best),
        };
        self.search(game, limits, style, judge, Some(watch))
    }

    pub(crate) fn search(
        &mut self,
        game: &Game,
        limits: Limits,
        style: Style,
        judge: Judge,
        watch: Option<Watch>,
    ) -> Option<Analysis> {
        if game.outcome().is_some() {
            return None;
        }
        let deadline = limits
            .time
            .and_then(|time| Instant::now().checked_add(time));
        let threads = limits.threads.clamp(1, MOST_THREADS);
        self.table.prepare(limits.table_entries());
        let task = Task {
            game,
            style,
            judge,
            table: &self.table,
            report: watch.map(|watch| watch.report),
            budget: Budget {
                deadline,
                depth: limits.depth.unwrap_or(u8::MAX),
                nodes: limits
                    .nodes
                    .map_or(u64::MAX, |nodes| nodes / threads as u64),
                is_called_off: &AtomicBool::new(false),
                stop: watch.map(|watch| watch.stop),
            },
        };
        with_board!(game.position(), board => search_together(*board, task, threads))
    }
}

/// Lazy SMP: the helpers search the same position, and speed the caller up through the table.
fn search_together<B: Knowledge>(root: B, task: Task, threads: usize) -> Option<Analysis> {
    thread::scope(|scope| {
        // A helper that the system refuses to start is not missed.
        let helpers: Vec<_> = (1..threads)
            .filter_map(|number| {
                let task = Task {
                    report: None,
                    ..task
                };
                let help = move || Search::new(root, task).run(1 + number as u8 % 2);
                thread::Builder::new().spawn_scoped(scope, help).ok()
            })
            .collect();
        let analysis = Search::new(root, task).run(1);
        task.budget.is_called_off.store(true, Relaxed);
        let helped = helpers.into_iter().filter_map(|helper| helper.join().ok()?);
        let helper_nodes: u64 = helped.map(|analysis| analysis.nodes).sum();
        analysis.map(|analysis| Analysis {
            nodes: analysis.nodes + helper_nodes,
            ..analysis
        })
    })
}
