//! Turns the queue's proposals into games.

use turnstone_rules_core::Position;
use turnstone_service_kit::{Error, GameId, NewGame, PlayerId, Result, Source, Speed};
use turnstone_storage::Transaction;

use crate::{
    Matchmaker, challenges,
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
                Ok(cancelled) => {
                    self.record_pairing(pool, [entry, partner]);
                    self.drop_from_queue(&cancelled).await;
                }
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
        let mut paired = store::waiting(tx, &players).await?;
        paired.retain(|ticket| pair.contains(&ticket.entry) && ticket.expires_at > now);
        // The sweep that expires tickets takes no lock, so the update has the last word.
        if paired.len() < 2
            || store::close(tx, &pair.map(|entry| entry.id), Some(game), now).await? < 2
        {
            return Err(Refusal::Stale(paired.first().map(|ticket| ticket.entry)));
        }

        for Ticket { entry, .. } in paired {
            tx.after_commit(self.watchers.announcement(entry.id, entry.id));
        }
        let game = NewGame {
            id: game,
            start: Position::start(pool.variant),
            players: choose_colors(tx, players).await?,
            time_control: pool.time_control,
            rated: pool.rated
                && (pair[0].company == Company::Bot) == (pair[1].company == Company::Bot),
            origin: Source::AutoMatch,
        };
        Ok(self.seat(tx, game).await?)
    }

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
            .for_each(|id| tx.after_commit(self.watchers.announcement(id, id)));
        Ok(others)
    }

    pub async fn drop_from_queue(&self, closed: &[Ticket]) {
        futures_util::future::join_all(closed.iter().map(|t| self.queue.remove(t.pool, t.entry)))
            .await;
    }

    fn record_pairing(&self, pool: Pool, pair: [Entry; 2]) {
        metrics::counter!("turnstone_pairings_total", "result" => "paired").increment(1);
        let waits =
            metrics::histogram!("turnstone_queue_wait_seconds", "pool" => pool.metric_label());
        pair.iter()
            .for_each(|entry| waits.record(self.context.clock.now().since(entry.created_at)));
    }
}

/// Black goes to whoever has had it less, and between equals by lot.
async fn choose_colors(tx: &Transaction, [first, second]: [PlayerId; 2]) -> Result<[PlayerId; 2]> {
    let lead = store::color_balance(tx, first).await? - store::color_balance(tx, second).await?;
    let [black, white] = if lead < 0 || lead == 0 && rand::random() {
        [first, second]
    } else {
        [second, first]
    };
    store::count_colors(tx, black, white).await?;
    Ok([black, white])
}
