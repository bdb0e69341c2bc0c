//! Who may challenge whom.

use std::time::Duration;

use turnstone_api::v1::Obstacle;
use turnstone_domain::PlayerId;

use super::store::games::LadderGame;

use super::store::ladders::Ladder;

pub const DAY: Duration = Duration::from_hours(24);

/// Players whom something outside the ladder keeps out of a new game.
#[derive(Debug, Default)]
pub struct UnavailablePlayers {
    pub on_vacation: Vec<PlayerId>,
    /// By their standing.
    pub barred: Vec<PlayerId>,
}

/// A player and their rank, which is `None` off the ladder.
pub type Ranked = (PlayerId, Option<i32>);

impl Ladder {
    /// `games` holds both players' running games, and those that ended within the repeat wait.
    pub fn obstacle(
        &self,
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
        } = *self;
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
