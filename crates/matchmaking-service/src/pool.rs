use std::fmt;

use turnstone_api::v1;
use turnstone_domain::{Speed, TimeControl, variant};
use turnstone_rules_core::Variant;

/// Tickets meet only within a pool. It displays as `KB:180+2:rated`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pool {
    pub variant: Variant,
    pub time_control: TimeControl,
    pub rated: bool,
}

impl Pool {
    /// Rated and unrated, for each pair of these.
    pub fn presets(variants: &[Variant], time_controls: &[TimeControl]) -> Vec<Self> {
        let mut pools = Vec::new();
        for &variant in variants {
            for &time_control in time_controls {
                pools.extend([true, false].map(|rated| Self {
                    variant,
                    time_control,
                    rated,
                }));
            }
        }
        pools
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

    /// Players can invent pools without end, so metrics name only the usual ones.
    pub fn metric_label(self) -> String {
        match TimeControl::USUAL.contains(&self.time_control) {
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
