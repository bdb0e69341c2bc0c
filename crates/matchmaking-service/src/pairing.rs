//! Turns the queue's proposals into games.

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, future::try_join_all, stream};
use turnstone_background::Backlog;
use turnstone_domain::{Clock, PlayerId, Result, Timestamp};
use turnstone_peers::{Context, NewGame, Reservation, Restriction, Source, StandingCheck, Way};
use turnstone_rules_core::Position;
use turnstone_storage::{Batches, Database, Lockable, Transaction};

use crate::{
    challenges::GameStarter,
    colors::{self, Balances},
    pool::Pool,
    queue::Queue,
    ticket::{Entry, Ticket, TicketKind},
    tickets::{SWEEP_BATCH, Tickets, store},
};

/// Each refused proposal drops a stale entry. Whatever is left after these waits for its next try.
const MOST_PROPOSALS: usize = 16;
const OFFERS_AT_ONCE: usize = 64;
/// How often a live and a slow ticket are offered again, with their wider windows.
const RETRY_EVERY: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(15)];

#[derive(Clone)]
struct Proposal {
    pool: Pool,
    pair: [Entry; 2],
    reservation: Reservation,
}

impl Proposal {
    fn players(&self) -> [PlayerId; 2] {
        self.pair.map(|entry| entry.player)
    }
}

enum Verdict {
    /// Holds the players' other tickets that their game cancelled.
    Paired(Vec<Ticket>),
    /// One of the two had closed, or may not be paired now. Holds the other, if that still may.
    Stale(Option<Entry>),
}

#[derive(Clone)]
pub struct Pairing {
    database: Database,
    clock: Clock,
    standing: StandingCheck,
    queue: Arc<Queue>,
    tickets: Tickets,
    proposals: Batches<Proposal, Verdict>,
}

impl Pairing {
    pub fn start(context: &Context, queue: Arc<Queue>, starter: &GameStarter) -> Self {
        let tasks = &context.tasks;
        let database = &context.database;
        let pairing = Self {
            database: database.clone(),
            clock: context.clock.clone(),
            standing: context.standing.clone(),
            queue,
            tickets: starter.tickets.clone(),
            proposals: Batches::of_transactions(database, starter.clone(), pair_all),
        };
        let rest = Duration::from_millis(250);
        tasks.sweep("pair waiting tickets", rest, &pairing, Self::retry_due);
        pairing
    }

    /// Pairs a waiting ticket if a partner fits, and otherwise leaves it in the queue.
    pub async fn find_partner(&self, pool: Pool, entry: Entry) -> Result<()> {
        // Each entry to offer, with the players that it has turned out not to want.
        let mut offers = vec![(entry, Vec::new())];
        for _ in 0..MOST_PROPOSALS {
            let Some((entry, mut avoided)) = offers.pop() else {
                break;
            };
            let now = self.clock.now();
            let Some(partner) = self.queue.offer(pool, entry, &avoided, now).await? else {
                continue;
            };
            let players = [entry.player, partner.player];
            let reservation = self
                .standing
                .reserve(Way::Matchmaking, players, pool.speed())
                .await?;
            if reservation.has(Restriction::Ignoring)
                || reservation.has(Restriction::AtComputerLimit)
            {
                avoided.push(partner.player);
                offers.extend([(partner, vec![entry.player]), (entry, avoided)]);
                continue;
            }
            let proposal = Proposal {
                pool,
                pair: [entry, partner],
                reservation,
            };
            let locks = players.map(PlayerId::lock_key).into();
            match self.proposals.commit(locks, proposal).await? {
                Verdict::Paired(cancelled) => self.tickets.drop_from_queue(&cancelled).await,
                Verdict::Stale(survivor) => {
                    metrics::counter!("turnstone_pairings_total", "result" => "conflict")
                        .increment(1);
                    offers.extend(survivor.map(|survivor| (survivor, Vec::new())));
                }
            }
        }
        Ok(())
    }

    async fn retry_due(self) -> Result<Backlog> {
        let database = &self.database;
        let now = self.clock.now();
        // This also fails while Redis is down, which leaves the due tickets due.
        if self.queue.was_emptied().await? {
            while store::due::try_by(database, now, SWEEP_BATCH).await? > 0 {}
        }
        let due = store::due::claim(database, now, RETRY_EVERY, SWEEP_BATCH).await?;
        let backlog = Backlog::after(due.len(), SWEEP_BATCH);
        let offers = stream::iter(due).map(|ticket| self.retry(ticket));
        let results: Vec<_> = offers.buffer_unordered(OFFERS_AT_ONCE).collect().await;
        results.into_iter().collect::<Result<()>>()?;
        Ok(backlog)
    }

    async fn retry(&self, ticket: Ticket) -> Result<()> {
        let now = self.clock.now();
        if let Some(time) = ticket.held_until {
            let is_free = time <= now
                && self
                    .standing
                    .of(Way::Matchmaking, ticket.entry.player, None)
                    .await?
                    .restriction
                    .is_none()
                && store::release(&self.database, ticket.entry.id, now).await?;
            if !is_free {
                return Ok(());
            }
        }
        let tried = self.find_partner(ticket.pool, ticket.entry).await;
        tried.inspect_err(|_| {
            metrics::counter!("turnstone_pairings_total", "result" => "failed").increment(1)
        })
    }
}

/// Judges each proposal. No two have a player in common, and every player's lock is held.
async fn pair_all(
    starter: GameStarter,
    tx: Transaction,
    proposals: Vec<Proposal>,
) -> Result<Vec<Verdict>> {
    let players: Vec<_> = proposals.iter().flat_map(|each| each.players()).collect();
    // Statements that are sent together cost PostgreSQL one round trip.
    let (waiting, balances) = tokio::try_join!(
        store::lock_waiting(&tx, &players),
        Balances::of(&tx, &players)
    )?;
    let verdicts = proposals.into_iter().map(|proposal| {
        let players = balances.choose(proposal.players());
        let theirs = waiting
            .iter()
            .filter(|each| players.contains(&each.entry.player));
        pair(&starter, &tx, proposal, players, theirs.copied().collect())
    });
    try_join_all(verdicts).await
}

/// Commits the pair, its game's id and the message that starts the game, if both tickets are among
/// the players' `waiting` ones.
async fn pair(
    starter: &GameStarter,
    tx: &Transaction,
    proposal: Proposal,
    [black, white]: [PlayerId; 2],
    waiting: Vec<Ticket>,
) -> Result<Verdict> {
    let Proposal {
        pool,
        pair,
        reservation,
    } = proposal;
    let now = starter.clock.now();
    let (mut paired, others): (Vec<_>, Vec<_>) = waiting.into_iter().partition(|ticket| {
        pair.contains(&ticket.entry) && ticket.expires_at > now && ticket.held_until.is_none()
    });
    for standing in reservation.standings {
        if standing.restriction.is_some() {
            store::hold(tx, standing.player, now).await?;
            paired.retain(|ticket| ticket.entry.player != standing.player);
        }
    }
    if paired.len() < 2 {
        return Ok(Verdict::Stale(paired.first().map(|ticket| ticket.entry)));
    }

    reservation.keep(tx);
    let game = NewGame {
        id: reservation.game,
        start: Position::start(pool.variant),
        players: [black, white],
        time_control: pool.time_control,
        rated: pool.rated
            && (pair[0].ticket_kind == TicketKind::Bot) == (pair[1].ticket_kind == TicketKind::Bot),
        origin: Source::AutoMatch,
    };
    let ids = pair.map(|entry| entry.id);
    let ((), (), cancelled) = tokio::try_join!(
        store::close(tx, &ids, Some(game.id), now),
        colors::store::count(tx, black, white),
        starter.start_game(tx, game, others)
    )?;
    for id in ids {
        tx.after_commit(starter.tickets.announcement(id));
    }
    // In a hook, since the commit goes on if the caller leaves.
    tx.after_commit(move || record(pool, pair, now));
    Ok(Verdict::Paired(cancelled))
}

fn record(pool: Pool, pair: [Entry; 2], now: Timestamp) {
    metrics::counter!("turnstone_pairings_total", "result" => "paired").increment(1);
    let waits = metrics::histogram!("turnstone_queue_wait_seconds", "pool" => pool.metric_label());
    for entry in pair {
        waits.record(now.since(entry.created_at));
    }
}
