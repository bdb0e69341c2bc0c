//! When each call is sent.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Load {
    pub started: Instant,
    pub length: Duration,
    /// For auto-match.
    pub pools: u16,
    /// Calls a second in all. Without it, each lane calls again as soon as it has an answer.
    pub rate: Option<f64>,
}

impl Load {
    /// The share of one lane among `lanes`, which take turns.
    pub fn pace(self, lane: usize, lanes: usize) -> Pace {
        let after = |calls: usize, rate| Duration::from_secs_f64(calls as f64 / rate);
        Pace {
            end: self.started + self.length,
            ready_since: self.started,
            schedule: self.rate.map(|rate| Schedule {
                next: self.started + after(lane, rate),
                interval: after(lanes, rate),
            }),
        }
    }
}

pub struct Pace {
    end: Instant,
    ready_since: Instant,
    schedule: Option<Schedule>,
}

struct Schedule {
    next: Instant,
    interval: Duration,
}

impl Pace {
    /// Keeps the time that the lane has spent on untimed work out of its next calls' latencies.
    pub fn resume(&mut self) {
        self.ready_since = Instant::now();
    }

    /// Waits for the lane's next turn, and returns the time from which that call's latency counts.
    /// For a late call that is when it was due, so a stall counts against every call it held up.
    pub async fn turn(&mut self) -> Option<Instant> {
        let now = Instant::now();
        let Some(schedule) = &mut self.schedule else {
            return (now < self.end).then_some(now);
        };
        let due = schedule.next;
        schedule.next += schedule.interval;
        if due <= now {
            return (now < self.end).then_some(due.max(self.ready_since));
        }
        tokio::time::sleep_until(due.min(self.end).into()).await;
        // The timer's own lateness is not the server's.
        (due < self.end).then(Instant::now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn calls_held_up_by_a_stall_count_from_when_they_were_due() {
        let started = Instant::now() - Duration::from_secs(1);
        let load = Load {
            pools: 1,
            started,
            length: Duration::from_hours(1),
            rate: Some(8.0),
        };
        let mut pace = load.pace(1, 2);
        for millis in [125, 375, 625, 875] {
            let due = started + Duration::from_millis(millis);
            assert_eq!(pace.turn().await, Some(due));
        }

        let mut pace = load.pace(1, 2);
        let before = Instant::now();
        pace.resume();
        assert!(pace.turn().await >= Some(before));
    }
}
