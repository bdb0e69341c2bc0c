//! A ladder's settings.

use std::time::Duration;

use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{Error, LadderId, Result, Speed, TimeControl, text, variant};
use turnstone_rules_core::Variant;

use super::{Ladder, rules::Rules};

const USUAL_TIME_CONTROL: TimeControl = TimeControl::PerMove(Duration::from_hours(48));

impl Ladder {
    fn new(name: String, variant: Variant, time_control: TimeControl, rules: Rules) -> Self {
        Self {
            id: LadderId::generate(),
            main_for: None,
            name,
            variant,
            time_control,
            reach: rules.reach,
            max_outgoing: rules.max_outgoing,
            max_incoming: rules.max_incoming,
            repeat_wait: rules.repeat_wait,
            idle_limit: rules.idle_limit,
        }
    }

    pub fn main(variant: Variant) -> Result<Self> {
        let rules = Rules::from_request(None)?;
        let mut ladder = Self::new(variant.name().into(), variant, USUAL_TIME_CONTROL, rules);
        ladder.main_for = Some(variant);
        Ok(ladder)
    }

    pub fn from_request(request: &v1::CreateLadderRequest) -> Result<Self> {
        let time_control = match request.time_control {
            None => USUAL_TIME_CONTROL,
            given => TimeControl::from_request(given)?,
        };
        if time_control.speed() == Speed::Live {
            return Err(Error::new(
                ErrorReason::InvalidTimeControl,
                "A ladder needs at least 4 hours for the first move, since its games start unannounced.",
            ));
        }
        let name = text::line("A ladder's name", &request.name, 1..=60)?;
        let variant = variant::from_request(request.variant)?;
        let rules = Rules::from_request(request.rules)?;
        Ok(Self::new(name, variant, time_control, rules))
    }

    pub fn rules(&self) -> Rules {
        Rules {
            reach: self.reach,
            max_outgoing: self.max_outgoing,
            max_incoming: self.max_incoming,
            repeat_wait: self.repeat_wait,
            idle_limit: self.idle_limit,
        }
    }
}
