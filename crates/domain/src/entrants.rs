use turnstone_api::v1::{self, ErrorReason};

use crate::{Error, PlayerKind, Refuse, Result, TimeControl};

/// Who may enter a ladder or a tournament.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entrants {
    Humans,
    Bots,
    HumansAndBots,
}

impl Entrants {
    pub fn from_request(number: i32) -> Result<Self> {
        match v1::Entrants::try_from(number) {
            Ok(v1::Entrants::Unspecified | v1::Entrants::Humans) => Ok(Self::Humans),
            Ok(v1::Entrants::Bots) => Ok(Self::Bots),
            Ok(v1::Entrants::HumansAndBots) => Ok(Self::HumansAndBots),
            Err(_) => Err(Error::invalid_field(
                "The entrants must be ENTRANTS_HUMANS, ENTRANTS_BOTS or ENTRANTS_HUMANS_AND_BOTS.",
            )),
        }
    }

    pub fn to_proto(self) -> v1::Entrants {
        match self {
            Self::Humans => v1::Entrants::Humans,
            Self::Bots => v1::Entrants::Bots,
            Self::HumansAndBots => v1::Entrants::HumansAndBots,
        }
    }

    /// Reads their time control, which may have tenths of a second if no human will play.
    pub fn time_control(self, message: Option<v1::TimeControl>) -> Result<TimeControl> {
        TimeControl::in_tenths(message)?.for_players(self == Self::Bots)
    }

    /// `what` is the competition, such as "ladder".
    pub fn admit(self, kind: PlayerKind, what: &str) -> Result<()> {
        match (self, kind) {
            (Self::Humans | Self::HumansAndBots, PlayerKind::Human)
            | (Self::Bots | Self::HumansAndBots, PlayerKind::Bot) => Ok(()),
            (Self::Bots, _) => ErrorReason::BotsOnly.refuse(format!("This {what} is for bots.")),
            (Self::Humans, _) => {
                ErrorReason::HumansOnly.refuse(format!("This {what} is for registered humans."))
            }
            (Self::HumansAndBots, PlayerKind::Guest) => {
                ErrorReason::RegistrationRequired.refuse(format!("Register to enter this {what}."))
            }
        }
    }
}
