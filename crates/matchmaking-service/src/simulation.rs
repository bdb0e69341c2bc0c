//! How long players wait, and how far apart their ratings are, with the queue's own rule on simulated time.

use std::{collections::BTreeSet, time::Duration};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use turnstone_domain::{PlayerId, Speed, TicketId, Timestamp};

use crate::{
    pairing::RETRY_EVERY,
    queue::take_nearest,
    ticket::{Entry, TicketKind},
    window::Window,
};

/// Each at the median, the p95 and the p99.9.
struct Quality {
    wait_seconds: [f64; 3],
    gap: [f64; 3],
}

/// Normal, with a mean of 1500 and a deviation of 300.
fn rating(random: &mut StdRng) -> i32 {
    let sum: f64 = (0..12).map(|_| random.random::<f64>()).sum();
    (1500.0 + 300.0 * (sum - 6.0)) as i32
}

fn percentiles(mut samples: Vec<f64>) -> [f64; 3] {
    samples.sort_by(f64::total_cmp);
    [500, 950, 999].map(|per_mille| samples[samples.len() * per_mille / 1000])
}

/// Players arrive at random times, and nobody gives up.
fn simulate(window: Window, speed: Speed, per_minute: f64, pairs: usize) -> Quality {
    let retry = RETRY_EVERY[usize::from(speed == Speed::Slow)];
    let mut random = StdRng::seed_from_u64(1);
    let mut waiting = BTreeSet::new();
    let mut tries = BTreeSet::new();
    let mut arrival = Timestamp(0);
    let mut arrived = 0;
    let mut waits = Vec::new();
    let mut gaps = Vec::new();
    while gaps.len() < pairs {
        let (now, entry) = if tries.first().is_some_and(|&(time, _)| time < arrival) {
            let (now, entry) = tries.pop_first().unwrap();
            if !waiting.remove(&entry) {
                continue;
            }
            (now, entry)
        } else {
            arrived += 1;
            let entry = Entry {
                rating: rating(&mut random),
                created_at: arrival,
                id: TicketId::from_bits(arrived),
                player: PlayerId::from_bits(arrived),
                ticket_kind: TicketKind::Human,
            };
            let minutes = -(1.0 - random.random::<f64>()).ln() / per_minute;
            arrival = arrival + Duration::from_secs_f64(60.0 * minutes);
            (entry.created_at, entry)
        };
        if let Some(partner) = take_nearest(&mut waiting, window, entry, &[], now) {
            waits.extend([entry, partner].map(|each| now.since(each.created_at).as_secs_f64()));
            gaps.push(entry.rating.abs_diff(partner.rating).into());
        } else {
            waiting.insert(entry);
            tries.insert((now + retry, entry));
        }
    }
    Quality {
        wait_seconds: percentiles(waits),
        gap: percentiles(gaps),
    }
}

#[test]
#[ignore = "a benchmark: use tests/run --benchmarks"]
fn benchmark_of_pairing_quality() {
    for speed in [Speed::Live, Speed::Slow] {
        let own = Window::of(speed);
        let widths = [25, 50, 75, 100, 150, 300].map(|first_width| Window {
            first_width,
            growth: own.first_width + own.growth - first_width,
            ..own
        });
        let times = [0.5, 2.0, 4.0].map(|factor| Window {
            time_to_open: own.time_to_open.mul_f64(factor),
            ..own
        });
        println!(
            "{speed:?}: the wait at the median, p95 and p99.9, and the gap at the median and p95, for 1, 10 and 1,000 a minute"
        );
        for window in widths.into_iter().chain(times) {
            print!(
                "from {:>3}, open after {:>5} s",
                window.first_width,
                window.time_to_open.as_secs()
            );
            for per_minute in [1.0, 10.0, 1000.0] {
                let Quality {
                    wait_seconds: [wait, long_wait, rare_wait],
                    gap: [gap, wide_gap, _],
                } = simulate(window, speed, per_minute, 20_000);
                print!(" | {wait:>6.1} {long_wait:>6.1} {rare_wait:>5.0} s {gap:>4} {wide_gap:>4}");
            }
            println!();
        }
    }
}
