use std::{fmt, time::Duration};

use turnstone_api::v1::{self, ErrorReason, time_control::Kind};

use crate::{Error, Refuse, Result, proto_duration, read_duration};

const TENTH: Duration = Duration::from_millis(100);
const SHORTEST: Duration = Duration::from_secs(5);
const LONGEST: Duration = Duration::from_hours(30 * 24);
const SLOW_FROM: Duration = Duration::from_hours(4);

/// Stored, and named in pools, as its budget, with a `w` after it if it pauses on weekends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TimeControl {
    pub budget: TimeBudget,
    pub pauses_on_weekends: bool,
}

/// Written as seconds: `60` a move, or Fischer's `300+5`, `10+0.1` or `300+5/600`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TimeBudget {
    PerMove(Duration),
    Fischer {
        initial: Duration,
        increment: Duration,
        cap: Option<Duration>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Speed {
    Live,
    Slow,
}

impl TimeControl {
    pub const DEFAULT: Self = Self::per_move(Duration::from_hours(3 * 24));
    /// Of auto-match's preset pools, unless the admins choose others.
    pub const USUAL: [Self; 5] = [
        Self::minutes_plus_seconds(3, 2),
        Self::minutes_plus_seconds(10, 5),
        Self::per_move(Duration::from_hours(24)),
        Self::DEFAULT,
        Self::per_move(Duration::from_hours(7 * 24)),
    ];

    pub const fn new(budget: TimeBudget) -> Self {
        Self {
            budget,
            pauses_on_weekends: false,
        }
    }

    pub const fn per_move(each: Duration) -> Self {
        Self::new(TimeBudget::PerMove(each))
    }

    const fn minutes_plus_seconds(minutes: u64, seconds: u64) -> Self {
        Self::new(TimeBudget::Fischer {
            initial: Duration::from_mins(minutes),
            increment: Duration::from_secs(seconds),
            cap: None,
        })
    }

    pub fn from_request(message: Option<v1::TimeControl>) -> Result<Self> {
        Self::in_tenths(message)?.for_players(false)
    }

    /// Refuses tenths of a second, unless the players are sure to be bots.
    pub fn for_players(self, are_bots: bool) -> Result<Self> {
        let times = match self.budget {
            TimeBudget::PerMove(each) => [Some(each), None, None],
            TimeBudget::Fischer {
                initial,
                increment,
                cap,
            } => [Some(initial), Some(increment), cap],
        };
        if are_bots
            || times
                .into_iter()
                .flatten()
                .all(|time| time.subsec_nanos() == 0)
        {
            return Ok(self);
        }
        ErrorReason::InvalidTimeControl
            .refuse("The times must be whole seconds, unless only bots can play the game.")
    }

    pub fn in_tenths(message: Option<v1::TimeControl>) -> Result<Self> {
        let message = message.unwrap_or_default();
        let control = Self {
            budget: TimeBudget::from_request(message.kind)?,
            pauses_on_weekends: message.pause_on_weekends,
        };
        if control.pauses_on_weekends && control.speed() == Speed::Live {
            return ErrorReason::InvalidTimeControl.refuse(
                "Only a slow game, with 4 hours or more on the clock, can pause on weekends.",
            );
        }
        Ok(control)
    }

    /// What each clock holds at the start.
    pub fn initial(self) -> Duration {
        match self.budget {
            TimeBudget::PerMove(initial) | TimeBudget::Fischer { initial, .. } => initial,
        }
    }

    /// What a clock holds after a move that was made with `left` on it.
    pub fn after_move(self, left: Duration) -> Duration {
        match self.budget {
            TimeBudget::PerMove(each) => each,
            TimeBudget::Fischer { increment, cap, .. } => {
                (left + increment).min(cap.unwrap_or(Duration::MAX))
            }
        }
    }

    pub fn speed(self) -> Speed {
        if self.initial() >= SLOW_FROM {
            Speed::Slow
        } else {
            Speed::Live
        }
    }

    /// Whether a player has to stay at the board, and so cannot play another game beside it.
    pub fn is_quick(self) -> bool {
        self.speed() == Speed::Live && self.pace() < Duration::from_hours(1)
    }

    /// What a move may take, at one twentieth of a Fischer clock.
    pub fn pace(self) -> Duration {
        match self.budget {
            TimeBudget::PerMove(each) => each,
            TimeBudget::Fischer {
                initial, increment, ..
            } => initial / 20 + increment,
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        Some(Self {
            budget: TimeBudget::parse(text.strip_suffix('w').unwrap_or(text))?,
            pauses_on_weekends: text.ends_with('w'),
        })
    }
}

impl TimeBudget {
    fn from_request(kind: Option<Kind>) -> Result<Self> {
        match kind {
            None => Ok(TimeControl::DEFAULT.budget),
            Some(Kind::PerMove(each)) => {
                checked("time for each move", each, SHORTEST).map(Self::PerMove)
            }
            Some(Kind::Fischer(fischer)) => {
                let initial = checked(
                    "initial time",
                    fischer.initial.unwrap_or_default(),
                    SHORTEST,
                )?;
                Ok(Self::Fischer {
                    initial,
                    increment: checked(
                        "increment",
                        fischer.increment.unwrap_or_default(),
                        Duration::ZERO,
                    )?,
                    cap: fischer
                        .cap
                        .map(|cap| checked("cap", cap, initial))
                        .transpose()?,
                })
            }
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let seconds = |text: &str| {
            let (whole, tenths) = text.split_once('.').unwrap_or((text, "0"));
            Duration::from_secs(whole.parse().ok()?)
                .checked_add(TENTH * u32::from(tenths.parse::<u8>().ok()?))
        };
        let Some((initial, rest)) = text.split_once('+') else {
            return seconds(text).map(Self::PerMove);
        };
        let (increment, cap) = match rest.split_once('/') {
            Some((increment, cap)) => (increment, Some(seconds(cap)?)),
            None => (rest, None),
        };
        Some(Self::Fischer {
            initial: seconds(initial)?,
            increment: seconds(increment)?,
            cap,
        })
    }
}

fn checked(name: &str, value: prost_types::Duration, least: Duration) -> Result<Duration> {
    let fits = |time: &Duration| {
        (least..=LONGEST).contains(time) && time.as_nanos().is_multiple_of(TENTH.as_nanos())
    };
    read_duration(value).filter(fits).ok_or_else(|| {
        let least = least.as_secs();
        let sentence = format!(
            "The {name} must be whole seconds, or tenths between bots, from {least} s to 30 days."
        );
        Error::new(ErrorReason::InvalidTimeControl, sentence)
    })
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            self.budget,
            if self.pauses_on_weekends { "w" } else { "" }
        )
    }
}

impl fmt::Display for TimeBudget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        write!(f, "{}", seconds(TimeControl::new(*self).initial()))?;
        let Self::Fischer { increment, cap, .. } = self else {
            return Ok(());
        };
        write!(f, "+{}", seconds(*increment))?;
        cap.map_or(Ok(()), |cap| write!(f, "/{}", seconds(cap)))
    }
}

impl From<TimeControl> for v1::TimeControl {
    fn from(control: TimeControl) -> Self {
        let kind = match control.budget {
            TimeBudget::PerMove(each) => Kind::PerMove(proto_duration(each)),
            TimeBudget::Fischer {
                initial,
                increment,
                cap,
            } => Kind::Fischer(v1::Fischer {
                initial: Some(proto_duration(initial)),
                increment: Some(proto_duration(increment)),
                cap: cap.map(proto_duration),
            }),
        };
        Self {
            kind: Some(kind),
            pause_on_weekends: control.pauses_on_weekends,
        }
    }
}

impl Speed {
    pub fn from_request(number: i32) -> Result<Self> {
        match v1::Speed::try_from(number) {
            Ok(v1::Speed::Live) => Ok(Self::Live),
            Ok(v1::Speed::Slow) => Ok(Self::Slow),
            _ => Err(Error::invalid_field(
                "The speed must be SPEED_LIVE or SPEED_SLOW.",
            )),
        }
    }

    /// Reads a filter, where unspecified means both speeds.
    pub fn from_filter(number: i32) -> Result<Option<Self>> {
        (number != 0)
            .then(|| Self::from_request(number))
            .transpose()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Live => "live",
            Self::Slow => "slow",
        }
    }

    /// The number of the API's enum value.
    pub fn to_proto(self) -> i32 {
        match self {
            Self::Live => v1::Speed::Live.into(),
            Self::Slow => v1::Speed::Slow.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_control_survives_storage_and_the_api() {
        for text in [
            "5",
            "2592000",
            "300+0",
            "300+5/300",
            "86400+2592000/2592000",
            "86400w",
            "86400+3600/86400w",
        ] {
            let control = TimeControl::parse(text).unwrap();
            assert_eq!(control.to_string(), text);
            assert_eq!(
                TimeControl::from_request(Some(control.into())).unwrap(),
                control
            );
        }
    }

    #[test]
    fn a_time_control_out_of_range_is_refused() {
        for text in [
            "4",
            "2592001",
            "4+10",
            "300+5w",
            "300+2592001",
            "300+5/299",
            "300+5/2592001",
        ] {
            let message = TimeControl::parse(text).unwrap().into();
            assert!(TimeControl::from_request(Some(message)).is_err(), "{text}");
        }
        let most_negative = prost_types::Duration {
            seconds: i64::MIN,
            nanos: 0,
        };
        assert!(checked("time", most_negative, Duration::ZERO).is_err());
        let fractional = TimeControl::per_move(Duration::from_millis(5500));
        assert!(TimeControl::from_request(Some(fractional.into())).is_err());
    }

    #[test]
    fn only_bots_have_tenths_and_nobody_hundredths() {
        for text in ["10+0.1", "5.3", "7.7+2.9/8.1"] {
            let control = TimeControl::parse(text).unwrap();
            assert_eq!(control.to_string(), text);
            assert_eq!(
                TimeControl::in_tenths(Some(control.into())).unwrap(),
                control
            );
            assert!(control.for_players(true).is_ok() && control.for_players(false).is_err());
        }
        let hundredths = TimeControl::per_move(Duration::from_millis(5550));
        assert!(TimeControl::in_tenths(Some(hundredths.into())).is_err());
    }

    #[test]
    fn four_hours_is_the_first_slow_allowance() {
        assert_eq!(
            TimeControl::parse("14399+86400").unwrap().speed(),
            Speed::Live
        );
        assert_eq!(TimeControl::parse("14400").unwrap().speed(), Speed::Slow);
    }
}
