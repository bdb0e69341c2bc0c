use std::time::Duration;

use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{
    ChallengeId, Error, GameId, PlayerId, PlayerKind, RatingRange, Refuse, Result, Speed,
    TimeControl, Timestamp, variant, whole_seconds,
};
use turnstone_peers::{NewGame, Source};
use turnstone_rules_core::{Color, Position};
use turnstone_storage::{LockKey, Lockable};

const SHORTEST_LIFETIME: Duration = Duration::from_secs(10);
const LONGEST_LIFETIME: Duration = Duration::from_hours(30 * 24);

/// What a challenger asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Proposal {
    pub challenger: PlayerId,
    /// `None` for an open challenge.
    pub opponent: Option<PlayerId>,
    pub start: Position,
    pub time_control: TimeControl,
    pub rated: bool,
    /// The challenger's. `None` for a lot.
    pub color: Option<Color>,
    pub range: RatingRange,
    pub rematch_of: Option<GameId>,
    pub allows_bots: bool,
    pub is_unlisted: bool,
    pub lifetime: Duration,
}

#[derive(Debug, Clone, Copy)]
pub struct Challenge {
    pub id: ChallengeId,
    pub proposal: Proposal,
    pub challenger_rating: i32,
    pub created_at: Timestamp,
    pub status: Status,
    pub closed_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Pending,
    Accepted { game: GameId, by: PlayerId },
    Declined,
    Cancelled,
    Expired,
}

impl Proposal {
    pub fn from_request(
        challenger: PlayerId,
        request: &v1::CreateChallengeRequest,
    ) -> Result<Self> {
        let opponent = PlayerId::from_optional(&request.opponent_id)?;
        let start = variant::position_from_request(
            variant::from_request(request.variant)?,
            &request.start_position,
        )?;
        let time_control = TimeControl::in_tenths(request.time_control)?;
        let range = RatingRange::from_request(request.rating_range)?;
        if opponent == Some(challenger) {
            return Err(Error::invalid_field("You cannot challenge yourself."));
        }
        if opponent.is_some() && range.is_bounded() {
            return Err(Error::invalid_field(
                "A rating range is for an open challenge. Leave out it or the opponent.",
            ));
        }
        if start.outcome().is_some() {
            return ErrorReason::InvalidPosition
                .refuse("In this position the game is already over.");
        }
        let lifetime = match (request.lifetime, time_control.speed()) {
            (Some(asked), _) => whole_seconds(asked, SHORTEST_LIFETIME..=LONGEST_LIFETIME)
                .ok_or_else(|| {
                    Error::invalid_field(
                        "The lifetime must be whole seconds, from 10 s to 30 days.",
                    )
                })?,
            (None, Speed::Live) => Duration::from_mins(20),
            (None, Speed::Slow) => Duration::from_hours(14 * 24),
        };
        Ok(Self {
            challenger,
            opponent,
            start,
            time_control,
            rated: request.rated && variant::unusual_start(&start).is_none(),
            color: variant::color_from_request(request.color)?,
            range,
            rematch_of: None,
            allows_bots: request.allow_bots,
            is_unlisted: request.unlisted,
            lifetime,
        })
    }

    /// Whether the game would be rated, if the accepter may have it at all.
    pub fn is_rated_between(self, challenger: PlayerKind, accepter: PlayerKind) -> Result<bool> {
        match accepter {
            PlayerKind::Bot if self.opponent.is_none() && !self.allows_bots => {
                ErrorReason::HumansOnly.refuse("This challenge is not open to bots.")
            }
            PlayerKind::Guest if self.rated => ErrorReason::RegistrationRequired
                .refuse("Guests cannot play rated games. Register first."),
            _ => Ok(self.rated && challenger.can_be_rated_against(accepter)),
        }
    }

    pub fn game(self, id: GameId, accepter: PlayerId) -> NewGame {
        let Self {
            challenger,
            start,
            time_control,
            rated,
            color,
            ..
        } = self;
        let is_black = color.map_or_else(rand::random, |color| color == Color::Black);
        let players = if is_black {
            [challenger, accepter]
        } else {
            [accepter, challenger]
        };
        NewGame {
            id,
            start,
            players,
            time_control,
            rated,
            origin: Source::Challenge,
        }
    }
}

impl Challenge {
    pub fn new(proposal: Proposal, challenger_rating: i32, now: Timestamp) -> Self {
        Self {
            id: ChallengeId::generate(),
            proposal,
            challenger_rating,
            created_at: now,
            status: Status::Pending,
            closed_at: None,
        }
    }

    pub fn expires_at(&self) -> Timestamp {
        self.created_at + self.proposal.lifetime
    }

    /// Whom it names, or who took it.
    pub fn opponent(&self) -> Option<PlayerId> {
        match self.status {
            Status::Accepted { by, .. } => Some(by),
            _ => self.proposal.opponent,
        }
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        std::iter::once(self.proposal.challenger).chain(self.opponent())
    }

    pub fn locks(&self) -> Vec<LockKey> {
        self.players().map(PlayerId::lock_key).collect()
    }

    pub fn refuse_as_reader(&self, reader: Option<PlayerId>) -> Result<()> {
        if self.proposal.opponent.is_none() || self.players().any(|player| Some(player) == reader) {
            return Ok(());
        }
        ErrorReason::NotYourChallenge.refuse("This challenge is between two other players.")
    }

    pub fn refuse_as_opponent(&self, player: PlayerId) -> Result<()> {
        if player == self.proposal.challenger {
            return ErrorReason::NotYourChallenge.refuse("You cannot accept your own challenge.");
        }
        self.refuse_as_reader(Some(player))
    }

    /// The answer to someone who accepts once it can no longer be taken.
    pub fn as_taken_by(self, player: PlayerId) -> Result<Self> {
        let sentence = match self.status {
            Status::Accepted { by, .. } if by == player => return Ok(self),
            Status::Accepted { .. } => "Someone else accepted this challenge first.",
            Status::Declined => "This challenge was declined.",
            Status::Cancelled => "This challenge was cancelled.",
            // Still pending means that only the sweep has yet to come.
            Status::Pending | Status::Expired => "This challenge has expired.",
        };
        ErrorReason::ChallengeClosed.refuse(sentence)
    }
}
