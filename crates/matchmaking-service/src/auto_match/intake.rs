//! Takes in a batch of new tickets, and looks for their partners before it stores them. In a rush most are then
//! written once, as matched, and their players need not watch them.

use std::{collections::HashMap, sync::Arc};

use futures_util::future::{join_all, try_join_all};
use turnstone_domain::{Clock, Error, PlayerId, RequestId, Result, Timestamp};
use turnstone_peers::{Lookups, StandingCheck, Way};
use turnstone_storage::{Database, Lockable};

use super::admission::{self, NewTicket};
use crate::{
    challenges::GameStarter,
    matches::Match,
    pairing::Pairing,
    pool::Pool,
    queue::{MemoryQueue, Queue},
    ticket::{Entry, Ticket, TicketKind},
    tickets::store,
};

const STARTING_RATING: i32 = 1500;

#[derive(Clone)]
pub struct TicketRequest {
    pub player: PlayerId,
    pub ticket_kind: TicketKind,
    pub pool: Pool,
    pub request_id: Option<RequestId>,
    /// When it reached the gateway.
    pub asked_at: Timestamp,
}

pub struct Intake {
    pub database: Database,
    pub clock: Clock,
    pub lookups: Lookups,
    pub standing: StandingCheck,
    pub queue: Arc<Queue>,
    pub starter: GameStarter,
    pub pairing: Pairing,
}

type Pair = (Pool, [Entry; 2]);

impl Intake {
    /// Gives each request its ticket or its refusal. Each is by another player. A ticket that waits is not yet
    /// in the queue.
    pub async fn take_in(
        self: Arc<Self>,
        requests: Vec<TicketRequest>,
    ) -> Result<Vec<Result<Ticket>>> {
        let tickets = try_join_all(requests.iter().map(|request| self.draft(request))).await?;
        let (pairs, mut taken) = self.pair_up(&tickets).await;
        let (matches, mut refusals) = self.check_standing(&tickets, pairs).await;
        let new = tickets
            .into_iter()
            .zip(requests)
            .map(|(ticket, request)| NewTicket {
                ticket,
                request_id: request.request_id,
                asked_at: request.asked_at,
                capacity: refusals.remove(&request.player).map_or(Ok(()), Err),
            });
        let new: Vec<_> = new.collect();

        let players = admission::players_of(&new, &matches);
        let locks: Vec<_> = players.into_iter().map(PlayerId::lock_key).collect();
        let starter = self.starter.clone();
        let admit = move |tx| admission::admit_all(starter, tx, new, matches);
        let admitted = self.database.transaction(&locks, admit).await;

        if let Ok(admitted) = &admitted {
            taken.retain(|(_, entry)| !admitted.out_of_queue.contains(entry));
            self.starter
                .tickets
                .drop_from_queue(&admitted.cancelled)
                .await;
        }
        // One that cannot be put back now is at its next try.
        join_all(
            taken
                .into_iter()
                .map(|(pool, entry)| self.pairing.find_partner(pool, entry)),
        )
        .await;
        Ok(admitted?.answers)
    }

    async fn draft(&self, request: &TicketRequest) -> Result<Ticket> {
        let &TicketRequest {
            player,
            ticket_kind,
            pool,
            ..
        } = request;
        let rating = self.rating(player, pool).await?;
        Ok(Ticket::new(
            player,
            ticket_kind,
            pool,
            rating,
            self.clock.now(),
        ))
    }

    /// While ladder-service is down, the rating on the player's last such ticket stands in.
    async fn rating(&self, player: PlayerId, pool: Pool) -> Result<i32> {
        let current = self.lookups.rating(player, pool.variant, pool.speed());
        if let Ok(rating) = current.await {
            return Ok(rating);
        }
        let earlier = store::closed(&self.database, player, store::LATEST, 100).await?;
        let similar = earlier
            .iter()
            .find(|t| t.pool.variant == pool.variant && t.pool.speed() == pool.speed());
        Ok(similar.map_or(STARTING_RATING, |ticket| ticket.entry.rating))
    }

    /// Pairs with no player in common, and what has been taken out of the queue. Tickets that already wait come
    /// first, and the rest of the new ones meet each other.
    async fn pair_up(&self, tickets: &[Ticket]) -> (Vec<Pair>, Vec<(Pool, Entry)>) {
        let now = self.clock.now();
        let takes = tickets
            .iter()
            .map(|ticket| self.queue.take(ticket.pool, ticket.entry, now));
        let newcomers = MemoryQueue::default();
        let mut pairs: Vec<Pair> = Vec::new();
        let mut taken = Vec::new();
        for (&Ticket { pool, entry, .. }, found) in tickets.iter().zip(join_all(takes).await) {
            let waiting = found.ok().flatten();
            taken.extend(waiting.map(|partner| (pool, partner)));
            let is_paired = |player| {
                pairs
                    .iter()
                    .flat_map(|(_, pair)| pair)
                    .any(|each| each.player == player)
            };
            if let Some(partner) = waiting.or_else(|| newcomers.offer(pool, entry, &[], now))
                && !is_paired(entry.player)
                && !is_paired(partner.player)
            {
                pairs.push((pool, [entry, partner]));
            }
        }
        (pairs, taken)
    }

    /// The pairs that nothing stands in the way of, and why any other ticket's player may not queue. A pair
    /// with a hitch is left to [`Pairing`], once its tickets are stored.
    async fn check_standing(
        &self,
        tickets: &[Ticket],
        pairs: Vec<Pair>,
    ) -> (Vec<Match>, HashMap<PlayerId, Error>) {
        let reserve = async |&(pool, pair): &Pair| {
            let players = pair.map(|entry| entry.player);
            let reservation = self
                .standing
                .reserve(Way::Matchmaking, players, pool.speed())
                .await
                .ok()?;
            let is_clear = reservation
                .standings
                .iter()
                .all(|standing| standing.restriction.is_none());
            is_clear.then_some(Match {
                pool,
                pair,
                reservation,
            })
        };
        let refusal = async |entry: Entry| {
            let checked = self.standing.require(Way::Matchmaking, entry.player).await;
            Some((entry.player, checked.err()?))
        };
        let (mut paired, alone): (Vec<_>, Vec<_>) = tickets
            .iter()
            .map(|ticket| ticket.entry)
            .partition(|entry| pairs.iter().any(|(_, pair)| pair.contains(entry)));
        // Asked at once, so that each other service gets one call.
        let (matches, mut refusals) = tokio::join!(
            join_all(pairs.iter().map(reserve)),
            join_all(alone.into_iter().map(&refusal))
        );
        let matches: Vec<_> = matches.into_iter().flatten().collect();
        paired.retain(|entry| matches.iter().all(|each| !each.pair.contains(entry)));
        refusals.extend(join_all(paired.into_iter().map(&refusal)).await);
        (matches, refusals.into_iter().flatten().collect())
    }
}
