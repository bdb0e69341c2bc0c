//! A ladder's settings.

use std::time::Duration;

use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{
    Entrants, LadderId, Refuse, Result, Speed, TimeControl, text, variant, whole_seconds,
};
use turnstone_rules_core::Variant;

use super::{rules::DAY, store::ladders::Ladder};

impl Ladder {
    pub fn main(variant: Variant) -> Result<Self> {
        let mut ladder = Self::from_request(&v1::CreateLadderRequest {
            name: variant.name().into(),
            variant: variant::to_proto(variant),
            ..Default::default()
        })?;
        ladder.main_for = Some(variant);
        Ok(ladder)
    }

    pub fn from_request(request: &v1::CreateLadderRequest) -> Result<Self> {
        let entrants = Entrants::from_request(request.entrants)?;
        let time_control = match request.time_control {
            None => TimeControl::per_move(2 * DAY),
            given => entrants.time_control(given)?,
        };
        if time_control.speed() == Speed::Live && entrants != Entrants::Bots {
            let sentence = "A ladder for people needs at least 4 hours for the first move, since its games start unannounced.";
            return ErrorReason::InvalidTimeControl.refuse(sentence);
        }
        let rules = request.rules.unwrap_or_default();
        let count = |name: &str, value: i32, default: i32, most: i32| match value {
            0 => Ok(default),
            _ if (1..=most).contains(&value) => Ok(value),
            _ => ErrorReason::InvalidField.refuse(format!("{name} must be from 1 to {most}.")),
        };
        Ok(Self {
            id: LadderId::generate(),
            main_for: None,
            entrants,
            name: text::line("A ladder's name", &request.name, 1..=60)?,
            variant: variant::from_request(request.variant)?,
            time_control,
            reach: count("reach", rules.reach, 20, 100)?,
            max_outgoing: count("max_outgoing", rules.max_outgoing, 2, 20)?,
            max_incoming: count("max_incoming", rules.max_incoming, 3, 20)?,
            repeat_wait: days("repeat_wait", rules.repeat_wait, 0)?.unwrap_or(7 * DAY),
            idle_limit: days("idle_limit", rules.idle_limit, 1)?.unwrap_or(90 * DAY),
        })
    }
}

fn days(name: &str, value: Option<prost_types::Duration>, least: u32) -> Result<Option<Duration>> {
    match value.map(|value| whole_seconds(value, least * DAY..=365 * DAY)) {
        Some(None) => ErrorReason::InvalidField.refuse(format!(
            "{name} must be whole seconds, from {least} to 365 days."
        )),
        time => Ok(time.flatten()),
    }
}
