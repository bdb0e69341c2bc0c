//! What an organiser chooses.

use std::time::Duration;

use turnstone_api::v1::{self, TournamentFormat};
use turnstone_domain::{
    Entrants, Error, RatingRange, Result, Speed, TimeControl, Timestamp, proto_duration, text,
    variant, whole_seconds,
};
use turnstone_rules_core::Variant;

use crate::formats::Format;

const LARGEST: i32 = 1000;
const LARGEST_ROUND_ROBIN: i32 = 64;
const MOST_SWISS_ROUNDS: i32 = 20;
const DAY: Duration = Duration::from_hours(24);
const LONGEST_BREAK: Duration = Duration::from_hours(7 * 24);
const YEAR: Duration = Duration::from_hours(365 * 24);
const TIME_TO_FILL: Duration = Duration::from_hours(30 * 24);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settings {
    pub name: String,
    pub format: Format,
    pub variant: Variant,
    pub time_control: TimeControl,
    pub rated: bool,
    pub max_players: i32,
    pub min_players: i32,
    pub range: RatingRange,
    pub invitation_only: bool,
    pub entrants: Entrants,
    pub start: Start,
    pub late_entry: bool,
    pub round_break: Option<Break>,
}

/// Before each round after the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Break {
    Timed(Duration),
    Manual,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    WhenFull {
        is_recurring: bool,
    },
    At {
        time: Timestamp,
        repeat_every: Option<Duration>,
    },
}

fn require(holds: bool, sentence: &str) -> Result<()> {
    holds
        .then_some(())
        .ok_or_else(|| Error::invalid_field(sentence))
}

impl Settings {
    /// The series that a new site has for each variant.
    pub fn of_the_site(variant: Variant) -> Self {
        Self {
            name: format!("{variant} Open"),
            format: Format::Sections { is_live: false },
            variant,
            time_control: TimeControl::DEFAULT,
            rated: true,
            max_players: 6,
            min_players: 2,
            range: RatingRange::default(),
            invitation_only: false,
            entrants: Entrants::Humans,
            start: Start::WhenFull { is_recurring: true },
            late_entry: false,
            round_break: None,
        }
    }

    /// A manual one ends too, or an organiser who has gone would hold the entrants for ever.
    pub fn longest_break(&self) -> Option<Duration> {
        Some(match (self.round_break?, self.time_control.speed()) {
            (Break::Timed(length), _) => length,
            (Break::Manual, Speed::Live) => DAY,
            (Break::Manual, Speed::Slow) => LONGEST_BREAK,
        })
    }

    pub fn from_request(message: v1::TournamentSettings) -> Result<Self> {
        let name = Self::parse_name(&message.name)?;
        Self::from_stored(v1::TournamentSettings { name, ..message })
    }

    pub fn parse_name(text: &str) -> Result<String> {
        text::line("A tournament's name", text, 1..=60)
    }

    pub fn plain_name(variant: Variant) -> String {
        format!("{variant} tournament")
    }

    /// A stored name stands, whatever the rule for new ones, unless it shows as nothing.
    pub fn from_stored(message: v1::TournamentSettings) -> Result<Self> {
        let entrants = Entrants::from_request(message.entrants)?;
        let time_control = entrants.time_control(message.time_control)?;
        let min_players = match message.min_players {
            0 => 2,
            given => given,
        };
        let is_live = time_control.speed() == Speed::Live;
        let format = match message.format() {
            TournamentFormat::Sections => Format::Sections { is_live },
            TournamentFormat::Swiss => Format::Swiss {
                rounds: usize::try_from(message.rounds)
                    .ok()
                    .filter(|&rounds| rounds > 0),
            },
            TournamentFormat::Knockout => Format::Knockout { is_live },
            TournamentFormat::RoundRobin => Format::RoundRobin { is_double: false },
            TournamentFormat::DoubleRoundRobin => Format::RoundRobin { is_double: true },
            TournamentFormat::Unspecified => {
                return Err(Error::invalid_field(
                    "The format must be TOURNAMENT_FORMAT_SECTIONS, _SWISS, _KNOCKOUT, _ROUND_ROBIN or _DOUBLE_ROUND_ROBIN.",
                ));
            }
        };
        require(
            (2..=LARGEST).contains(&message.max_players),
            "A tournament has room for 2 to 1,000 players.",
        )?;
        require(
            (2..=message.max_players).contains(&min_players),
            "The fewest players must be at least 2, and no more than the most players.",
        )?;
        require(
            message.max_players <= LARGEST_ROUND_ROBIN
                || !matches!(format, Format::RoundRobin { .. }),
            "A round robin has at most 64 players.",
        )?;
        let is_swiss = message.format() == TournamentFormat::Swiss;
        let most_rounds = if is_swiss { MOST_SWISS_ROUNDS } else { 0 };
        require(
            (0..=most_rounds).contains(&message.rounds),
            "Only a Swiss tournament takes a number of rounds, up to 20.",
        )?;
        // Left to suit the field, the number of rounds would change with a late entry.
        require(
            !message.late_entry || message.rounds > 0,
            "Late entry needs a Swiss tournament with a set number of rounds.",
        )?;
        let length = whole_seconds(
            message.round_break.unwrap_or_default(),
            Duration::ZERO..=LONGEST_BREAK,
        );
        let round_break = match (length, message.manual_rounds) {
            (Some(Duration::ZERO), is_manual) => is_manual.then_some(Break::Manual),
            (Some(length), false) => Some(Break::Timed(length)),
            (Some(_), true) => {
                return Err(Error::invalid_field(
                    "A round starts after a timed break or by hand, not both.",
                ));
            }
            (None, _) => {
                return Err(Error::invalid_field(
                    "A break takes whole seconds, up to 7 days.",
                ));
            }
        };
        let repeat_every = message
            .repeat_every
            .and_then(|every| whole_seconds(every, Duration::from_hours(1)..=YEAR));
        require(
            [repeat_every.is_some(), message.repeat_every.is_some()]
                == [message.recurring && message.start_time.is_some(); 2],
            "A recurring tournament with a start time, and no other, needs repeat_every: whole seconds, from 1 hour to 365 days.",
        )?;
        let variant = variant::from_request(message.variant)?;
        let name = Some(message.name).filter(|name| !text::normalized(name).is_empty());
        Ok(Self {
            name: name.unwrap_or_else(|| Self::plain_name(variant)),
            format,
            variant,
            time_control,
            rated: message.rated,
            max_players: message.max_players,
            min_players,
            range: RatingRange::from_request(message.rating_range)?,
            invitation_only: message.invitation_only,
            entrants,
            late_entry: message.late_entry,
            round_break,
            start: match message.start_time {
                Some(time) => Start::At {
                    time: time.into(),
                    repeat_every,
                },
                None => Start::WhenFull {
                    is_recurring: message.recurring,
                },
            },
        })
    }

    pub fn to_proto(&self) -> v1::TournamentSettings {
        let (format, rounds) = match self.format {
            Format::Sections { .. } => (TournamentFormat::Sections, None),
            Format::Swiss { rounds } => (TournamentFormat::Swiss, rounds),
            Format::Knockout { .. } => (TournamentFormat::Knockout, None),
            Format::RoundRobin { is_double: false } => (TournamentFormat::RoundRobin, None),
            Format::RoundRobin { is_double: true } => (TournamentFormat::DoubleRoundRobin, None),
        };
        let (start_time, recurring, repeat_every) = match self.start {
            Start::WhenFull { is_recurring } => (None, is_recurring, None),
            Start::At { time, repeat_every } => (
                Some(time.into()),
                repeat_every.is_some(),
                repeat_every.map(proto_duration),
            ),
        };
        v1::TournamentSettings {
            name: self.name.clone(),
            format: format.into(),
            variant: variant::to_proto(self.variant),
            time_control: Some(self.time_control.into()),
            rated: self.rated,
            max_players: self.max_players,
            min_players: self.min_players,
            rating_range: self.range.to_proto(),
            invitation_only: self.invitation_only,
            entrants: self.entrants.to_proto().into(),
            start_time,
            recurring,
            repeat_every,
            rounds: rounds.unwrap_or(0) as i32,
            late_entry: self.late_entry,
            round_break: match self.round_break {
                Some(Break::Timed(length)) => Some(proto_duration(length)),
                _ => None,
            },
            manual_rounds: self.round_break == Some(Break::Manual),
        }
    }
}

impl Start {
    pub fn latest(self, opened_at: Timestamp) -> Timestamp {
        match self {
            Self::WhenFull { .. } => opened_at + TIME_TO_FILL,
            Self::At { time, .. } => time,
        }
    }

    pub fn refuse_out_of_reach(self, now: Timestamp) -> Result<()> {
        require(
            (now..=now + YEAR).contains(&self.latest(now)),
            "The start time must lie within the coming year.",
        )
    }

    /// That of the next edition, if it recurs. Dates that an outage has passed over are left out.
    pub fn following(self, now: Timestamp) -> Option<Self> {
        match self {
            Self::WhenFull { is_recurring } => is_recurring.then_some(self),
            Self::At { time, repeat_every } => {
                let every = repeat_every?;
                Some(Self::At {
                    time: time + every * (now.since(time).as_secs() / every.as_secs() + 1) as u32,
                    repeat_every,
                })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_name_that_shows_as_nothing_is_replaced() {
        let mut stored = Settings::of_the_site(Variant::Breakthrough).to_proto();
        stored.name = "\u{200B}\u{3164}".into();
        let name = Settings::from_stored(stored).unwrap().name;
        assert_eq!(name, "Breakthrough tournament");
    }
}
