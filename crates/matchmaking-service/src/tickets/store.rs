//! Other subjects call this too, to change tickets in their own transactions.

pub mod due;
pub mod pools;

use std::sync::LazyLock;

use turnstone_domain::{
    Error, GameId, PlayerId, RequestId, Result, Speed, TicketId, TimeControl, Timestamp,
};
use turnstone_peers::{Export, OnClosing, Part, Table};
use turnstone_rules_core::Variant;
use turnstone_storage::{
    Database, FromRow, FromValue, Read, Row, Transaction, Value, insert_sql, params, row,
};

use super::HISTORY_KEPT;
use crate::{
    pool::Pool,
    ticket::{Entry, Status, Ticket, TicketKind},
};

const COLUMNS: &str = TicketRow::COLUMNS;
const WAITING: &str = "FROM tickets WHERE player_id = ANY($1) AND closed_at IS NULL";
/// Before every ticket, for [`closed`].
pub const LATEST: (Timestamp, TicketId) = (Timestamp(i64::MAX), TicketId::NEWEST);

pub fn tables() -> Vec<Table> {
    let parts = Part::new("ticket", "tickets WHERE player_id = $1")
        .by_text("id")
        .columns("id, status, game_id, variant, time_control, rating")
        .flags("rated")
        .times("created_at AS create_time")
        .split_by_end("closed_at");
    let on_closing = OnClosing::Kept("waiting ones are cancelled, and closed ones expire");
    let table = Table::personal("tickets", Export::Parts(parts.into()), on_closing);
    vec![table.expiring("id", "closed_at < $1", HISTORY_KEPT)]
}

row! {
    struct TicketRow from "tickets" {
        id: TicketId,
        player_id: PlayerId,
        rating: i32,
        created_at: Timestamp,
        company: TicketKind,
        variant: Variant,
        time_control: TimeControl,
        rated: bool,
        status: String,
        game_id: Option<GameId>,
        expires_at: Timestamp,
        closed_at: Option<Timestamp>,
        held_until: Option<Timestamp>,
    }
}

impl From<TicketKind> for Value {
    fn from(kind: TicketKind) -> Self {
        kind.letter().into()
    }
}

impl FromValue for TicketKind {
    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Text(letter) => Some(Self::parse(letter).unwrap_or(Self::Human)),
            _ => None,
        }
    }
}

impl FromRow for Ticket {
    fn read(row: &mut Row) -> Result<Self> {
        let row = TicketRow::read(row)?;
        Ok(Ticket {
            entry: Entry {
                id: row.id,
                player: row.player_id,
                rating: row.rating,
                created_at: row.created_at,
                ticket_kind: row.company,
            },
            pool: Pool {
                variant: row.variant,
                time_control: row.time_control,
                rated: row.rated,
            },
            status: match (row.status.as_str(), row.game_id) {
                ("waiting", None) => Status::Waiting,
                ("matched", Some(game)) => Status::Matched(game),
                ("cancelled", None) => Status::Cancelled,
                ("expired", None) => Status::Expired,
                (other, _) => {
                    return Err(Error::fault(format_args!("a damaged ticket is {other}")));
                }
            },
            expires_at: row.expires_at,
            closed_at: row.closed_at,
            held_until: row.held_until,
        })
    }
}

/// In the order of `ids`.
pub async fn tickets(database: Database, ids: Vec<TicketId>) -> Result<Vec<Option<Ticket>>> {
    let sql = format!("SELECT {COLUMNS} FROM tickets WHERE id = ANY($1)");
    let found: Vec<Ticket> = database.few(&sql, params![&*ids]).await?;
    let find = |id| found.iter().find(|ticket| ticket.entry.id == id).copied();
    Ok(ids.into_iter().map(find).collect())
}

/// The tickets that those requests have already made.
pub async fn requested(
    tx: &Transaction,
    requests: impl Iterator<Item = (PlayerId, RequestId)>,
) -> Result<Vec<Ticket>> {
    let sql = format!("SELECT {COLUMNS} FROM tickets WHERE request_id = $2 AND player_id = $1");
    let params = requests.map(|(player, request_id)| params![player, request_id]);
    tx.each(&sql, params.collect()).await
}

/// Those who got a live game by ticket between their time and `now`.
pub async fn matched_live_since(
    tx: &Transaction,
    players: Vec<(PlayerId, Timestamp)>,
    now: Timestamp,
) -> Result<Vec<PlayerId>> {
    let sql = "SELECT player_id FROM tickets
               WHERE player_id = $1 AND closed_at BETWEEN $2 AND $3 AND status = 'matched' AND speed = 'live'";
    let params = players
        .into_iter()
        .map(|(player, since)| params![player, since, now]);
    tx.each(sql, params.collect()).await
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
        .all(&sql, params![player, before.0, before.1, limit])
        .await
}

/// The limit on making them bounds their number.
pub async fn waiting(source: &impl Read, players: &[PlayerId]) -> Result<Vec<Ticket>> {
    source
        .few(&format!("SELECT {COLUMNS} {WAITING}"), params![players])
        .await
}

/// As [`waiting`], and keeps them from the sweep that expires tickets, which takes no player's lock.
pub async fn lock_waiting(tx: &Transaction, players: &[PlayerId]) -> Result<Vec<Ticket>> {
    let sql = format!("SELECT {COLUMNS} {WAITING} FOR UPDATE");
    tx.few(&sql, params![players]).await
}

/// Each with the request that made it, and the time of its next try.
pub async fn insert(
    tx: &Transaction,
    tickets: impl Iterator<Item = (Ticket, Option<RequestId>, Timestamp)>,
) -> Result<()> {
    static SQL: LazyLock<String> = LazyLock::new(|| {
        insert_sql(
            "tickets",
            &format!("request_id, speed, next_try_at, {COLUMNS}"),
        )
    });
    let values = |(ticket, request_id, next_try_at): (Ticket, _, _)| {
        let Ticket { entry, pool, .. } = ticket;
        let (status, game_id) = ticket.status.parts();
        let row = TicketRow {
            id: entry.id,
            player_id: entry.player,
            game_id,
            closed_at: ticket.closed_at,
            held_until: ticket.held_until,
            variant: pool.variant,
            time_control: pool.time_control,
            rated: pool.rated,
            rating: entry.rating,
            created_at: entry.created_at,
            status: status.into(),
            expires_at: ticket.expires_at,
            company: entry.ticket_kind,
        };
        let mut values = params![request_id, pool.speed(), next_try_at];
        values.extend(row.into_values());
        values
    };
    tx.run_each(&SQL, tickets.map(values).collect()).await
}

pub(super) async fn close(
    tx: &Transaction,
    ends: Vec<(TicketId, Option<GameId>)>,
    now: Timestamp,
) -> Result<()> {
    let sql = "UPDATE tickets SET status = $2, game_id = $3, closed_at = $4 WHERE id = $1 AND closed_at IS NULL";
    let values = |(id, game): (TicketId, Option<GameId>)| {
        let (status, game) = game.map_or(Status::Cancelled, Status::Matched).parts();
        params![id, status, game, now]
    };
    tx.run_each(sql, ends.into_iter().map(values).collect())
        .await
}

pub async fn keep_alive(database: &Database, id: TicketId, until: Timestamp) -> Result<()> {
    let sql = "UPDATE tickets SET expires_at = $2 WHERE id = $1 AND status = 'waiting' AND expires_at < $2";
    database.run(sql, params![id, until]).await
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
    tx.run(sql, params![player, variant, speed, rating]).await
}

/// Keeps a player's waiting tickets from being paired, until `time` at least.
pub async fn hold(tx: &Transaction, player: PlayerId, time: Timestamp) -> Result<()> {
    let sql = "UPDATE tickets SET held_until = $2 WHERE player_id = $1 AND closed_at IS NULL AND COALESCE(held_until, 0) < $2";
    tx.run(sql, params![player, time]).await
}

/// False if it has been held for longer meanwhile.
pub async fn release(database: &Database, id: TicketId, now: Timestamp) -> Result<bool> {
    let sql =
        "UPDATE tickets SET held_until = NULL WHERE id = $1 AND held_until <= $2 RETURNING id";
    Ok(!database.write(sql, params![id, now]).await?.is_empty())
}

/// A ticket changes once, when it closes.
pub async fn versions(database: Database, ids: Vec<TicketId>) -> Result<Vec<(TicketId, i64)>> {
    let sql = "SELECT id, COALESCE(closed_at, 0) FROM tickets WHERE id = ANY($1)";
    database.all(sql, params![Value::list(ids)]).await
}
