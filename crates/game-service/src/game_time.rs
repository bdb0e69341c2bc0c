//! Clocks run on game time: steady time, less every gap in the gateways' reports that players can
//! reach the site. So an outage stops every clock without touching any game.
//!
//! Steady time never goes back, and is the same on every replica. Each takes it from the last stored
//! report, and counts on with its monotonic clock. It follows a machine's time of day only forwards, and
//! only across an outage, so no jump or skew changes game time.

pub mod store;

use std::{
    ops::Add,
    sync::Mutex,
    time::{Duration, Instant},
};

use turnstone_domain::{Clock, Result, Timestamp};
use turnstone_peers::Context;
use turnstone_storage::{Database, FromValue, Value, lock};

use store::Record;

/// Gateways report four times a second. A longer gap than this is an outage, all of it.
pub const LONGEST_GAP: Duration = Duration::from_secs(1);

/// Clocks stop under overload, and a read of the record for each move would add to it.
const PAUSE_TRUSTED_FOR: Duration = Duration::from_millis(20);

/// A moment in game time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameTime(pub Timestamp);

impl GameTime {
    pub fn since(self, earlier: Self) -> Duration {
        self.0.since(earlier.0)
    }
}

impl Add<Duration> for GameTime {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0 + duration)
    }
}

impl From<GameTime> for Value {
    fn from(time: GameTime) -> Self {
        time.0.into()
    }
}

impl FromValue for GameTime {
    fn from_value(value: &Value) -> Option<Self> {
        Timestamp::from_value(value).map(Self)
    }
}

/// The present, on both scales.
#[derive(Debug, Clone, Copy)]
pub struct Now {
    pub real: Timestamp,
    pub game: GameTime,
    /// Game time at the last report. What came after may yet turn out to be an outage, so only a
    /// deadline before this has certainly passed.
    pub confirmed: GameTime,
    pub is_paused: bool,
    /// `game` without what a test has skipped, as the `game_time` table counts.
    pub unskipped: Timestamp,
    record: Record,
}

impl Now {
    /// A present without any outage behind it.
    #[cfg(test)]
    pub fn at(time: Timestamp) -> Self {
        Self {
            real: time,
            game: GameTime(time),
            confirmed: GameTime(time),
            is_paused: false,
            unskipped: time,
            record: Record::default(),
        }
    }

    /// When `time` will come, if there is no further outage.
    pub fn real_time_of(self, time: GameTime) -> Timestamp {
        self.real + time.since(self.game) - self.game.since(time)
    }

    /// Exact for the present year. A later one supposes no further outage.
    pub fn start_of_year(self, year: i32) -> GameTime {
        let new_year = Timestamp::start_of_year(year);
        let without_outage =
            GameTime(self.game.0 + new_year.since(self.real) - self.real.since(new_year));
        match year == self.real.year() {
            true if year == self.record.year => GameTime(self.record.year_began_at),
            // It began after the last report, in an outage if there is one.
            true => GameTime(new_year - self.record.outage)
                .min(self.game)
                .max(without_outage),
            false => without_outage,
        }
    }

    /// The calendar year that holds `time`.
    pub fn year_of(self, time: GameTime) -> i32 {
        let estimate = self.real_time_of(time).year();
        let present = self.real.year();
        match time < self.start_of_year(present) {
            true => estimate.min(present - 1),
            false => estimate.max(present),
        }
    }
}

impl Record {
    fn at(self, steady: Timestamp, clock: &Clock) -> Now {
        let skipped = clock.skipped();
        let last_report = self.reachable_at.unwrap_or(steady);
        let is_paused = self.reachable_at.is_none() || steady.since(last_report) > LONGEST_GAP;
        let unskipped = if is_paused { last_report } else { steady } - self.outage;
        Now {
            real: clock.unskipped() + skipped,
            game: GameTime(unskipped + skipped),
            confirmed: GameTime(last_report - self.outage + skipped),
            is_paused,
            unskipped,
            record: self,
        }
    }
}

pub struct GameTimeSource {
    database: Database,
    clock: Clock,
    latest: Mutex<Latest>,
}

#[derive(Clone, Copy, Default)]
struct Latest {
    record: Record,
    /// A steady time, and the moment at which this replica knew it to have come.
    anchor: Option<(Timestamp, Instant)>,
    /// When the database last confirmed a pause.
    pause_read_at: Option<Instant>,
}

impl Latest {
    /// `None` until a report has been read.
    fn steady_time(self) -> Option<Timestamp> {
        self.anchor.map(|(time, moment)| time + moment.elapsed())
    }
}

impl GameTimeSource {
    pub async fn start(context: &Context) -> Result<Self> {
        store::begin(&context.database, context.clock.unskipped()).await?;
        Ok(Self {
            database: context.database.clone(),
            clock: context.clock.clone(),
            latest: Mutex::default(),
        })
    }

    pub async fn now(&self) -> Result<Now> {
        let latest = *lock(&self.latest);
        let now = self.now_by(latest);
        let is_fresh = |read_at: Instant| read_at.elapsed() < PAUSE_TRUSTED_FOR;
        if !now.is_paused || latest.pause_read_at.is_some_and(is_fresh) {
            return Ok(now);
        }
        // It may only look like a pause because this replica has not read the record lately.
        let read_at = Instant::now();
        let now = Box::pin(self.now_from_database()).await?;
        lock(&self.latest).pause_read_at = now.is_paused.then_some(read_at);
        Ok(now)
    }

    pub async fn now_from_database(&self) -> Result<Now> {
        Ok(self.remember(store::record(&self.database).await?))
    }

    pub async fn report_reachable(&self, after_break: bool) -> Result<()> {
        self.now().await?;
        let time_of_day = self.clock.unskipped();
        let steady = lock(&self.latest).steady_time();
        let (time, longest_gap) =
            match steady.filter(|&steady| time_of_day.since(steady) <= LONGEST_GAP) {
                Some(steady) if !after_break => (steady, LONGEST_GAP),
                Some(steady) => (steady.max(time_of_day), Duration::ZERO),
                None => (time_of_day, Duration::ZERO),
            };
        self.remember(store::report(&self.database, time, longest_gap, &self.clock).await?);
        Ok(())
    }

    fn remember(&self, record: Record) -> Now {
        let mut latest = lock(&self.latest);
        if record.reachable_at >= latest.record.reachable_at {
            latest.record = record;
        }
        if record.reachable_at > latest.steady_time() {
            latest.anchor = record.reachable_at.map(|time| (time, Instant::now()));
        }
        self.now_by(*latest)
    }

    /// Over the site's life, with one that is under way. It asks no database, which may be what is down.
    /// `None` until a report has been read.
    pub fn outage(&self) -> Option<Duration> {
        let latest = *lock(&self.latest);
        let now = self.now_by(latest);
        latest.steady_time().map(|time| match now.is_paused {
            true => time.since(now.unskipped),
            false => latest.record.outage,
        })
    }

    fn now_by(&self, latest: Latest) -> Now {
        let steady = latest
            .steady_time()
            .unwrap_or_else(|| self.clock.unskipped());
        latest.record.at(steady, &self.clock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn game_time_runs_between_reports_and_stands_at_the_last_one_in_an_outage() {
        let record = Record {
            outage: Duration::from_secs(7),
            reachable_at: Some(Timestamp(100_000)),
            ..Record::default()
        };
        let game_time = |steady| record.at(Timestamp(steady), &Clock::default()).game.0;
        assert_eq!(game_time(100_250), Timestamp(93_250));
        assert_eq!(game_time(160_000), Timestamp(93_000));
    }
}
