use turnstone_domain::{
    ChallengeId, Error, GameId, PlayerId, RatingRange, RequestId, Result, Speed, TimeControl,
    Timestamp, variant,
};
use turnstone_rules_core::{Color, Variant};
use turnstone_storage::{Row, row};

use crate::challenges::{Challenge, Proposal, Status};

row! {
    pub struct ChallengeRow from "challenges" {
        /// First, since `pending` sorts by the first column.
        id: ChallengeId,
        challenger_id: PlayerId,
        request_id: Option<String>,
        is_open: bool,
        opponent_id: Option<PlayerId>,
        variant: Variant,
        start_position: Option<String>,
        time_control: TimeControl,
        speed: Speed,
        rated: bool,
        color: Option<Color>,
        min_rating: i32,
        max_rating: i32,
        rematch_of: Option<GameId>,
        allows_bots: bool,
        challenger_rating: i32,
        created_at: Timestamp,
        expires_at: Timestamp,
        status: String,
        game_id: Option<GameId>,
        closed_at: Option<Timestamp>,
    }
}

impl ChallengeRow {
    pub fn pending(challenge: &Challenge, request_id: Option<RequestId>) -> Self {
        let proposal = challenge.proposal;
        Self {
            id: challenge.id,
            challenger_id: proposal.challenger,
            request_id: request_id.map(String::from),
            is_open: proposal.opponent.is_none(),
            opponent_id: proposal.opponent,
            variant: proposal.start.variant(),
            start_position: variant::unusual_start(&proposal.start),
            time_control: proposal.time_control,
            speed: proposal.time_control.speed(),
            rated: proposal.rated,
            color: proposal.color,
            min_rating: proposal.range.min,
            max_rating: proposal.range.max,
            rematch_of: proposal.rematch_of,
            allows_bots: proposal.allows_bots,
            challenger_rating: challenge.challenger_rating,
            created_at: challenge.created_at,
            expires_at: challenge.expires_at(),
            status: "pending".into(),
            game_id: None,
            closed_at: None,
        }
    }
}

pub fn read(row: &mut Row) -> Result<Challenge> {
    let row = ChallengeRow::read(row)?;
    let start = row.start_position.unwrap_or_default();
    Ok(Challenge {
        id: row.id,
        created_at: row.created_at,
        proposal: Proposal {
            opponent: row.opponent_id.filter(|_| !row.is_open),
            challenger: row.challenger_id,
            start: variant::position_from_request(row.variant, &start).map_err(Error::fault)?,
            time_control: row.time_control,
            rated: row.rated,
            color: row.color,
            range: RatingRange {
                min: row.min_rating,
                max: row.max_rating,
            },
            rematch_of: row.rematch_of,
            allows_bots: row.allows_bots,
            lifetime: row.expires_at.since(row.created_at),
        },
        challenger_rating: row.challenger_rating,
        status: match (row.status.as_str(), row.game_id, row.opponent_id) {
            ("pending", None, _) => Status::Pending,
            ("accepted", Some(game), Some(by)) => Status::Accepted { game, by },
            ("declined", None, _) => Status::Declined,
            ("cancelled", None, _) => Status::Cancelled,
            ("expired", None, _) => Status::Expired,
            (other, ..) => {
                return Err(Error::fault(format_args!("a damaged challenge is {other}")));
            }
        },
        closed_at: row.closed_at,
    })
}
