//! Pairs tickets that are stored as waiting.

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use turnstone_background::Backlog;
use turnstone_domain::{Clock, PlayerId, Result};
use turnstone_peers::{Context, Restriction, StandingCheck, Way};
use turnstone_storage::{Batches, Database, Lockable, Transaction};

use crate::{
    challenges::GameStarter,
    colors::Balances,
    matches::{self, Match},
    pool::Pool,
    queue::Queue,
    ticket::{Entry, Ticket},
    tickets::{SWEEP_BATCH, Tickets, store},
};

/// Each refused proposal drops a stale entry. Whatever is left after these waits for its next try.
const MOST_PROPOSALS: usize = 16;
const OFFERS_AT_ONCE: usize = 64;
/// How often a live and a slow ticket are offered again, with their wider windows.
pub const RETRY_EVERY: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(15)];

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
    proposals: Batches<Match, Verdict>,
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

    /// Pairs a waiting ticket if a partner fits, and otherwise leaves it in the queue. False if it made no game.
    pub async fn find_partner(&self, pool: Pool, entry: Entry) -> Result<bool> {
        let mut has_paired = false;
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
                // Their whole lists, or a group who ignore each other would use up the proposals.
                let ignored = |player| self.standing.lookups.ignored_either_way(player, None);
                let (own, mut partners) =
                    tokio::try_join!(ignored(entry.player), ignored(partner.player))?;
                avoided.retain(|player| !own.contains(player));
                avoided.extend(own.into_iter().chain([partner.player]));
                partners.push(entry.player);
                offers.extend([(partner, partners), (entry, avoided)]);
                continue;
            }
            let proposal = Match {
                pool,
                pair: [entry, partner],
                reservation,
            };
            let locks = players.map(PlayerId::lock_key).into();
            match self.proposals.commit(locks, proposal).await? {
                Verdict::Paired(cancelled) => {
                    has_paired = true;
                    self.tickets.drop_from_queue(&cancelled).await;
                }
                Verdict::Stale(survivor) => {
                    matches::record_conflict();
                    offers.extend(survivor.map(|survivor| (survivor, Vec::new())));
                }
            }
        }
        Ok(has_paired)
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
        tried.map(drop).inspect_err(|_| {
            metrics::counter!("turnstone_pairings_total", "result" => "failed").increment(1)
        })
    }
}

/// Judges each proposal. No two have a player in common, and every player's lock is held.
async fn pair_all(
    starter: GameStarter,
    tx: Transaction,
    proposals: Vec<Match>,
) -> Result<Vec<Verdict>> {
    let players: Vec<_> = proposals.iter().flat_map(|each| each.players()).collect();
    // Statements that are sent together cost PostgreSQL one round trip.
    let (waiting, balances) = tokio::try_join!(
        store::lock_waiting(&tx, &players),
        Balances::of(&tx, &players)
    )?;
    let now = starter.clock.now();
    let mut free: Vec<_> = waiting
        .iter()
        .filter(|ticket| ticket.may_be_paired(now))
        .map(|ticket| ticket.entry)
        .collect();
    for standing in proposals.iter().flat_map(|each| each.reservation.standings) {
        if standing.restriction.is_some() {
            store::hold(&tx, standing.player, now).await?;
            free.retain(|entry| entry.player != standing.player);
        }
    }
    let stands = |proposal: &Match| proposal.pair.iter().all(|entry| free.contains(entry));
    let standing: Vec<_> = proposals
        .iter()
        .filter(|each| stands(each))
        .cloned()
        .collect();
    let cancelled = matches::start_all(&starter, &tx, &standing, &balances, &waiting).await?;
    let verdict = |proposal: &Match| match stands(proposal) {
        true => {
            let is_theirs = |ticket: &&Ticket| proposal.players().contains(&ticket.entry.player);
            Verdict::Paired(cancelled.iter().filter(is_theirs).copied().collect())
        }
        false => Verdict::Stale(proposal.pair.into_iter().find(|entry| free.contains(entry))),
    };
    Ok(proposals.iter().map(verdict).collect())
}
