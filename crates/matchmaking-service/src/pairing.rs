//! Turns the queue's proposals into games.

use turnstone_rules_core::Position;
use turnstone_service_kit::{Error, GameId, NewGame, Result, Source};
use turnstone_storage::Transaction;

use crate::{
    Matchmaker, colors,
    pool::Pool,
    store,
    ticket::{Company, Entry, Ticket},
};

/// Each refused proposal drops a stale entry. Whatever is left after these waits for its next try.
const MOST_PROPOSALS: usize = 16;

/// Why a proposed pair was not made.
enum Refusal {
    /// One of the two had closed. Holds the other, if that still waits.
    Stale(Option<Entry>),
    Failed(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<turnstone_storage::Error> for Refusal {
    fn from(error: turnstone_storage::Error) -> Self {
        Self::Failed(error.into())
    }
}

impl Matchmaker {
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
            if !self
                .context
                .directory
                .estranged(entry.player, &[partner.player])
                .await?
                .is_empty()
            {
                avoided.push(partner.player);
                offers.extend([(partner, vec![entry.player]), (entry, avoided)]);
                continue;
            }
            let (matchmaker, locks) = (
                self.clone(),
                [entry.player.lock_key(), partner.player.lock_key()],
            );
            let pair = move |tx| async move { matchmaker.pair(&tx, pool, [entry, partner]).await };
            match self.context.database.transaction(&locks, pair).await {
                Ok(cancelled) => self.drop_from_queue(&cancelled).await,
                Err(Refusal::Stale(survivor)) => {
                    metrics::counter!("turnstone_pairings_total", "result" => "conflict")
                        .increment(1);
                    offers.extend(survivor.map(|survivor| (survivor, Vec::new())));
                }
                Err(Refusal::Failed(error)) => return Err(error),
            }
        }
        Ok(())
    }

    /// Commits the pair, its game's id and the letter that starts the game. Returns the tickets that
    /// this cancelled.
    async fn pair(
        &self,
        tx: &Transaction,
        pool: Pool,
        pair: [Entry; 2],
    ) -> Result<Vec<Ticket>, Refusal> {
        let (now, game) = (self.context.clock.now(), GameId::generate());
        let players = pair.map(|entry| entry.player);
        // Statements that are sent together cost PostgreSQL one round trip.
        let (waiting, [black, white]) =
            tokio::try_join!(store::waiting(tx, &players), colors::choose(tx, players))?;
        let (paired, others): (Vec<_>, Vec<_>) = waiting
            .into_iter()
            .partition(|ticket| pair.contains(&ticket.entry) && ticket.expires_at > now);
        let stale = Refusal::Stale(paired.first().map(|ticket| ticket.entry));
        if paired.len() < 2 {
            return Err(stale);
        }

        let ids = pair.map(|entry| entry.id);
        let new_game = NewGame {
            id: game,
            start: Position::start(pool.variant),
            players: [black, white],
            time_control: pool.time_control,
            rated: pool.rated
                && (pair[0].company == Company::Bot) == (pair[1].company == Company::Bot),
            origin: Source::AutoMatch,
        };
        let (closed, (), cancelled) = tokio::try_join!(
            store::close(tx, &ids, Some(game), now),
            colors::count(tx, black, white),
            self.seat(tx, new_game, others)
        )?;
        // The sweep that expires tickets takes no lock, so the update has the last word.
        if closed < 2 {
            return Err(stale);
        }
        for id in ids {
            tx.after_commit(self.ticket_watchers.announcement(id, id));
        }
        // In a hook, since the commit goes on if the caller leaves.
        let matchmaker = self.clone();
        tx.after_commit(move || matchmaker.record_pairing(pool, pair));
        Ok(cancelled)
    }

    fn record_pairing(&self, pool: Pool, pair: [Entry; 2]) {
        metrics::counter!("turnstone_pairings_total", "result" => "paired").increment(1);
        let waits =
            metrics::histogram!("turnstone_queue_wait_seconds", "pool" => pool.metric_label());
        pair.iter()
            .for_each(|entry| waits.record(self.context.clock.now().since(entry.created_at)));
    }
}
