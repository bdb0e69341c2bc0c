use turnstone_domain::{
    ChallengeId, Error, GameId, PlayerId, RatingRange, RequestId, Result, Speed, Timestamp, variant,
};
use turnstone_rules_core::{Color, Variant};
use turnstone_storage::{Database, DueRows, Read, Row, Transaction, Value, params};

use super::challenge::{Challenge, Proposal, Status};

pub(super) const COLUMNS: &str = "id, created_at, is_open, opponent_id, challenger_id, variant, start_position, time_control,
    rated, color, min_rating, max_rating, rematch_of, allows_bots, expires_at, challenger_rating, status, game_id, closed_at";
const SIDES: [&str; 2] = ["challenger_id", "opponent_id"];

pub(super) fn read(row: &mut Row) -> Result<Challenge> {
    let (id, created_at, is_open, opponent): (_, _, bool, Option<PlayerId>) =
        (row.take()?, row.take()?, row.take()?, row.take()?);
    Ok(Challenge {
        id,
        created_at,
        proposal: Proposal {
            opponent: opponent.filter(|_| !is_open),
            challenger: row.take()?,
            start: row.take_start()?,
            time_control: row.take()?,
            rated: row.take()?,
            color: row.take()?,
            range: RatingRange {
                min: row.take()?,
                max: row.take()?,
            },
            rematch_of: row.take()?,
            allows_bots: row.take()?,
            lifetime: row.take::<Timestamp>()?.since(created_at),
        },
        challenger_rating: row.take()?,
        status: match (row.take::<String>()?.as_str(), row.take()?, opponent) {
            ("pending", None, _) => Status::Pending,
            ("accepted", Some(game), Some(by)) => Status::Accepted { game, by },
            ("declined", None, _) => Status::Declined,
            ("cancelled", None, _) => Status::Cancelled,
            ("expired", None, _) => Status::Expired,
            (other, ..) => {
                return Err(Error::fault(format_args!("a damaged challenge is {other}")));
            }
        },
        closed_at: row.take()?,
    })
}

async fn find(
    source: &impl Read,
    condition: &str,
    values: Vec<Value>,
) -> Result<Option<Challenge>> {
    source
        .first(
            &format!("SELECT {COLUMNS} FROM challenges WHERE {condition}"),
            values,
            read,
        )
        .await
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
    find(
        tx,
        "challenger_id = $1 AND request_id = $2",
        params![player, request_id],
    )
    .await
}

/// The rematch of `game` that is pending or was accepted.
pub async fn rematch(tx: &Transaction, game: GameId, now: Timestamp) -> Result<Option<Challenge>> {
    find(
        tx,
        "rematch_of = $1 AND (status = 'accepted' OR status = 'pending' AND expires_at > $2)",
        params![game, now],
    )
    .await
}

/// From and to the player, newest first. The limits on making them bound their number.
pub async fn pending(source: &impl Read, player: PlayerId) -> Result<Vec<Challenge>> {
    let [made, received] = SIDES.map(|side| {
        format!("SELECT {COLUMNS} FROM challenges WHERE {side} = $1 AND closed_at IS NULL")
    });
    source
        .all(
            &format!("{made} UNION ALL {received} ORDER BY 1 DESC"),
            params![player],
            read,
        )
        .await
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
    database
        .all(
            &format!("{made} UNION ALL {received} {ORDER}"),
            params![player, before.0, before.1, limit],
            read,
        )
        .await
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
    Ok(database
        .pairs(&sql, params![Value::list(players), closed_after])
        .await?)
}

pub async fn insert(
    tx: &Transaction,
    challenge: &Challenge,
    request_id: Option<RequestId>,
) -> Result<()> {
    let sql = "INSERT INTO challenges (id, challenger_id, request_id, is_open, opponent_id, variant, start_position,
                   time_control, speed, rated, color, min_rating, max_rating, rematch_of, challenger_rating,
                   created_at, expires_at, allows_bots, status)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, 'pending')";
    let Proposal {
        challenger,
        opponent,
        start,
        time_control,
        rated,
        color,
        range,
        rematch_of,
        ..
    } = challenge.proposal;
    let values = params![
        challenge.id,
        challenger,
        request_id,
        opponent.is_none(),
        opponent,
        start.variant().code(),
        variant::unusual_start(&start),
        time_control,
        time_control.speed(),
        rated,
        color.map(Color::name),
        range.min,
        range.max,
        rematch_of,
        challenge.challenger_rating,
        challenge.created_at,
        challenge.expires_at(),
        challenge.proposal.allows_bots,
    ];
    tx.execute(sql, values).await?;
    Ok(())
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
    tx.first(&sql, params![id, name, game, accepter, now], read)
        .await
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
    tx.execute(sql, params![player, variant.code(), speed, rating])
        .await?;
    Ok(())
}

/// Those that either player has made, except to the other.
pub async fn cancel_live(
    tx: &Transaction,
    players: [PlayerId; 2],
    now: Timestamp,
) -> Result<Vec<Challenge>> {
    let sql = format!(
        "UPDATE challenges SET status = 'cancelled', closed_at = $2
         WHERE challenger_id = ANY($1) AND closed_at IS NULL AND speed = 'live'
             AND (is_open = 1 OR NOT (opponent_id = ANY($1))) RETURNING {COLUMNS}"
    );
    tx.all(&sql, params![Value::list(players), now], read).await
}

pub async fn expire(database: &Database, now: Timestamp, limit: i64) -> Result<Vec<Challenge>> {
    let due = DueRows::new(
        "challenges",
        "status = 'pending' AND expires_at <> 0 AND expires_at <= $1",
        now,
        limit,
    );
    due.update(
        database,
        "status = 'expired', closed_at = $1",
        COLUMNS,
        read,
    )
    .await
}
