//! What starting a game does to its players' other tickets and challenges.

use turnstone_service_kit::{NewGame, Result, Speed};
use turnstone_storage::Transaction;

use crate::{Matchmaker, challenges, store, ticket::Ticket};

impl Matchmaker {
    /// Starts a game, under both players' locks. A live one takes all their attention, so it cancels
    /// their other live tickets, which it returns, and their live challenges to others.
    pub async fn seat(&self, tx: &Transaction, game: NewGame) -> Result<Vec<Ticket>> {
        let (players, speed, now) = (
            game.players,
            game.time_control.speed(),
            self.context.clock.now(),
        );
        self.outbox.start_game(tx, game).await?;
        if speed == Speed::Slow {
            return Ok(Vec::new());
        }
        for challenge in challenges::store::cancel_live(tx, players, now).await? {
            tx.after_commit(self.challenge_announcement(&challenge));
        }
        let mut others = store::waiting(tx, &players).await?;
        others.retain(|other| other.pool.speed() == Speed::Live);
        let ids: Vec<_> = others.iter().map(|other| other.entry.id).collect();
        if !ids.is_empty() {
            store::close(tx, &ids, None, now).await?;
        }
        ids.into_iter()
            .for_each(|id| tx.after_commit(self.ticket_watchers.announcement(id, id)));
        Ok(others)
    }

    pub async fn drop_from_queue(&self, closed: &[Ticket]) {
        futures_util::future::join_all(closed.iter().map(|t| self.queue.remove(t.pool, t.entry)))
            .await;
    }
}
