//! `turnstone bench`: real games against a server, beside a call that does nothing.

mod matches;
mod own_server;
mod pace;
mod players;
mod processes;
mod report;
mod table;
mod tally;
mod watchers;
mod work;

use std::{
    io::Write,
    time::{Duration, Instant},
};

use anyhow::Context;
use futures_util::future::LocalBoxFuture;
use indicatif::{ProgressBar, ProgressStyle};

use self::{
    own_server::OwnServer,
    pace::Load,
    players::Players,
    processes::Processes,
    report::{Report, Row},
    table::Table,
    tally::Tally,
    work::Work,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// A server that runs with --no-rate-limits. Without it, one is started on a throw-away folder here
    #[arg(long, value_name = "URL")]
    server: Option<String>,
    /// The server's processes on this machine, to report their CPU and memory (Linux)
    #[arg(long, value_name = "PID", value_delimiter = ',', requires = "server")]
    pid: Vec<u32>,
    /// How many games, and so how many calls at most, are under way at once, from 2 to 10,000
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u16).range(2..=10_000))]
    in_flight: u16,
    /// Measure only these kinds of work, split by commas. Auto-match takes no --rate
    #[arg(long, value_name = "WORK", value_delimiter = ',')]
    only: Vec<Work>,
    /// Have calls arrive at this many a second. Without --only, that measures the empty call and moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    rate: Option<u32>,
    /// How long each kind of work lasts, up to 3,600
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=3600))]
    seconds: u16,
    /// First measure the memory for this many watchers, each on its own connection, up to 25,000
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=25_000))]
    watchers: u16,
    /// How many accounts play, each with one ticket at a time in auto-match, up to 2,000. Without it, --in-flight up to 64
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=2_000))]
    players: Option<u16>,
    /// How many pools auto-match spreads its tickets over, at random
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1_000))]
    pools: u16,
    /// Have each move answered with the whole game, as for a client that does not watch it
    #[arg(long)]
    whole_replies: bool,
    /// Start this many more games for each call in flight before the timing, and none during it, up to 100
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=100))]
    games_ahead: Option<u8>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    fn players(&self) -> u16 {
        self.players.unwrap_or(self.in_flight.min(64))
    }
}

/// Boxed, so that it is compiled here and not in the program's crate, for which every build waits.
pub fn run(arguments: Arguments) -> LocalBoxFuture<'static, anyhow::Result<()>> {
    Box::pin(bench(arguments))
}

async fn bench(arguments: Arguments) -> anyhow::Result<()> {
    anyhow::ensure!(
        arguments.rate.is_none() || !arguments.only.contains(&Work::Match),
        "auto-match cannot be measured at a fixed --rate"
    );
    anyhow::ensure!(
        arguments.pools < arguments.players(),
        "give more --players than --pools, or each may wait in a pool of their own"
    );
    let (_own_server, url, ids) = match &arguments.server {
        Some(url) => (None, url.clone(), arguments.pid.clone()),
        None => {
            let (server, url) = OwnServer::start()?;
            let ids = vec![server.id()];
            (Some(server), url, ids)
        }
    };
    let style = ProgressStyle::with_template("{msg:32} {wide_bar} {pos}/{len} s")?;
    let bench = Bench {
        processes: Processes::new(ids)?,
        progress: ProgressBar::new(arguments.seconds.into()).with_style(style),
        arguments,
        url,
    };
    let report = tokio::select! {
        report = bench.report() => report?,
        _ = tokio::signal::ctrl_c() => anyhow::bail!("interrupted"),
    };
    bench.progress.finish_and_clear();
    let mut out = std::io::stdout().lock();
    if bench.arguments.json {
        writeln!(out, "{}", report.json())?;
    } else {
        write!(out, "{report}")?;
    }
    Ok(())
}

struct Bench {
    arguments: Arguments,
    url: String,
    processes: Processes,
    progress: ProgressBar,
}

impl Bench {
    async fn report(&self) -> anyhow::Result<Report> {
        let idle_bytes = self.processes.resident_bytes();
        self.progress.set_message("Registering players");
        let count = self.arguments.players().into();
        let players = Players::register(&self.url, count, self.arguments.in_flight.into()).await?;
        let report = self.measure_all(&players, idle_bytes).await;
        self.progress.set_message("Closing the accounts");
        let closed = players.close().await;
        report.and_then(|report| closed.map(|()| report))
    }

    async fn measure_all(
        &self,
        players: &Players,
        idle_bytes: Option<u64>,
    ) -> anyhow::Result<Report> {
        let mut tables: Vec<_> = (0..self.arguments.in_flight.into())
            .map(|number| Table::new(players.pair(number), self.arguments.whole_replies))
            .collect();
        self.progress.set_message("Starting games");
        let game_ids = table::deal_all(&mut tables, self.arguments.games_ahead).await?;
        self.progress.set_message("Connecting watchers");
        let watchers = self.arguments.watchers.into();
        let bytes_per_watcher =
            watchers::bytes_for_each(&self.url, watchers, &game_ids, &self.processes).await?;

        let rate = self.arguments.rate.map(f64::from);
        let mut rows = Vec::new();
        let only = &self.arguments.only[..];
        for &work in if only.is_empty() {
            &[Work::EmptyCall, Work::Move]
        } else {
            only
        } {
            rows.push(self.measure(work, rate, &mut tables, players).await?);
        }
        if let ([], None, [empty, moves]) = (only, rate, &rows[..]) {
            let half = |row: &Row| Some((row.per_second() / 2.0).max(1.0));
            for (work, rate) in [
                (Work::EmptyCall, half(empty)),
                (Work::Delivery, half(moves)),
                (Work::Match, None),
            ] {
                rows.push(self.measure(work, rate, &mut tables, players).await?);
            }
        }
        let loaded_bytes = self.processes.resident_bytes();
        self.progress.set_message("Checking the stored games");
        Ok(Report {
            rows,
            moves_checked: table::check_all(&tables).await?,
            idle_bytes,
            loaded_bytes,
            bytes_per_watcher,
        })
    }

    async fn measure(
        &self,
        work: Work,
        rate: Option<f64>,
        tables: &mut [Table],
        players: &Players,
    ) -> anyhow::Result<Row> {
        self.progress.set_message(work.title());
        let cpu_before = self.processes.cpu_time();
        let started = Instant::now();
        let load = Load {
            started,
            length: Duration::from_secs(self.arguments.seconds.into()),
            pools: self.arguments.pools,
            rate,
        };
        let tally = Tally::new()?;
        let mut resident_bytes = Vec::new();
        tokio::select! {
            done = work.perform(load, tables, players, &tally) => done.context(work.title())?,
            () = self.follow(load, &mut resident_bytes) => {}
        }
        let cpu = self.processes.cpu_time().zip(cpu_before);
        Ok(Row {
            work,
            offered: rate,
            elapsed: started.elapsed(),
            cpu: cpu.map(|(after, before)| after.saturating_sub(before)),
            counts: tally.into_counts(),
            resident_bytes,
        })
    }

    /// Moves the progress bar, and notes the server's memory in the middle of each tenth of the time.
    async fn follow(&self, load: Load, resident_bytes: &mut Vec<u64>) {
        loop {
            let elapsed = load.started.elapsed();
            self.progress.set_position(elapsed.as_secs());
            let samples_due = (10.0 * elapsed.div_duration_f64(load.length) + 0.5) as usize;
            if resident_bytes.len() < samples_due.min(10) {
                resident_bytes.extend(self.processes.resident_bytes());
            }
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    }
}
