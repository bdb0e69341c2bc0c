//! Two tickets that become a game.

use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_peers::{NewGame, Reservation, Source};
use turnstone_rules_core::Position;
use turnstone_storage::Transaction;

use crate::{
    challenges::GameStarter,
    colors::{self, Balances},
    pool::Pool,
    ticket::{Entry, Ticket, TicketKind},
};

#[derive(Clone)]
pub struct Match {
    pub pool: Pool,
    pub pair: [Entry; 2],
    pub reservation: Reservation,
}

impl Match {
    pub fn players(&self) -> [PlayerId; 2] {
        self.pair.map(|entry| entry.player)
    }

    fn game(&self, balances: &Balances) -> NewGame {
        let [one_is_bot, other_is_bot] =
            self.pair.map(|entry| entry.ticket_kind == TicketKind::Bot);
        NewGame {
            id: self.reservation.game,
            start: Position::start(self.pool.variant),
            players: balances.choose(self.players()),
            time_control: self.pool.time_control,
            rated: self.pool.rated && one_is_bot == other_is_bot,
            origin: Source::AutoMatch,
        }
    }
}

/// Closes the matches' stored tickets and starts their games, with one statement for each table. No two have a
/// player in common, and `tx` holds every player's lock. `waiting` has all of those players' waiting tickets,
/// of which this returns the ones that the games cancelled.
pub async fn start_all(
    starter: &GameStarter,
    tx: &Transaction,
    matches: &[Match],
    balances: &Balances,
    waiting: &[Ticket],
) -> Result<Vec<Ticket>> {
    let mut matched = Vec::new();
    let mut others = Vec::new();
    for ticket in waiting {
        match matches
            .iter()
            .find(|each| each.pair.contains(&ticket.entry))
        {
            Some(own) => matched.push((ticket.entry.id, Some(own.reservation.game))),
            None => others.push(*ticket),
        }
    }
    let games: Vec<_> = matches.iter().map(|each| each.game(balances)).collect();
    let sides: Vec<_> = games.iter().map(|game| game.players).collect();
    // Statements that are sent together cost PostgreSQL one round trip.
    let ((), (), cancelled) = tokio::try_join!(
        starter.tickets.close(tx, matched),
        colors::store::count(tx, &sides),
        starter.start_games(tx, &games, others)
    )?;
    let now = starter.clock.now();
    for &Match {
        pool,
        pair,
        ref reservation,
    } in matches
    {
        reservation.keep(tx);
        // In a hook, since the commit goes on if the caller leaves.
        tx.after_commit(move || record(pool, pair, now));
    }
    Ok(cancelled)
}

fn record(pool: Pool, pair: [Entry; 2], now: Timestamp) {
    metrics::counter!("turnstone_pairings_total", "result" => "paired").increment(1);
    let waits = metrics::histogram!("turnstone_queue_wait_seconds", "pool" => pool.metric_label());
    for entry in pair {
        waits.record(now.since(entry.created_at));
    }
}

/// For a pair that came to nothing, because a ticket had closed or may not be paired now.
pub fn record_conflict() {
    metrics::counter!("turnstone_pairings_total", "result" => "conflict").increment(1);
}
