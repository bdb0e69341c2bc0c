//! Decides whether a new ticket may wait, and stores it.

use std::time::Duration;

use futures_util::future::try_join_all;
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Clock, Error, Refuse, RequestId, Result};
use turnstone_storage::Transaction;

use crate::{aborts::RecentAborts, ticket::Ticket, tickets::store};

const MOST_TICKETS: usize = 20;
/// In case the offer that follows the commit is lost.
const FIRST_RETRY: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct NewTicket {
    pub ticket: Ticket,
    pub request_id: Option<RequestId>,
    /// Whether the player may start another game.
    pub capacity: Result<()>,
}

/// Gives each request its ticket or its refusal. Each is by another player, whose lock is held.
pub async fn admit_all(
    clock: Clock,
    tx: Transaction,
    requests: Vec<NewTicket>,
) -> Result<Vec<Result<Ticket>>> {
    let players: Vec<_> = requests
        .iter()
        .map(|each| each.ticket.entry.player)
        .collect();
    // Statements that are sent together cost PostgreSQL one round trip.
    let (waiting, aborts) = tokio::try_join!(
        store::waiting(&tx, &players),
        RecentAborts::of(&tx, &players, clock.now()),
    )?;
    let admissions = requests.into_iter().map(|request| {
        let player = request.ticket.entry.player;
        let held = waiting.iter().filter(|each| each.entry.player == player);
        let permission = refuse_too_many(held.count())
            .and(request.capacity)
            .and(aborts.refuse_if_delayed(player));
        admit(&tx, request.ticket, request.request_id, permission)
    });
    try_join_all(admissions).await
}

fn refuse_too_many(waiting: usize) -> Result<()> {
    if waiting < MOST_TICKETS {
        return Ok(());
    }
    let sentence = format!("You have {MOST_TICKETS} waiting tickets. Cancel one first.");
    ErrorReason::TooManyTickets.refuse(sentence)
}

/// A repeated request gets its first ticket, even if a new one would be refused by now.
async fn admit(
    tx: &Transaction,
    ticket: Ticket,
    request_id: Option<RequestId>,
    permission: Result<()>,
) -> Result<Result<Ticket>> {
    let next_try = ticket.entry.created_at + FIRST_RETRY;
    if permission.is_ok() && store::insert(tx, &ticket, request_id.clone(), next_try).await? {
        return Ok(Ok(ticket));
    }
    Ok(
        match store::requested(tx, ticket.entry.player, request_id).await? {
            Some(first) => {
                let is_same = (first.pool, first.entry.ticket_kind)
                    == (ticket.pool, ticket.entry.ticket_kind);
                RequestId::repeat(first, is_same)
            }
            // Or the first ticket has just been deleted for its age, and a retry will make a new one.
            None => {
                permission.and_then(|()| Err(Error::unavailable("a request id has just lapsed")))
            }
        },
    )
}
