use std::{fmt, time::Duration};

use turnstone_api::v1;
use turnstone_domain::{Speed, TimeControl, variant};
use turnstone_rules_core::Variant;

const PRESET_TIME_CONTROLS: [TimeControl; 5] = [
    fischer(3, 2),
    fischer(10, 5),
    TimeControl::PerMove(Duration::from_hours(24)),
    TimeControl::DEFAULT,
    TimeControl::PerMove(Duration::from_hours(7 * 24)),
];

const fn fischer(minutes: u64, increment_seconds: u64) -> TimeControl {
    TimeControl::Fischer {
        initial: Duration::from_mins(minutes),
        increment: Duration::from_secs(increment_seconds),
        cap: None,
    }
}

/// Tickets meet only within a pool. It displays as `KB:180+2:rated`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pool {
    pub variant: Variant,
    pub time_control: TimeControl,
    pub rated: bool,
}

impl Pool {
    pub fn presets() -> impl Iterator<Item = Self> {
        Variant::ALL.iter().flat_map(|&variant| {
            PRESET_TIME_CONTROLS
                .into_iter()
                .flat_map(move |time_control| {
                    [true, false].map(|rated| Self {
                        variant,
                        time_control,
                        rated,
                    })
                })
        })
    }

    pub fn speed(self) -> Speed {
        self.time_control.speed()
    }

    pub fn to_proto(self, waiting_count: i32) -> v1::Pool {
        v1::Pool {
            variant: variant::to_proto(self.variant),
            time_control: Some(self.time_control.into()),
            speed: self.speed().to_proto(),
            rated: self.rated,
            waiting_count,
        }
    }

    /// Players can invent pools without end, so metrics name only the presets.
    pub fn metric_label(self) -> String {
        match PRESET_TIME_CONTROLS.contains(&self.time_control) {
            true => self.to_string(),
            false => format!("custom:{}", self.speed().name()),
        }
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rated = if self.rated { "rated" } else { "unrated" };
        write!(f, "{}:{}:{rated}", self.variant.code(), self.time_control)
    }
}
