//! Who may challenge whom.

use std::time::Duration;

use turnstone_api::v1::{self, Obstacle};
use turnstone_domain::{Error, PlayerId, Result, proto_duration, whole_seconds};

use super::store::games::LadderGame;

const DAY: Duration = Duration::from_hours(24);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rules {
    pub reach: i32,
    pub max_outgoing: i32,
    pub max_incoming: i32,
    pub repeat_wait: Duration,
    pub idle_limit: Duration,
}

/// Players whom something outside the ladder keeps out of a new game.
#[derive(Debug, Default)]
pub struct UnavailablePlayers {
    pub on_vacation: Vec<PlayerId>,
    /// By their standing.
    pub barred: Vec<PlayerId>,
}

/// A player and their rank, which is `None` off the ladder.
pub type Ranked = (PlayerId, Option<i32>);

impl Rules {
    pub fn from_request(message: Option<v1::LadderRules>) -> Result<Self> {
        let message = message.unwrap_or_default();
        let count = |name: &str, value: i32, default: i32, most: i32| match value {
            0 => Ok(default),
            _ if (1..=most).contains(&value) => Ok(value),
            _ => Err(Error::invalid_field(format!(
                "{name} must be from 1 to {most}."
            ))),
        };
        let time = |name: &str, value: Option<_>, default_days: u32, least_days: u32| {
            let time = value.map_or(Some(default_days * DAY), |value| {
                whole_seconds(value, least_days * DAY..=365 * DAY)
            });
            time.ok_or_else(|| {
                Error::invalid_field(format!(
                    "{name} must be whole seconds, from {least_days} to 365 days."
                ))
            })
        };
        Ok(Self {
            reach: count("reach", message.reach, 20, 100)?,
            max_outgoing: count("max_outgoing", message.max_outgoing, 2, 20)?,
            max_incoming: count("max_incoming", message.max_incoming, 3, 20)?,
            repeat_wait: time("repeat_wait", message.repeat_wait, 7, 0)?,
            idle_limit: time("idle_limit", message.idle_limit, 90, 1)?,
        })
    }

    pub fn to_proto(self) -> v1::LadderRules {
        let Self {
            reach,
            max_outgoing,
            max_incoming,
            repeat_wait,
            idle_limit,
        } = self;
        v1::LadderRules {
            reach,
            max_outgoing,
            max_incoming,
            repeat_wait: Some(proto_duration(repeat_wait)),
            idle_limit: Some(proto_duration(idle_limit)),
        }
    }

    /// `games` holds both players' running games, and those that ended within the repeat wait.
    pub fn obstacle(
        self,
        (challenger, own_rank): Ranked,
        (defender, rank): Ranked,
        games: &[LadderGame],
        unavailable: &UnavailablePlayers,
    ) -> Option<(Obstacle, String)> {
        let running = |counts: &dyn Fn(&LadderGame) -> bool| {
            games
                .iter()
                .filter(|game| game.is_running() && counts(game))
                .count() as i32
        };
        let is_theirs = |game: &LadderGame| {
            [challenger, defender]
                .iter()
                .all(|player| [game.challenger_id, game.defender_id].contains(player))
        };
        let Self {
            reach,
            max_outgoing,
            max_incoming,
            ..
        } = self;
        Some(match (own_rank, rank) {
            (None, _) => (Obstacle::NotOnLadder, "Join the ladder first.".into()),
            (_, None) => (
                Obstacle::NotOnLadder,
                "This player is not on the ladder.".into(),
            ),
            (Some(own), Some(rank)) if rank >= own => (
                Obstacle::NotAbove,
                "You can challenge only players above you.".into(),
            ),
            (Some(own), Some(rank)) if own - rank > reach => (
                Obstacle::OutOfReach,
                format!("You can challenge up to {reach} rungs above you."),
            ),
            _ if running(&is_theirs) > 0 => (
                Obstacle::AlreadyPlaying,
                "You are already playing each other.".into(),
            ),
            _ if games.iter().any(is_theirs) => {
                let days = self.repeat_wait.as_secs().div_ceil(DAY.as_secs());
                (
                    Obstacle::PlayedRecently,
                    format!("You have played each other within {days} days."),
                )
            }
            _ if unavailable.on_vacation.contains(&challenger) => {
                (Obstacle::OnVacation, "You are on vacation.".into())
            }
            _ if unavailable.on_vacation.contains(&defender) => {
                (Obstacle::OnVacation, "This player is on vacation.".into())
            }
            _ if unavailable.barred.contains(&challenger) => (
                Obstacle::Unavailable,
                "You cannot start another game now.".into(),
            ),
            _ if unavailable.barred.contains(&defender) => (
                Obstacle::Unavailable,
                "This player cannot start another game now.".into(),
            ),
            _ if running(&|game| game.challenger_id == challenger) >= max_outgoing => (
                Obstacle::TooManyOutgoing,
                format!("You have {max_outgoing} challenges under way. Finish one first."),
            ),
            _ if running(&|game| game.defender_id == defender) >= max_incoming => (
                Obstacle::TooManyIncoming,
                format!("This player is already defending {max_incoming} challenges."),
            ),
            _ => return None,
        })
    }
}
