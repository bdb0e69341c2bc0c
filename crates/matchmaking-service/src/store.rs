use std::{
    collections::{HashMap, hash_map},
    time::Duration,
};

use turnstone_domain::{Error, GameId, PlayerId, RequestId, Result, Speed, TicketId, Timestamp};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, DueRows, Read, Row, Transaction, Value, params};

use crate::{
    pool::Pool,
    ticket::{Entry, Status, Ticket, TicketKind},
};

const COLUMNS: &str = "id, player_id, rating, created_at, company, variant, time_control, rated, status, game_id, expires_at, closed_at, held_until";
const IN_POOL: &str = "FROM tickets WHERE variant = $1 AND time_control = $2 AND rated = $3 AND status = 'waiting' AND variant <> ''";
pub const GAMES_MADE: &str = "SELECT game_id FROM tickets WHERE player_id = $1 AND closed_at > $2 AND game_id IS NOT NULL
    UNION ALL SELECT game_id FROM challenges WHERE challenger_id = $1 AND closed_at > $2 AND game_id IS NOT NULL
    UNION ALL SELECT game_id FROM challenges WHERE opponent_id = $1 AND closed_at > $2 AND game_id IS NOT NULL";
const MOST_COUNTED: i64 = 1000;
/// Before every ticket, for [`closed`].
pub const LATEST: (Timestamp, TicketId) = (Timestamp(i64::MAX), TicketId::NEWEST);

fn read(row: &mut Row) -> Result<Ticket> {
    Ok(Ticket {
        entry: Entry {
            id: row.take()?,
            player: row.take()?,
            rating: row.take()?,
            created_at: row.take()?,
            ticket_kind: TicketKind::parse(&row.take::<String>()?).unwrap_or(TicketKind::Human),
        },
        pool: read_pool(row)?,
        status: match (row.take::<String>()?.as_str(), row.take()?) {
            ("waiting", None) => Status::Waiting,
            ("matched", Some(game)) => Status::Matched(game),
            ("cancelled", None) => Status::Cancelled,
            ("expired", None) => Status::Expired,
            (other, _) => return Err(Error::fault(format_args!("a damaged ticket is {other}"))),
        },
        expires_at: row.take()?,
        closed_at: row.take()?,
        held_until: row.take()?,
    })
}

fn read_pool(row: &mut Row) -> Result<Pool> {
    Ok(Pool {
        variant: row.take()?,
        time_control: row.take()?,
        rated: row.take()?,
    })
}

/// In the order of `ids`.
pub async fn tickets(database: Database, ids: Vec<TicketId>) -> Result<Vec<Option<Ticket>>> {
    let sql = format!("SELECT {COLUMNS} FROM tickets WHERE id = ANY($1)");
    let values = params![Value::list(ids.iter().copied())];
    let found = database.few(&sql, values, read).await?;
    let find = |id| found.iter().find(|ticket| ticket.entry.id == id).copied();
    Ok(ids.into_iter().map(find).collect())
}

pub async fn requested(
    tx: &Transaction,
    player: PlayerId,
    request_id: Option<RequestId>,
) -> Result<Option<Ticket>> {
    if request_id.is_none() {
        return Ok(None);
    }
    let sql = format!("SELECT {COLUMNS} FROM tickets WHERE player_id = $1 AND request_id = $2");
    tx.first(&sql, params![player, request_id], read).await
}

/// The latest to close first, starting after `before`.
pub async fn closed(
    database: &Database,
    player: PlayerId,
    before: (Timestamp, TicketId),
    limit: i64,
) -> Result<Vec<Ticket>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM tickets WHERE player_id = $1 AND (closed_at, id) < ($2, $3)
         ORDER BY closed_at DESC, id DESC LIMIT $4"
    );
    database
        .all(&sql, params![player, before.0, before.1, limit], read)
        .await
}

/// The limit on making them bounds their number.
pub async fn waiting(source: &impl Read, players: &[PlayerId]) -> Result<Vec<Ticket>> {
    read_waiting(source, players, "").await
}

/// As [`waiting`], and keeps them from the sweep that expires tickets, which takes no player's lock.
pub async fn lock_waiting(tx: &Transaction, players: &[PlayerId]) -> Result<Vec<Ticket>> {
    read_waiting(tx, players, "FOR UPDATE").await
}

async fn read_waiting(
    source: &impl Read,
    players: &[PlayerId],
    locking: &str,
) -> Result<Vec<Ticket>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM tickets WHERE player_id = ANY($1) AND closed_at IS NULL {locking}"
    );
    source
        .few(&sql, params![Value::list(players.iter().copied())], read)
        .await
}

/// False if the player has used `request_id` before.
pub async fn insert(
    tx: &Transaction,
    ticket: &Ticket,
    request_id: Option<RequestId>,
    next_try_at: Timestamp,
) -> Result<bool> {
    let sql = "INSERT INTO tickets (id, player_id, request_id, variant, time_control, rated, speed,
                   rating, created_at, status, expires_at, next_try_at, company)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 'waiting', $10, $11, $12)
               ON CONFLICT (request_id, player_id) WHERE request_id IS NOT NULL DO NOTHING";
    let entry = ticket.entry;
    let pool = ticket.pool;
    let values = params![
        entry.id,
        entry.player,
        request_id,
        pool.variant.code(),
        pool.time_control,
        pool.rated,
        pool.speed(),
        entry.rating,
        entry.created_at,
        ticket.expires_at,
        next_try_at,
        entry.ticket_kind.letter(),
    ];
    Ok(tx.execute(sql, values).await? == 1)
}

/// Matches those of `ids` that still wait to `game`, or cancels them if there is none.
pub async fn close(
    tx: &Transaction,
    ids: &[TicketId],
    game: Option<GameId>,
    now: Timestamp,
) -> Result<()> {
    let sql = "UPDATE tickets SET status = $2, game_id = $3, closed_at = $4 WHERE id = ANY($1) AND status = 'waiting'";
    let status = if game.is_some() {
        "matched"
    } else {
        "cancelled"
    };
    let ids = Value::list(ids.iter().copied());
    tx.execute(sql, params![ids, status, game, now]).await?;
    Ok(())
}

pub async fn keep_alive(database: &Database, id: TicketId, until: Timestamp) -> Result<()> {
    let sql = "UPDATE tickets SET expires_at = $2 WHERE id = $1 AND status = 'waiting' AND expires_at < $2";
    database.write(sql, params![id, until]).await?;
    Ok(())
}

/// The queue's entry with the old rating no longer fits its ticket, and is dropped when it is proposed.
/// The ticket's next try puts the new one in.
pub async fn set_rating(
    tx: &Transaction,
    player: PlayerId,
    variant: Variant,
    speed: Speed,
    rating: i32,
) -> Result<()> {
    let sql = "UPDATE tickets SET rating = $4
               WHERE player_id = $1 AND closed_at IS NULL AND variant = $2 AND speed = $3 AND rating <> $4";
    tx.execute(sql, params![player, variant.code(), speed, rating])
        .await?;
    Ok(())
}

/// Keeps a player's waiting tickets from being paired, until `time` at least.
pub async fn hold(tx: &Transaction, player: PlayerId, time: Timestamp) -> Result<()> {
    let sql = "UPDATE tickets SET held_until = $2 WHERE player_id = $1 AND closed_at IS NULL AND COALESCE(held_until, 0) < $2";
    tx.execute(sql, params![player, time]).await?;
    Ok(())
}

/// False if it has been held for longer meanwhile.
pub async fn release(database: &Database, id: TicketId, now: Timestamp) -> Result<bool> {
    let sql =
        "UPDATE tickets SET held_until = NULL WHERE id = $1 AND held_until <= $2 RETURNING id";
    Ok(!database.write(sql, params![id, now]).await?.is_empty())
}

/// How many wait in a pool who are not held, suit `ticket_kind`, and are not among `avoided`.
pub async fn count_opponents(
    database: &Database,
    pool: Pool,
    ticket_kind: TicketKind,
    avoided: &[PlayerId],
) -> Result<i32> {
    let sql = format!(
        "SELECT COUNT(*) FROM (SELECT player_id, company, held_until {IN_POOL} LIMIT $4) AS limited
         WHERE held_until IS NULL AND company <> $5 AND NOT (player_id = ANY($6))"
    );
    let avoided = Value::list(avoided.iter().copied());
    let unsuited = TicketKind::ALL
        .into_iter()
        .find(|&other| !ticket_kind.suits(other));
    let values = params![
        pool.variant.code(),
        pool.time_control,
        pool.rated,
        MOST_COUNTED,
        unsuited.map_or("", TicketKind::letter),
        avoided
    ];
    Ok(database.column(&sql, values).await?.pop().unwrap_or(0))
}

/// In the order of `pools`.
pub async fn count_waiting(database: Database, pools: Vec<Pool>) -> Result<Vec<i32>> {
    let sql = format!("SELECT COUNT(*) FROM (SELECT rated {IN_POOL} LIMIT $4) AS limited");
    let mut counts = HashMap::new();
    for &pool in &pools {
        if let hash_map::Entry::Vacant(count) = counts.entry(pool) {
            let values = params![
                pool.variant.code(),
                pool.time_control,
                pool.rated,
                MOST_COUNTED
            ];
            count.insert(database.value(&sql, values).await?);
        }
    }
    Ok(pools.iter().map(|pool| counts[pool]).collect())
}

/// The pools of the longest waiting humans who are open to bots, and how many of those each holds.
pub async fn pools_open_to_bots(
    database: &Database,
    waiting_since: Timestamp,
) -> Result<Vec<(Pool, i32)>> {
    let sql = "SELECT variant, time_control, rated, COUNT(*) FROM
                   (SELECT variant, time_control, rated FROM tickets
                    WHERE status = 'waiting' AND company = 'o' AND created_at <> 0 AND created_at <= $1
                    ORDER BY created_at LIMIT 20) AS limited
               GROUP BY variant, time_control, rated";
    database
        .all(sql, params![waiting_since], |row| {
            Ok((read_pool(row)?, row.take()?))
        })
        .await
}

/// For each pool in use, how many wait and since when the oldest has.
pub async fn pool_depths(database: &Database) -> Result<Vec<(Pool, i64, Timestamp)>> {
    let sql = "SELECT variant, time_control, rated, COUNT(*), MIN(created_at) FROM tickets
               WHERE variant > '' AND status = 'waiting' AND variant <> ''
               GROUP BY variant, time_control, rated LIMIT 10000";
    database
        .all(sql, params![], |row| {
            Ok((read_pool(row)?, row.take()?, row.take()?))
        })
        .await
}

pub async fn earliest_next_try(database: &Database) -> Result<Option<Timestamp>> {
    let sql = "SELECT MIN(next_try_at) FROM tickets WHERE status = 'waiting' AND next_try_at <> 0";
    Ok(database.value(sql, params![]).await?)
}

/// A ticket changes once, when it closes.
pub async fn versions(database: Database, ids: Vec<TicketId>) -> Result<Vec<(TicketId, i64)>> {
    let sql = "SELECT id, COALESCE(closed_at, 0) FROM tickets WHERE id = ANY($1)";
    Ok(database.pairs(sql, params![Value::list(ids)]).await?)
}

/// Takes the tickets whose next try is due, and schedules the one after.
pub async fn claim_due(
    database: &Database,
    now: Timestamp,
    [live, slow]: [Duration; 2],
    limit: i64,
) -> Result<Vec<Ticket>> {
    let change = format!(
        "next_try_at = CAST($1 AS BIGINT) + CASE speed WHEN 'live' THEN {} ELSE {} END",
        live.as_millis(),
        slow.as_millis()
    );
    let due = DueRows::new(
        "tickets",
        "status = 'waiting' AND next_try_at <> 0 AND next_try_at <= $1 ORDER BY next_try_at",
        now,
        limit,
    );
    due.update(database, &change, COLUMNS, read).await
}

/// Brings forward the next try of tickets for which it lies after `time`, and counts them.
pub async fn try_by(database: &Database, time: Timestamp, limit: i64) -> Result<usize> {
    let later = DueRows::new(
        "tickets",
        "status = 'waiting' AND next_try_at <> 0 AND next_try_at > $1",
        time,
        limit,
    );
    Ok(later.set(database, "next_try_at = $1").await?)
}

pub async fn expire(database: &Database, now: Timestamp, limit: i64) -> Result<Vec<Ticket>> {
    let due = DueRows::new(
        "tickets",
        "status = 'waiting' AND expires_at <> 0 AND expires_at <= $1",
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
