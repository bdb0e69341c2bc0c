//! Clocks run on game time: real time, less every gap in the gateways' reports that players can
//! reach the site. So an outage stops every clock without touching any game.

pub mod store;

use std::{ops::Add, sync::Mutex, time::Duration};

use turnstone_domain::{Clock, Result, Timestamp};
use turnstone_peers::Context;
use turnstone_storage::{Database, FromValue, Value, lock};

use store::Record;

/// Gateways report four times a second. A longer gap than this is an outage, all of it.
pub const LONGEST_GAP: Duration = Duration::from_secs(1);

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
        let without_more_outage = GameTime(new_year - self.real.since(self.game.0));
        match year == self.real.year() {
            true if year == self.record.year => GameTime(new_year - self.record.outage_at_new_year),
            // It began after the last report, in an outage if there is one.
            true => GameTime(new_year - self.record.outage).min(self.game),
            false => without_more_outage,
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
    fn at(self, system_time: Timestamp, skipped: Duration) -> Now {
        let last_report = self.reachable_at.unwrap_or(system_time);
        let is_paused = self.reachable_at.is_none() || system_time.since(last_report) > LONGEST_GAP;
        let unskipped = if is_paused {
            last_report
        } else {
            system_time.max(last_report)
        } - self.outage;
        Now {
            real: system_time + skipped,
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
    latest: Mutex<Record>,
}

impl GameTimeSource {
    pub fn new(context: &Context) -> Self {
        Self {
            database: context.database.clone(),
            clock: context.clock.clone(),
            latest: Mutex::default(),
        }
    }

    pub async fn now(&self) -> Result<Now> {
        let now = self.now_by(*lock(&self.latest));
        // It may only look like a pause because this replica has not read the record lately.
        if now.is_paused {
            self.now_from_database().await
        } else {
            Ok(now)
        }
    }

    pub async fn now_from_database(&self) -> Result<Now> {
        Ok(self.remember(store::record(&self.database).await?))
    }

    pub async fn report_reachable(&self, after_break: bool) -> Result<()> {
        let longest_gap = match after_break {
            true => Duration::ZERO,
            false => LONGEST_GAP,
        };
        self.remember(store::report(&self.database, &self.clock, longest_gap).await?);
        Ok(())
    }

    fn remember(&self, record: Record) -> Now {
        let mut latest = lock(&self.latest);
        if record.reachable_at >= latest.reachable_at {
            *latest = record;
            metrics::gauge!("turnstone_outage_seconds").set(record.outage);
        }
        self.now_by(*latest)
    }

    fn now_by(&self, record: Record) -> Now {
        record.at(self.clock.unskipped(), self.clock.skipped())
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
        let game_time = |real| record.at(Timestamp(real), Duration::ZERO).game.0;
        assert_eq!(game_time(100_250), Timestamp(93_250));
        assert_eq!(game_time(160_000), Timestamp(93_000));
    }
}
