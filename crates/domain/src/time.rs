use std::{
    ops::{Add, RangeInclusive, Sub},
    sync::{
        Arc,
        atomic::{AtomicI64, AtomicU64, Ordering},
    },
    time::{Duration, SystemTime},
};

/// Milliseconds since 1970, UTC.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Timestamp(pub i64);

impl Timestamp {
    /// Whether it is after `now`, and no later than the API can write.
    pub fn lies_ahead_of(self, now: Self) -> bool {
        now < self && self < Self::start_of_year(9999)
    }

    /// Midnight on 1 January, UTC.
    pub fn start_of_year(year: i32) -> Self {
        prost_types::Timestamp::date(year.into(), 1, 1).map_or(Self(i64::MAX), Self::from)
    }

    pub fn year(self) -> i32 {
        // No year is longer than 366 days, so the estimate is never too high.
        let mut year = 1970 + (self.since(Self(0)).as_secs() / (366 * 86_400)) as i32;
        while Self::start_of_year(year + 1) < self + Duration::from_millis(1) {
            year += 1;
        }
        year
    }

    /// Such as `2026-03-01T12:00:00Z`.
    pub fn to_rfc3339(self) -> String {
        prost_types::Timestamp {
            nanos: 0,
            ..self.into()
        }
        .to_string()
    }

    /// How long after `earlier` this is, or zero if it is not.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).try_into().unwrap_or(0))
    }
}

fn millis(duration: Duration) -> i64 {
    duration.as_millis().try_into().unwrap_or(i64::MAX)
}

impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(millis(duration)))
    }
}

impl Sub<Duration> for Timestamp {
    type Output = Self;

    fn sub(self, duration: Duration) -> Self {
        Self(self.0.saturating_sub(millis(duration)))
    }
}

impl From<Timestamp> for prost_types::Timestamp {
    fn from(Timestamp(millis): Timestamp) -> Self {
        Self {
            seconds: millis.div_euclid(1000),
            nanos: millis.rem_euclid(1000) as i32 * 1_000_000,
        }
    }
}

impl From<prost_types::Timestamp> for Timestamp {
    fn from(time: prost_types::Timestamp) -> Self {
        Self(
            time.seconds
                .saturating_mul(1000)
                .saturating_add((time.nanos / 1_000_000).into()),
        )
    }
}

impl From<Timestamp> for i64 {
    fn from(time: Timestamp) -> Self {
        time.0
    }
}

/// Reads a request's duration, which must be whole seconds within `range`.
pub fn whole_seconds(
    value: prost_types::Duration,
    range: RangeInclusive<Duration>,
) -> Option<Duration> {
    let duration = Duration::from_secs(value.seconds.try_into().ok()?);
    (value.nanos == 0 && range.contains(&duration)).then_some(duration)
}

/// `None` if it is negative.
pub fn read_duration(value: prost_types::Duration) -> Option<Duration> {
    // The conversion overflows on the most negative.
    (value.seconds >= 0).then(|| value.try_into().ok())?
}

pub fn proto_duration(duration: Duration) -> prost_types::Duration {
    let prost_types::Timestamp { seconds, nanos } = Timestamp(millis(duration)).into();
    prost_types::Duration { seconds, nanos }
}

/// The system's clock, which a test can move. Clones move together.
#[derive(Debug, Clone, Default)]
pub struct Clock {
    offset_millis: Arc<AtomicI64>,
    skipped_millis: Arc<AtomicU64>,
}

impl Clock {
    pub fn now(&self) -> Timestamp {
        self.unskipped() + self.skipped()
    }

    /// The time that outages are measured by. A skip is none.
    pub fn unskipped(&self) -> Timestamp {
        Timestamp(Self::system_time().0 + self.offset_millis.load(Ordering::Relaxed))
    }

    /// Goes on from `time`. To a running server, a step ahead is an outage.
    pub fn set(&self, time: Timestamp) {
        self.offset_millis
            .fetch_add(time.0 - self.now().0, Ordering::Relaxed);
    }

    /// The time that no test moves, for measuring how long something really took.
    pub fn system_time() -> Timestamp {
        Timestamp(0) + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    pub fn skip(&self, duration: Duration) {
        self.skipped_millis
            .fetch_add(millis(duration).unsigned_abs(), Ordering::Relaxed);
    }

    pub fn skipped(&self) -> Duration {
        Duration::from_millis(self.skipped_millis.load(Ordering::Relaxed))
    }
}
