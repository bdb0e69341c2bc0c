//! Turns the queue's proposals into games.

use futures_util::future::{join_all, try_join_all};
use turnstone_domain::{GameId, PlayerId, Result, Timestamp};
use turnstone_peers::{Capacity, NewGame, Pairer, Restriction, Source, Way};
use turnstone_rules_core::Position;
use turnstone_storage::{Lockable, Transaction};

use crate::{
    Matchmaker,
    colors::{self, Balances},
    game_starter::GameStarter,
    pool::Pool,
    store,
    ticket::{Entry, Ticket, TicketKind},
};

/// Each refused proposal drops a stale entry. Whatever is left after these waits for its next try.
const MOST_PROPOSALS: usize = 16;

#[derive(Clone)]
pub struct Proposal {
    pool: Pool,
    pair: [Entry; 2],
    capacities: [Capacity; 2],
}

impl Proposal {
    fn players(&self) -> [PlayerId; 2] {
        self.pair.map(|entry| entry.player)
    }
}

pub enum Verdict {
    /// Holds the players' other tickets that their game cancelled.
    Paired(Vec<Ticket>),
    /// One of the two had closed, or may not be paired now. Holds the other, if that still may.
    Stale(Option<Entry>),
}

impl Matchmaker {
    pub async fn capacities(&self, players: [PlayerId; 2]) -> Result<[Capacity; 2]> {
        let pairer = Pairer {
            database: self.context.database.clone(),
            standing: self.context.standing.clone(),
            outbox: self.outbox.clone(),
            way: Way::Matchmaking,
            games_made: store::GAMES_MADE,
        };
        pairer.capacities(players).await
    }
    /// Pairs a waiting ticket if a partner fits, and otherwise leaves it in the queue.
    pub async fn find_partner(&self, pool: Pool, entry: Entry) -> Result<()> {
        // Each entry to offer, with the players that it has turned out not to want.
        let mut offers = vec![(entry, Vec::new())];
        for _ in 0..MOST_PROPOSALS {
            let Some((entry, mut avoided)) = offers.pop() else {
                break;
            };
            let Some(partner) = self
                .queue
                .offer(pool, entry, &avoided, self.context.clock.now())
                .await?
            else {
                continue;
            };
            let capacities = self.capacities([entry.player, partner.player]).await?;
            if capacities
                .iter()
                .any(|capacity| capacity.standing.restriction == Some(Restriction::Ignoring))
            {
                avoided.push(partner.player);
                offers.extend([(partner, vec![entry.player]), (entry, avoided)]);
                continue;
            }
            let proposal = Proposal {
                pool,
                pair: [entry, partner],
                capacities,
            };
            let locks = proposal.players().map(PlayerId::lock_key).into();
            match self.pairings.commit(locks, proposal).await? {
                Verdict::Paired(cancelled) => self.drop_from_queue(&cancelled).await,
                Verdict::Stale(survivor) => {
                    metrics::counter!("turnstone_pairings_total", "result" => "conflict")
                        .increment(1);
                    offers.extend(survivor.map(|survivor| (survivor, Vec::new())));
                }
            }
        }
        Ok(())
    }

    pub async fn drop_from_queue(&self, closed: &[Ticket]) {
        join_all(closed.iter().map(|t| self.queue.remove(t.pool, t.entry))).await;
    }
}

/// Judges each proposal. No two have a player in common, and every player's lock is held.
pub async fn pair_all(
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
        capacities,
    } = proposal;
    let now = starter.clock.now();
    let (mut paired, others): (Vec<_>, Vec<_>) = waiting.into_iter().partition(|ticket| {
        pair.contains(&ticket.entry) && ticket.expires_at > now && ticket.held_until.is_none()
    });
    for capacity in &capacities {
        let standing = capacity.confirm(tx).await?;
        if standing.restriction.is_some() {
            store::hold(tx, standing.player, now).await?;
            paired.retain(|ticket| ticket.entry.player != standing.player);
        }
    }
    if paired.len() < 2 {
        return Ok(Verdict::Stale(paired.first().map(|ticket| ticket.entry)));
    }

    let game = NewGame {
        id: GameId::generate(),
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
        colors::count(tx, black, white),
        starter.start_game(tx, game, others)
    )?;
    for id in ids {
        tx.after_commit(starter.watchers.ticket_announcement(id));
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
