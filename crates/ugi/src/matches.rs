//! `turnstone match`: each opening is played twice, with the colours swapped.

mod arguments;
mod openings;
mod referee;
mod report;
mod statistics;

use std::{
    cell::{Cell, RefCell},
    fs::File,
    io::{self, Write},
};

use anyhow::{Context, ensure};
use futures_util::future::try_join_all;
use indicatif::{ProgressBar, ProgressStyle};
use turnstone_rules_core::Game;

pub use self::arguments::Arguments;
use self::{
    openings::Openings,
    referee::{Contestant, Played},
    report::Report,
};
use crate::process::Protocol;

/// `listed` are the games of the file of openings, if there is one.
pub async fn run(arguments: &Arguments, listed: Vec<Game>) -> anyhow::Result<()> {
    ensure!(
        arguments.engines.len() == 2,
        "give --engine twice: once for each side"
    );
    let openings = Openings::new(arguments, listed)?;
    let mut tables = Vec::new();
    for _ in 0..arguments.concurrency.min(arguments.games) {
        tables.push([
            Contestant::start(arguments, 0).await?,
            Contestant::start(arguments, 1).await?,
        ]);
    }
    let first_table = tables.first().context("no game was asked for")?;
    ensure!(
        openings.have_the_usual_start()
            || first_table.iter().all(|own| own.protocol == Protocol::Ugi),
        "a UCI engine cannot be given a position, so its openings must be moves from the usual start"
    );
    let names = first_table.each_ref().map(|own| own.name.clone());
    let records: Box<dyn Write> = match &arguments.records {
        Some(path) => {
            Box::new(File::create(path).with_context(|| format!("cannot write {path:?}"))?)
        }
        None => Box::new(io::sink()),
    };
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left {msg}")?;
    let contest = Match {
        arguments,
        openings,
        started: Cell::new(0),
        report: RefCell::new(Report::new(arguments, names)),
        records: RefCell::new(records),
        progress: ProgressBar::new(arguments.games.into()).with_style(style),
    };
    contest.progress.tick();
    let played = try_join_all(tables.iter_mut().map(|table| contest.play_at(table)));
    let was_interrupted = tokio::select! {
        played = played => played.map(|_| false)?,
        _ = tokio::signal::ctrl_c() => true,
    };
    contest.progress.finish_and_clear();
    let report = contest.report.borrow();
    match arguments.json {
        true => writeln!(io::stdout(), "{}", report.json())?,
        false => write!(io::stdout(), "{report}")?,
    }
    ensure!(!was_interrupted, "the match was interrupted");
    Ok(())
}

struct Match<'a> {
    arguments: &'a Arguments,
    openings: Openings,
    started: Cell<u32>,
    report: RefCell<Report>,
    records: RefCell<Box<dyn Write>>,
    progress: ProgressBar,
}

impl Match<'_> {
    async fn play_at(&self, table: &mut [Contestant<'_>; 2]) -> anyhow::Result<()> {
        loop {
            let number = self.started.get();
            // A pair that has begun is finished, so that its opening favours nobody.
            let is_decided = number.is_multiple_of(2) && self.report.borrow().is_decided();
            if number == self.arguments.games || is_decided {
                return Ok(());
            }
            self.started.set(number + 1);
            let opening = self.openings.for_pair(number / 2).await?;
            self.note(&referee::play(table, number, opening, self.arguments).await)?;
        }
    }

    fn note(&self, played: &Played) -> anyhow::Result<()> {
        let mut report = self.report.borrow_mut();
        report.add(played);
        let record = report.record(played);
        write!(self.records.borrow_mut(), "{record}").context("cannot write the records")?;
        if let Some(sentence) = report.forfeit(played) {
            self.progress
                .suspend(|| writeln!(io::stderr(), "Game {}: {sentence}", played.number + 1))?;
        }
        self.progress.set_message(report.score());
        self.progress.inc(1);
        Ok(())
    }
}
