//! Decides which new tickets are let in, and stores them with their matches.

use std::time::Duration;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{PlayerId, Refuse, RequestId, Result, Speed, Timestamp};
use turnstone_storage::Transaction;

use crate::{
    aborts::RecentAborts,
    challenges::GameStarter,
    colors::Balances,
    matches::{self, Match},
    ticket::{Entry, Status, Ticket},
    tickets::store,
};

const MOST_TICKETS: usize = 20;
/// In case the offer that follows the commit is lost.
const FIRST_RETRY: Duration = Duration::from_secs(1);

pub struct NewTicket {
    pub ticket: Ticket,
    pub request_id: Option<RequestId>,
    pub asked_at: Timestamp,
    /// Whether the player may start another game.
    pub capacity: Result<()>,
}

pub struct Admitted {
    /// For each new ticket: it, the ticket that its request made before, or the refusal.
    pub answers: Vec<Result<Ticket>>,
    /// Those of the proposed entries that have been matched, or turned out not to wait.
    pub out_of_queue: Vec<Entry>,
    /// The players' other tickets that their games cancelled.
    pub cancelled: Vec<Ticket>,
}

/// Each once.
pub fn players_of(new: &[NewTicket], matches: &[Match]) -> Vec<PlayerId> {
    let askers = new.iter().map(|each| each.ticket.entry.player);
    let mut players: Vec<_> = askers
        .chain(matches.iter().flat_map(Match::players))
        .collect();
    players.sort_unstable();
    players.dedup();
    players
}

/// `tx` holds the locks of [`players_of`].
pub async fn admit_all(
    starter: GameStarter,
    tx: Transaction,
    new: Vec<NewTicket>,
    mut matches: Vec<Match>,
) -> Result<Admitted> {
    let now = starter.clock.now();
    let players = players_of(&new, &matches);
    let requests: Vec<_> = new
        .iter()
        .filter_map(|each| Some((each.ticket.entry.player, each.request_id.clone()?)))
        .collect();
    let live = new
        .iter()
        .filter(|each| each.ticket.pool.speed() == Speed::Live);
    let live = live
        .map(|each| (each.ticket.entry.player, each.asked_at))
        .collect();
    // Statements that are sent together cost PostgreSQL one round trip.
    let (waiting, aborts, earlier, balances, mut playing) = tokio::try_join!(
        store::lock_waiting(&tx, &players),
        RecentAborts::of(&tx, &players, now),
        store::requested(&tx, requests.into_iter()),
        Balances::of(&tx, &players),
        store::matched_live_since(&tx, live, now),
    )?;

    let pairable = waiting.iter().filter(|ticket| ticket.may_be_paired(now));
    let mut free: Vec<_> = pairable.map(|ticket| ticket.entry).collect();
    let judge = |&NewTicket {
                     ticket,
                     ref capacity,
                     ..
                 }: &NewTicket| {
        let player = ticket.entry.player;
        // A repeated request gets its first ticket, even if a new one would be refused by now.
        if let Some(&first) = earlier.iter().find(|first| first.entry.player == player) {
            let is_same =
                (first.pool, first.entry.ticket_kind) == (ticket.pool, ticket.entry.ticket_kind);
            return RequestId::repeat(first, is_same);
        }
        refuse_too_many(
            waiting
                .iter()
                .filter(|each| each.entry.player == player)
                .count(),
        )?;
        capacity.clone()?;
        aborts.refuse_if_delayed(player)?;
        if !playing.contains(&player) {
            free.push(ticket.entry);
        }
        Ok(ticket)
    };
    let mut answers: Vec<_> = new.iter().map(judge).collect();

    let mut out_of_queue = Vec::new();
    matches.retain(|proposal| {
        let stands = proposal.pair.iter().all(|entry| free.contains(entry));
        out_of_queue.extend(
            proposal
                .pair
                .iter()
                .filter(|entry| stands || !free.contains(entry)),
        );
        let is_new = |entry: &Entry| new.iter().any(|each| each.ticket.entry == *entry);
        if proposal
            .pair
            .iter()
            .any(|entry| !free.contains(entry) && !is_new(entry))
        {
            matches::record_conflict();
        }
        stands
    });

    let live = matches
        .iter()
        .filter(|each| each.pool.speed() == Speed::Live);
    playing.extend(live.flat_map(Match::players));
    let mut rows = Vec::new();
    for (new, answer) in new.into_iter().zip(&mut answers) {
        if let Ok(ticket) = answer
            && ticket.entry == new.ticket.entry
        {
            ticket.status = first_status(ticket, &matches, &playing);
            ticket.closed_at = (ticket.status != Status::Waiting).then_some(now);
            rows.push((*ticket, new.request_id, now + FIRST_RETRY));
        }
    }
    let ((), cancelled) = tokio::try_join!(
        store::insert(&tx, rows.into_iter()),
        matches::start_all(&starter, &tx, &matches, &balances, &waiting)
    )?;
    Ok(Admitted {
        answers,
        out_of_queue,
        cancelled,
    })
}

/// A live game cancels its players' other live tickets, also those that were still on their way.
fn first_status(ticket: &Ticket, matches: &[Match], playing: &[PlayerId]) -> Status {
    match matches
        .iter()
        .find(|each| each.pair.contains(&ticket.entry))
    {
        Some(own) => Status::Matched(own.reservation.game),
        None if ticket.pool.speed() == Speed::Live && playing.contains(&ticket.entry.player) => {
            Status::Cancelled
        }
        None => Status::Waiting,
    }
}

fn refuse_too_many(waiting: usize) -> Result<()> {
    if waiting < MOST_TICKETS {
        return Ok(());
    }
    let sentence = format!("You have {MOST_TICKETS} waiting tickets. Cancel one first.");
    ErrorReason::TooManyTickets.refuse(sentence)
}
