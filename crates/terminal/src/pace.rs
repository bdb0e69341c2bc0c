//! Time controls and clocks as a player types and reads them.

use std::time::Duration;

use turnstone_client::v1::{self, time_control::Kind};

const UNITS: [(char, u64); 4] = [('d', 86_400), ('h', 3600), ('m', 60), ('s', 1)];

/// `10+5` is minutes and an increment in seconds. `3d`, `12h`, `5m` and `30s` are for each move.
pub fn parse(text: &str) -> Option<v1::TimeControl> {
    if let Some((minutes, increment)) = text.split_once('+') {
        return Some(fischer(minutes.parse().ok()?, increment.parse().ok()?));
    }
    let (count, unit) = UNITS
        .iter()
        .find_map(|&(letter, unit)| Some((text.strip_suffix(letter)?, unit)))?;
    let kind = Some(Kind::PerMove(times(count.parse().ok()?, unit)));
    Some(v1::TimeControl {
        kind,
        ..Default::default()
    })
}

pub fn fischer(minutes: u32, increment: u32) -> v1::TimeControl {
    let kind = Some(Kind::Fischer(v1::Fischer {
        initial: Some(times(minutes, 60)),
        increment: Some(times(increment, 1)),
        cap: None,
    }));
    v1::TimeControl {
        kind,
        ..Default::default()
    }
}

fn times(count: u32, unit: u64) -> prost_types::Duration {
    prost_types::Duration {
        seconds: (u64::from(count) * unit).cast_signed(),
        nanos: 0,
    }
}

/// A missing or negative time counts as none.
pub fn duration(time: Option<prost_types::Duration>) -> Duration {
    time.and_then(|time| time.try_into().ok())
        .unwrap_or_default()
}

pub fn describe(control: Option<v1::TimeControl>) -> String {
    let control = control.unwrap_or_default();
    let budget = match control.kind {
        Some(Kind::PerMove(time)) => format!("{} a move", span(Some(time))),
        Some(Kind::Fischer(time)) => format!("{}+{}", span(time.initial), span(time.increment)),
        None => "3d a move".to_owned(),
    };
    budget
        + if control.pause_on_weekends {
            ", weekends off"
        } else {
            ""
        }
}

fn span(time: Option<prost_types::Duration>) -> String {
    if duration(time).subsec_nanos() != 0 {
        return format!("{:.1}s", duration(time).as_secs_f64());
    }
    let seconds = duration(time).as_secs();
    let (letter, unit) = UNITS
        .into_iter()
        .find(|&(_, unit)| seconds >= unit && seconds.is_multiple_of(unit))
        .unwrap_or(('s', 1));
    format!("{}{letter}", seconds / unit)
}

pub fn clock(left: Duration) -> String {
    let seconds = left.as_secs();
    let minutes = seconds / 60;
    let hours = seconds / 3600;
    match hours {
        0 => format!("{minutes}:{:02}", seconds % 60),
        1..24 => format!("{hours}h {:02}m", minutes % 60),
        _ => format!("{}d {}h", hours / 24, hours % 24),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_and_described() {
        for (typed, shown) in [("10+5", "10m+5s"), ("1+0", "1m+0s"), ("48h", "2d a move")] {
            assert_eq!(describe(parse(typed)), shown);
        }
        for bad in ["", "d", "5", "+", "-1+2", "99999999999d", "é"] {
            assert_eq!(parse(bad), None, "{bad}");
        }
    }

    #[test]
    fn a_clock_shows_its_two_largest_units() {
        let shown = [9, 3599, 3660, 259_199].map(|s| clock(Duration::from_secs(s)));
        assert_eq!(shown, ["0:09", "59:59", "1h 01m", "2d 23h"]);
    }
}
