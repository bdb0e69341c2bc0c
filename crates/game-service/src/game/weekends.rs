//! Saturdays and Sundays, in UTC, on the scale of game time.

use std::time::Duration;

use turnstone_domain::Timestamp;

use crate::game_time::{GameTime, Now};

const DAY: i64 = 86_400_000;
const WEEK: i64 = 7 * DAY;
const WEEKDAYS: i64 = 5 * DAY;
/// 5 January 1970.
const A_MONDAY: i64 = 4 * DAY;

/// It is fixed when a turn begins. So an outage moves that turn's weekend later, just as it moves the deadline.
#[derive(Debug, Clone, Copy, Default)]
pub struct Calendar {
    /// Real time less game time, in milliseconds.
    pub offset: i64,
}

impl Calendar {
    pub fn at(now: Now) -> Self {
        Self {
            offset: now.real.0 - now.game.0.0,
        }
    }

    fn week_and_rest(self, time: GameTime) -> (i64, i64) {
        let since_monday = time.0.0 + self.offset - A_MONDAY;
        (since_monday.div_euclid(WEEK), since_monday.rem_euclid(WEEK))
    }

    fn time_of(self, week: i64, rest: i64) -> GameTime {
        GameTime(Timestamp(week * WEEK + rest + A_MONDAY - self.offset))
    }

    fn weekday_millis(self, time: GameTime) -> i64 {
        let (week, rest) = self.week_and_rest(time);
        week * WEEKDAYS + rest.min(WEEKDAYS)
    }

    pub fn weekdays_between(self, from: GameTime, to: GameTime) -> Duration {
        Timestamp(self.weekday_millis(to)).since(Timestamp(self.weekday_millis(from)))
    }

    /// Never on a weekend.
    pub fn after_weekdays(self, from: GameTime, length: Duration) -> GameTime {
        let Timestamp(end) = Timestamp(self.weekday_millis(from)) + length;
        self.time_of(end.div_euclid(WEEKDAYS), end.rem_euclid(WEEKDAYS))
    }

    /// The start and the end of the weekend that holds `time`, or else of the next.
    pub fn weekend(self, time: GameTime) -> [GameTime; 2] {
        let (week, _) = self.week_and_rest(time);
        [WEEKDAYS, WEEK].map(|rest| self.time_of(week, rest))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    fn time(text: &str) -> GameTime {
        GameTime(text.parse::<prost_types::Timestamp>().unwrap().into())
    }

    #[test]
    fn a_day_from_friday_noon_ends_on_monday_at_noon() {
        let calendar = Calendar::default();
        let day = Duration::from_hours(24);
        for (from, end) in [
            ("2026-01-01T12:00:00Z", "2026-01-02T12:00:00Z"),
            ("2026-01-02T00:00:00Z", "2026-01-05T00:00:00Z"),
            ("2026-01-02T12:00:00Z", "2026-01-05T12:00:00Z"),
            ("2026-01-04T12:00:00Z", "2026-01-06T00:00:00Z"),
        ] {
            assert_eq!(
                calendar.after_weekdays(time(from), day),
                time(end),
                "{from}"
            );
        }
        let weekend = ["2026-01-03T00:00:00Z", "2026-01-05T00:00:00Z"].map(time);
        assert_eq!(calendar.weekend(time("2026-01-04T23:59:59Z")), weekend);
    }

    #[test]
    fn a_clock_is_empty_just_at_its_deadline() {
        let mut random = StdRng::seed_from_u64(1);
        for _ in 0..2000 {
            let calendar = Calendar {
                offset: random.random_range(-WEEK..10 * WEEK),
            };
            let from = GameTime(Timestamp(random.random_range(0..4000 * WEEK)));
            let clock = Duration::from_millis(random.random_range(0..30 * DAY as u64));
            let deadline = calendar.after_weekdays(from, clock);
            assert!(deadline >= from + clock && deadline < calendar.weekend(deadline)[0]);
            assert_eq!(calendar.weekdays_between(from, deadline), clock);
        }
    }
}
