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

/// Each is missing unless both of its rows were measured.
struct Ratios {
    move_rate: Option<f64>,
    move_cpu: Option<f64>,
    delivery_p99: Option<f64>,
    match_rate: Option<f64>,
}

impl Report {
    fn row(&self, work: Work, is_paced: bool) -> Option<&Row> {
        let is_it = |row: &&Row| row.work == work && row.offered.is_some() == is_paced;
        self.rows.iter().find(is_it)
    }

    fn title(&self, row: &Row) -> String {
        let is_second = row.offered.is_some() && self.row(row.work, false).is_some();
        format!(
            "{}{}",
            row.work.title(),
            if is_second { ", paced" } else { "" }
        )
    }

    fn ratios(&self) -> Ratios {
        let ratio = |of: Option<&Row>, to: Option<&Row>, figure: fn(&Row) -> Option<f64>| {
            Some(figure(of?)? / figure(to?)?).filter(|ratio| ratio.is_finite())
        };
        let [empty, moves, matches] =
            [Work::EmptyCall, Work::Move, Work::Match].map(|work| self.row(work, false));
        let [paced_empty, delivery] =
            [Work::EmptyCall, Work::Delivery].map(|work| self.row(work, true));
        let rate = |row: &Row| Some(row.per_second());
        Ratios {
            move_rate: ratio(moves, empty, rate),
            move_cpu: ratio(moves, empty, Row::cpu_micros_each),
            delivery_p99: ratio(delivery, paced_empty, |row| millis(&row.counts.done, 0.99)),
            match_rate: ratio(matches, moves, rate),
        }
    }

    fn write_ratios(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ratios = self.ratios();
        if let Some(share) = ratios.move_rate {
            writeln!(
                f,
                "Moves ran at {:.0}% of the empty call's rate.",
                100.0 * share
            )?;
        }
        if let Some(times) = ratios.move_cpu {
            writeln!(f, "A move took {times:.1} times its CPU.")?;
        }
        if let Some(times) = ratios.delivery_p99 {
            writeln!(
                f,
                "The p99 of a move to a stream was {times:.1} times the empty call's."
            )?;
        }
        if let Some(share) = ratios.match_rate {
            writeln!(
                f,
                "Matches ran at {:.0}% of the rate of moves.",
                100.0 * share
            )?;
        }
        Ok(())
    }

    pub fn json(&self) -> Value {
        let ratios = self.ratios();
        json!({
            "ratios": {
                "move_rate_to_empty_call": ratios.move_rate,
                "move_cpu_to_empty_call": ratios.move_cpu,
                "delivery_p99_to_empty_call": ratios.delivery_p99,
                "match_rate_to_move": ratios.match_rate,
            },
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
    write!(f, "{title:18}")?;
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
            write_line(f, &self.title(row), cells)?;
        }
        writeln!(f)?;
        self.write_ratios(f)?;
        if let (Some(idle), Some(loaded)) = (self.idle_bytes, self.loaded_bytes) {
            let [idle, loaded] = [idle, loaded].map(|bytes| bytes as f64 / 1e6);
            writeln!(f, "Memory: {idle:.0} MB before, {loaded:.0} MB after.")?;
        }
        for row in &self.rows {
            let title = self.title(row);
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
        match self.moves_checked {
            0 => Ok(()),
            count => writeln!(f, "All {count} acknowledged moves are stored."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A second in which `done` calls took `micros` each, and 0.6 s of CPU in all.
    fn row(work: Work, offered: Option<f64>, done: u64, micros: u64) -> Row {
        let mut counts = crate::tally::Tally::new().unwrap().into_counts();
        counts.done.record_n(micros, done).unwrap();
        Row {
            work,
            offered,
            elapsed: Duration::from_secs(1),
            cpu: Some(Duration::from_millis(600)),
            counts,
            resident_bytes: Vec::new(),
        }
    }

    #[test]
    fn the_summary_compares_each_row_with_its_baseline() {
        let report = Report {
            rows: vec![
                row(Work::EmptyCall, None, 1000, 90),
                row(Work::Move, None, 400, 90),
                row(Work::EmptyCall, Some(500.0), 500, 20),
                row(Work::Delivery, Some(200.0), 200, 70),
                row(Work::Match, None, 48, 90),
            ],
            moves_checked: 0,
            idle_bytes: None,
            loaded_bytes: None,
            bytes_per_watcher: None,
        };
        let text = report.to_string();
        let (table, summary) = text.split_once("\n\n").unwrap();
        assert_eq!(table.matches("Empty call, paced").count(), 1);
        assert_eq!(
            summary,
            "Moves ran at 40% of the empty call's rate.\nA move took 2.5 times its CPU.\n\
             The p99 of a move to a stream was 3.5 times the empty call's.\nMatches ran at 12% of the rate of moves.\n"
        );
        let expected = json!({
            "move_rate_to_empty_call": 0.4,
            "move_cpu_to_empty_call": 2.5,
            "delivery_p99_to_empty_call": 0.07 / 0.02,
            "match_rate_to_move": 0.12,
        });
        assert_eq!(report.json()["ratios"], expected);
    }
}
