//! What starting a game does to its players' other tickets and challenges.

use turnstone_domain::{Clock, PlayerId, Result, Speed};
use turnstone_peers::{NewGame, Outbox};
use turnstone_storage::Transaction;

use super::{Watchers, store};
use crate::{
    ticket::Ticket,
    tickets::{self, Tickets},
};

#[derive(Clone)]
pub struct GameStarter {
    pub clock: Clock,
    pub tickets: Tickets,
    pub(super) watchers: Watchers,
    pub(super) outbox: Outbox,
}

impl GameStarter {
    /// Starts a game, under both players' locks. `others` are their other waiting tickets, of which it
    /// returns those that the game cancelled.
    pub async fn start_game(
        &self,
        tx: &Transaction,
        game: NewGame,
        others: Vec<Ticket>,
    ) -> Result<Vec<Ticket>> {
        let players = game.players;
        if game.time_control.speed() == Speed::Slow {
            self.outbox.start_game(tx, game).await?;
            return Ok(Vec::new());
        }
        let ((), cancelled) = tokio::try_join!(
            self.outbox.start_game(tx, game),
            self.cancel_live_offers(tx, players, others)
        )?;
        Ok(cancelled)
    }

    /// A live game takes all its players' attention, so it cancels their live challenges to others,
    /// and the live ones of their waiting tickets, which this returns.
    pub async fn cancel_live_offers(
        &self,
        tx: &Transaction,
        players: [PlayerId; 2],
        mut others: Vec<Ticket>,
    ) -> Result<Vec<Ticket>> {
        let now = self.clock.now();
        for challenge in store::cancel_live(tx, players, now).await? {
            tx.after_commit(self.watchers.announcement(&challenge));
        }
        others.retain(|other| other.pool.speed() == Speed::Live);
        let ids: Vec<_> = others.iter().map(|other| other.entry.id).collect();
        if !ids.is_empty() {
            tickets::store::close(tx, &ids, None, now).await?;
        }
        ids.into_iter()
            .for_each(|id| tx.after_commit(self.tickets.announcement(id)));
        Ok(others)
    }
}
