//! How much vacation a player has left. It is counted in game time, so an outage uses none.

use std::time::Duration;

use turnstone_domain::Timestamp;

use crate::game_time::{GameTime, Now};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Vacation {
    /// For each calendar year.
    pub allowance: Duration,
    pub starts_automatically: bool,
    /// The last start or stop.
    pub changed_at: GameTime,
    /// The year of `changed_at`, and what had been used in it by then.
    pub year: i32,
    pub used: Duration,
    pub absence: Option<Absence>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Absence {
    pub until: GameTime,
    pub is_automatic: bool,
}

impl Vacation {
    pub fn unused(allowance: Duration) -> Self {
        Self {
            allowance,
            starts_automatically: true,
            changed_at: GameTime(Timestamp(0)),
            year: 0,
            used: Duration::ZERO,
            absence: None,
        }
    }

    /// What each of the player's slow games must show.
    pub fn until(&self) -> Option<GameTime> {
        self.absence.map(|absence| absence.until)
    }

    /// The year that holds `time`, and what has been used in it by then.
    fn usage(&self, time: GameTime, now: Now) -> (i32, Duration) {
        // A year that has yet to come was booked while a machine's date was wrong.
        let booked = self.year.min(now.real.year());
        let year = now.year_of(time).max(booked);
        let (earlier, from) = match year == booked {
            true => (self.used, self.changed_at),
            false => (Duration::ZERO, now.start_of_year(year)),
        };
        (
            year,
            earlier
                + self.absence.map_or(Duration::ZERO, |absence| {
                    time.min(absence.until).since(from)
                }),
        )
    }

    pub fn remaining(&self, time: GameTime, now: Now) -> Duration {
        self.allowance.saturating_sub(self.usage(time, now).1)
    }

    /// Books what has been used. Requests can overtake each other, so time never goes back here.
    fn book(&mut self, time: GameTime, now: Now) {
        let time = time.max(self.changed_at);
        (self.year, self.used) = self.usage(time, now);
        self.changed_at = time;
    }

    pub fn start(&mut self, time: GameTime, is_automatic: bool, now: Now) {
        self.book(time, now);
        let until = self.changed_at + self.remaining(self.changed_at, now);
        let new_year = now.start_of_year(self.year + 1);
        let until = if until < new_year {
            until
        } else {
            new_year + self.allowance
        };
        self.absence = Some(Absence {
            until,
            is_automatic,
        });
    }

    /// Books the old year of a vacation that runs into the present one. An outage may have brought
    /// New Year nearer than it was planned for, so this tells whether the vacation's end has moved.
    pub fn enter_new_year(&mut self, now: Now) -> bool {
        let year = now.real.year();
        let new_year = now.start_of_year(year);
        let Some(planned) = self
            .absence
            .filter(|absence| self.year < year && absence.until > new_year)
        else {
            return false;
        };
        self.book(new_year, now);
        // Clocks have been shown as standing still, so it never ends in the past.
        let until = (new_year + self.allowance).max(planned.until.min(now.game));
        self.absence = Some(Absence { until, ..planned });
        until != planned.until
    }

    pub fn stop(&mut self, time: GameTime, now: Now) {
        self.book(time, now);
        self.absence = None;
    }
}
