//! The results, as a table and as JSON.

use std::{fmt, time::Duration};

use hdrhistogram::Histogram;
use serde_json::{Value, json};

use crate::{tally::Counts, work::Work};

/// From this length on, the table shows how the memory developed.
const SOAK: Duration = Duration::from_mins(1);

pub struct Row {
    pub work: Work,
    /// Calls a second, if the rate was fixed.
    pub offered: Option<f64>,
    pub elapsed: Duration,
    pub cpu: Option<Duration>,
    pub counts: Counts,
    /// Up to ten samples, evenly spread.
    pub resident_bytes: Vec<u64>,
}

impl Row {
    pub fn per_second(&self) -> f64 {
        self.counts.done.len() as f64 / self.elapsed.as_secs_f64()
    }

    fn cpu_micros_each(&self) -> Option<f64> {
        let done = Some(self.counts.done.len()).filter(|&done| done > 0)?;
        Some(self.cpu?.as_micros() as f64 / done as f64)
    }

    fn json(&self) -> Value {
        let Counts { done, refused } = &self.counts;
        json!({
            "work": self.work.key(),
            "offered_per_second": self.offered,
            "done": done.len(),
            "per_second": self.per_second(),
            "p50_ms": millis(done, 0.5),
            "p99_ms": millis(done, 0.99),
            "max_ms": millis(done, 1.0),
            "cpu_us_each": self.cpu_micros_each(),
            "refused": refused.len(),
            "refused_p99_ms": millis(refused, 0.99),
            "resident_bytes": self.resident_bytes,
        })
    }
}

fn millis(latencies: &Histogram<u64>, quantile: f64) -> Option<f64> {
    (!latencies.is_empty()).then(|| latencies.value_at_quantile(quantile) as f64 / 1e3)
}

pub struct Report {
    pub rows: Vec<Row>,
    pub moves_checked: usize,
    pub idle_bytes: Option<u64>,
    pub loaded_bytes: Option<u64>,
    pub bytes_per_watcher: Option<u64>,
}

impl Report {
    pub fn json(&self) -> Value {
        json!({
            "rows": self.rows.iter().map(Row::json).collect::<Value>(),
            "moves_checked": self.moves_checked,
            "idle_bytes": self.idle_bytes,
            "loaded_bytes": self.loaded_bytes,
            "bytes_per_watcher": self.bytes_per_watcher,
        })
    }
}

fn write_line(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    cells: [impl fmt::Display; 7],
) -> fmt::Result {
    write!(f, "{title:16}")?;
    cells.iter().try_for_each(|cell| write!(f, "{cell:>9}"))?;
    writeln!(f)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heads = [
            "Offered", "A second", "p50 ms", "p99 ms", "Max ms", "CPU µs", "Refused",
        ];
        write_line(f, "Work", heads)?;
        let cell =
            |figure: Option<f64>, places| figure.map_or("-".into(), |x| format!("{x:.places$}"));
        for row in &self.rows {
            let Counts { done, refused } = &row.counts;
            let cells = [
                cell(row.offered, 0),
                cell(Some(row.per_second()), 0),
                cell(millis(done, 0.5), 2),
                cell(millis(done, 0.99), 2),
                cell(millis(done, 1.0), 1),
                cell(row.cpu_micros_each(), 0),
                refused.len().to_string(),
            ];
            write_line(f, row.work.title(), cells)?;
        }
        writeln!(f)?;
        let at_full_speed = |work| {
            self.rows
                .iter()
                .find(|row| row.work == work && row.offered.is_none())
        };
        if let (Some(empty), Some(moves)) =
            (at_full_speed(Work::EmptyCall), at_full_speed(Work::Move))
        {
            let share = 100.0 * moves.per_second() / empty.per_second();
            writeln!(f, "Moves ran at {share:.0}% of the empty call's rate.")?;
        }
        if let (Some(idle), Some(loaded)) = (self.idle_bytes, self.loaded_bytes) {
            let [idle, loaded] = [idle, loaded].map(|bytes| bytes as f64 / 1e6);
            writeln!(f, "Memory: {idle:.0} MB before, {loaded:.0} MB after.")?;
        }
        for row in &self.rows {
            let title = row.work.title();
            if let Some(p99) = millis(&row.counts.refused, 0.99) {
                writeln!(f, "{title}: 99% of the refusals came within {p99:.0} ms.")?;
            }
            if row.elapsed >= SOAK && !row.resident_bytes.is_empty() {
                let sizes: Vec<_> = row
                    .resident_bytes
                    .iter()
                    .map(|bytes| (bytes / 1_000_000).to_string())
                    .collect();
                writeln!(f, "{title}: memory went {} MB.", sizes.join(", "))?;
            }
        }
        if let Some(bytes) = self.bytes_per_watcher {
            writeln!(f, "Each watcher took {:.1} KB.", bytes as f64 / 1e3)?;
        }
        writeln!(
            f,
            "All {} acknowledged moves are stored.",
            self.moves_checked
        )
    }
}
