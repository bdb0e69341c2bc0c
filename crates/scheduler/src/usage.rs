//! What one caller has lately taken of the CPU, and of the database.

use std::{
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// A caller may use a tenth of a core, after a burst of 20 ms.
const CPU_PRICE: u32 = 10;
const CPU_CREDIT: Duration = Duration::from_millis(200);
/// So a caller is back to normal soon after they stop.
const MOST_CPU_DEBT: Duration = Duration::from_secs(2);

/// A transaction of more rows holds moves up noticeably. Those count at 500 a second, after a burst
/// of 10,000.
const FREE_ROWS: u64 = 100;
const ROW_PRICE: Duration = Duration::from_millis(2);
const ROW_CREDIT: Duration = Duration::from_secs(20);
const MOST_ROW_DEBT: Duration = Duration::from_mins(2);

#[derive(Default)]
pub struct Usage {
    cpu: Debt,
    rows: Debt,
}

impl Usage {
    pub(crate) fn charge_cpu(&self, time: Duration, now: Instant) {
        self.cpu.add(time * CPU_PRICE, MOST_CPU_DEBT, now);
    }

    pub(crate) fn is_greedy(&self, now: Instant) -> bool {
        self.cpu.at(now) > CPU_CREDIT
    }

    /// For the rows that one transaction has read and changed.
    pub fn charge_rows(&self, rows: u64) {
        let counted = rows
            .saturating_sub(FREE_ROWS)
            .try_into()
            .unwrap_or(u32::MAX);
        self.rows
            .add(ROW_PRICE * counted, MOST_ROW_DEBT, Instant::now());
    }

    /// How long the caller must wait before they change anything else, if they must.
    pub fn wait_for_rows(&self) -> Option<Duration> {
        self.rows.at(Instant::now()).checked_sub(ROW_CREDIT)
    }
}

/// An amount of time that is paid off as time passes. It holds the moment when nothing will be left.
#[derive(Default)]
struct Debt(AtomicU64);

fn nanos(time: Instant) -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    time.duration_since(*START).as_nanos() as u64
}

impl Debt {
    fn at(&self, now: Instant) -> Duration {
        Duration::from_nanos(self.0.load(Relaxed).saturating_sub(nanos(now)))
    }

    fn add(&self, amount: Duration, most: Duration, now: Instant) {
        let now = nanos(now);
        let grown = |paid_at: u64| {
            let debt = Duration::from_nanos(paid_at.saturating_sub(now)) + amount;
            now + debt.min(most).as_nanos() as u64
        };
        self.0.update(Relaxed, Relaxed, grown);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caller_is_greedy_above_a_tenth_of_a_core_and_not_for_long_afterwards() {
        let millis = Duration::from_millis;
        let usage = Usage::default();
        let start = Instant::now() + millis(1000);
        for tick in 0..100 {
            let now = start + millis(100 * tick);
            usage.charge_cpu(millis(9), now);
            assert!(!usage.is_greedy(now));
        }
        let now = start + millis(10_000);
        usage.charge_cpu(millis(60_000), now);
        assert!(usage.is_greedy(now + millis(1700)));
        assert!(!usage.is_greedy(now + millis(1900)));
    }

    #[test]
    fn only_large_transactions_count() {
        let usage = Usage::default();
        (0..1000).for_each(|_| usage.charge_rows(100));
        usage.charge_rows(10_000);
        assert_eq!(usage.wait_for_rows(), None);
        usage.charge_rows(5_000);
        assert!(usage.wait_for_rows().is_some());
    }
}
