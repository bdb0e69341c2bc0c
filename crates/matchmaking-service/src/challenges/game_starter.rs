//! What starting a game does to its players' other tickets and challenges.

use turnstone_domain::{Clock, PlayerId, Result, Speed};
use turnstone_peers::{NewGame, Outbox};
use turnstone_storage::Transaction;

use super::{Watchers, store};
use crate::{ticket::Ticket, tickets::Tickets};

#[derive(Clone)]
pub struct GameStarter {
    pub clock: Clock,
    pub tickets: Tickets,
    pub(super) watchers: Watchers,
    pub(super) outbox: Outbox,
}

impl GameStarter {
    /// Starts games with no player in common, under their players' locks. `others` are those players' other
    /// waiting tickets, of which it returns the ones that the games cancelled.
    pub async fn start_games(
        &self,
        tx: &Transaction,
        games: &[NewGame],
        others: Vec<Ticket>,
    ) -> Result<Vec<Ticket>> {
        let live = games
            .iter()
            .filter(|game| game.time_control.speed() == Speed::Live);
        let pairs: Vec<_> = live.map(|game| game.players).collect();
        let ((), cancelled) = tokio::try_join!(
            self.outbox.start_games(tx, games),
            self.cancel_live_offers(tx, &pairs, others)
        )?;
        Ok(cancelled)
    }

    /// A live game takes all its players' attention, so it cancels their live challenges to others,
    /// and the live ones of their waiting tickets, which this returns.
    pub async fn cancel_live_offers(
        &self,
        tx: &Transaction,
        pairs: &[[PlayerId; 2]],
        mut others: Vec<Ticket>,
    ) -> Result<Vec<Ticket>> {
        let now = self.clock.now();
        for challenge in store::cancel_live(tx, pairs, now).await? {
            tx.after_commit(self.watchers.announcement(&challenge));
        }
        others.retain(|other| {
            other.pool.speed() == Speed::Live && pairs.as_flattened().contains(&other.entry.player)
        });
        let cancelled = others.iter().map(|other| (other.entry.id, None));
        self.tickets.close(tx, cancelled.collect()).await?;
        Ok(others)
    }
}
