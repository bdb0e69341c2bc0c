pub(super) mod waiting_room;

use turnstone_domain::{
    ChallengeId, Error, GameId, PlayerId, RatingRange, RequestId, Result, Speed, TimeControl,
    Timestamp, variant,
};
use turnstone_peers::{Export, OnClosing, Part, Table};
use turnstone_rules_core::{Color, Variant};
use turnstone_storage::{Database, DueRows, FromRow, Read, Row, Transaction, Value, params, row};

use super::challenge::{Challenge, Proposal, Status};
use crate::tickets::HISTORY_KEPT;

const COLUMNS: &str = ChallengeRow::COLUMNS;
const SIDES: [&str; 2] = ["challenger_id", "opponent_id"];

pub fn tables() -> Vec<Table> {
    let parts = SIDES.into_iter().flat_map(|side| {
        Part::new("challenge", format!("challenges WHERE {side} = $1"))
            .by_text("id")
            .columns("id, status, game_id, challenger_id, opponent_id")
            .columns("variant, start_position, time_control, color")
            .flags("rated")
            .times("created_at AS create_time")
            .split_by_end("closed_at")
    });
    let on_closing = OnClosing::Kept("pending ones are closed, and closed ones expire");
    let table = Table::personal("challenges", Export::Parts(parts.collect()), on_closing);
    vec![table.expiring("id", "closed_at > 0 AND closed_at < $1", HISTORY_KEPT)]
}

async fn find(
    source: &impl Read,
    condition: &str,
    values: Vec<Value>,
) -> Result<Option<Challenge>> {
    let sql = format!("SELECT {COLUMNS} FROM challenges WHERE {condition}");
    source.first(&sql, values).await
}

pub async fn challenge(source: &impl Read, id: ChallengeId) -> Result<Challenge> {
    find(source, "id = $1", params![id])
        .await?
        .ok_or_else(ChallengeId::not_found)
}

pub async fn requested(
    tx: &Transaction,
    player: PlayerId,
    request_id: Option<RequestId>,
) -> Result<Option<Challenge>> {
    let Some(request_id) = request_id else {
        return Ok(None);
    };
    let condition = "challenger_id = $1 AND request_id = $2";
    find(tx, condition, params![player, request_id]).await
}

/// The rematch of `game` that is pending or was accepted.
pub async fn rematch(tx: &Transaction, game: GameId, now: Timestamp) -> Result<Option<Challenge>> {
    let condition =
        "rematch_of = $1 AND (status = 'accepted' OR status = 'pending' AND expires_at > $2)";
    find(tx, condition, params![game, now]).await
}

/// From and to the player, newest first. The limits on making them bound their number.
pub async fn pending(database: &Database, player: PlayerId) -> Result<Vec<Challenge>> {
    let [made, received] = SIDES.map(|side| {
        format!("SELECT {COLUMNS} FROM challenges WHERE {side} = $1 AND closed_at IS NULL")
    });
    let sql = format!("{made} UNION ALL {received} ORDER BY 1 DESC");
    database.all(&sql, params![player]).await
}

row! {
    #[derive(Default)]
    pub struct PendingCounts {
        pub made: i32 = "COUNT(*)",
        pub made_to_opponent: i32 = "COUNT(CASE WHEN opponent_id = $2 THEN 1 END)",
        pub received_by_opponent: i32 = "(SELECT COUNT(*) FROM challenges WHERE opponent_id = $2 AND closed_at IS NULL)",
    }
}

pub async fn count_pending(tx: &Transaction, proposal: Proposal) -> Result<PendingCounts> {
    let columns = PendingCounts::COLUMNS;
    let sql =
        format!("SELECT {columns} FROM challenges WHERE challenger_id = $1 AND closed_at IS NULL");
    let values = params![proposal.challenger, proposal.opponent];
    Ok(tx.first(&sql, values).await?.unwrap_or_default())
}

/// From and to the player, the latest to close first, starting after `before`.
pub async fn closed(
    database: &Database,
    player: PlayerId,
    before: (Timestamp, ChallengeId),
    limit: i64,
) -> Result<Vec<Challenge>> {
    const ORDER: &str = "ORDER BY closed_at DESC, id DESC LIMIT $4";
    let [made, received] = SIDES.map(|side| {
        format!("SELECT * FROM (SELECT {COLUMNS} FROM challenges WHERE {side} = $1 AND (closed_at, id) < ($2, $3) {ORDER}) AS limited")
    });
    let sql = format!("{made} UNION ALL {received} {ORDER}");
    let values = params![player, before.0, before.1, limit];
    database.all(&sql, values).await
}

/// For each player, a number that changes whenever a challenge of theirs is made or closes.
pub async fn fingerprints(
    database: Database,
    players: Vec<PlayerId>,
    closed_after: Timestamp,
) -> Result<Vec<(PlayerId, i64)>> {
    let [made, received] = SIDES.map(|side| {
        let select = format!("SELECT {side} AS player, COALESCE(closed_at, 1) % 1000003 AS part FROM challenges WHERE {side} = ANY($1)");
        format!("{select} AND closed_at IS NULL UNION ALL {select} AND closed_at > $2")
    });
    let sql = format!(
        "SELECT player, CAST(SUM(part) AS BIGINT) FROM ({made} UNION ALL {received}) AS limited GROUP BY player"
    );
    database
        .all(&sql, params![Value::list(players), closed_after])
        .await
}

/// `None` if it is no longer pending. The sweep takes no lock, so this has the last word.
pub async fn close(
    tx: &Transaction,
    id: ChallengeId,
    status: Status,
    now: Timestamp,
) -> Result<Option<Challenge>> {
    let (name, game, accepter) = match status {
        Status::Accepted { game, by } => ("accepted", Some(game), Some(by)),
        Status::Declined => ("declined", None, None),
        _ => ("cancelled", None, None),
    };
    let sql = format!(
        "UPDATE challenges SET status = $2, game_id = $3, opponent_id = COALESCE($4, opponent_id), closed_at = $5
         WHERE id = $1 AND status = 'pending' AND (expires_at > $5 OR $2 <> 'accepted') RETURNING {COLUMNS}"
    );
    tx.first(&sql, params![id, name, game, accepter, now]).await
}

/// In the pending ones that the player has made.
pub async fn set_rating(
    tx: &Transaction,
    player: PlayerId,
    variant: Variant,
    speed: Speed,
    rating: i32,
) -> Result<()> {
    let sql = "UPDATE challenges SET challenger_rating = $4 WHERE challenger_id = $1 AND closed_at IS NULL AND variant = $2 AND speed = $3";
    tx.run(sql, params![player, variant, speed, rating]).await
}

/// Those that either player has made, except to the other.
pub async fn cancel_live(
    tx: &Transaction,
    pairs: &[[PlayerId; 2]],
    now: Timestamp,
) -> Result<Vec<Challenge>> {
    let sql = format!(
        "UPDATE challenges SET status = 'cancelled', closed_at = $3
         WHERE challenger_id = $1 AND closed_at IS NULL AND speed = 'live'
             AND (is_open = 1 OR opponent_id <> $2) RETURNING {COLUMNS}"
    );
    let both_ways =
        |&[one, other]: &[PlayerId; 2]| [params![one, other, now], params![other, one, now]];
    tx.each(&sql, pairs.iter().flat_map(both_ways).collect())
        .await
}

pub async fn expire(database: &Database, now: Timestamp, limit: i64) -> Result<Vec<Challenge>> {
    let condition = "status = 'pending' AND expires_at <> 0 AND expires_at <= $1";
    let due = DueRows::new("challenges", condition, now, limit);
    let change = "status = 'expired', closed_at = $1";
    due.update(database, change, COLUMNS).await
}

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
        is_unlisted: bool,
        challenger_rating: i32,
        created_at: Timestamp,
        expires_at: Timestamp,
        status: String,
        game_id: Option<GameId>,
        closed_at: Option<Timestamp>,
    }
}

pub async fn insert(
    tx: &Transaction,
    challenge: &Challenge,
    request_id: Option<RequestId>,
) -> Result<()> {
    let proposal = challenge.proposal;
    let row = ChallengeRow {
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
        is_unlisted: proposal.is_unlisted,
        challenger_rating: challenge.challenger_rating,
        created_at: challenge.created_at,
        expires_at: challenge.expires_at(),
        status: "pending".into(),
        game_id: None,
        closed_at: None,
    };
    row.insert(tx, "").await.map(drop)
}

impl FromRow for Challenge {
    fn read(row: &mut Row) -> Result<Self> {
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
                is_unlisted: row.is_unlisted,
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
}
