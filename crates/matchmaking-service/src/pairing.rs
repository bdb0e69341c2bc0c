//! Turns the queue's proposals into games.

use turnstone_api::{internal::v1::CreateGameRequest, v1::Origin};
use turnstone_service_kit::{Error, GameId, PlayerId, Result, Speed, variant};
use turnstone_storage::Transaction;

use crate::{
    Matchmaker,
    pool::Pool,
    store,
    ticket::{Entry, Ticket},
};

const CREATE_GAME: &str = "/turnstone.internal.v1.GameInternalService/CreateGame";
/// Each refused proposal drops a stale entry. Whatever is left after these waits for its next try.
const MOST_PROPOSALS: usize = 16;

/// The id of the outbox letter that starts `game`.
pub fn start_letter(game: GameId) -> String {
    format!("start {game}")
}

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
    pub async fn find_partner(&self, pool: Pool, mut entry: Entry) -> Result<()> {
        for _ in 0..MOST_PROPOSALS {
            let Some(partner) = self
                .queue
                .offer(pool, entry, self.context.clock.now())
                .await?
            else {
                break;
            };
            let (matchmaker, locks) = (
                self.clone(),
                [entry.player.lock_key(), partner.player.lock_key()],
            );
            let pair = move |tx| async move { matchmaker.pair(&tx, pool, [entry, partner]).await };
            match self.context.database.transaction(&locks, pair).await {
                Ok(cancelled) => {
                    self.record_pairing(pool, [entry, partner]);
                    self.drop_from_queue(&cancelled).await;
                    break;
                }
                Err(Refusal::Stale(survivor)) => {
                    metrics::counter!("turnstone_pairings_total", "result" => "conflict")
                        .increment(1);
                    let Some(survivor) = survivor else { break };
                    entry = survivor;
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
        let (mut paired, mut others): (Vec<_>, Vec<_>) = store::waiting(tx, &players)
            .await?
            .into_iter()
            .partition(|ticket| pair.contains(&ticket.entry));
        paired.retain(|ticket| ticket.expires_at > now);
        // The sweep that expires tickets takes no lock, so the update has the last word.
        if paired.len() < 2
            || store::close(tx, &pair.map(|entry| entry.id), Some(game), now).await? < 2
        {
            return Err(Refusal::Stale(paired.first().map(|ticket| ticket.entry)));
        }

        others.retain(|other| pool.speed() == Speed::Live && other.pool.speed() == Speed::Live);
        if !others.is_empty() {
            let ids: Vec<_> = others.iter().map(|other| other.entry.id).collect();
            store::close(tx, &ids, None, now).await?;
        }

        let [black, white] = choose_colors(tx, players).await?;
        let request = CreateGameRequest {
            game_id: game.to_string(),
            variant: variant::to_proto(pool.variant),
            black_id: black.to_string(),
            white_id: white.to_string(),
            time_control: Some(pool.time_control.into()),
            rated: pool.rated,
            origin: Origin::AutoMatch.into(),
            abortable: true,
        };
        self.outbox
            .post(tx, start_letter(game), CREATE_GAME, request)
            .await?;
        for Ticket { entry, .. } in paired.iter().chain(&others) {
            tx.after_commit(self.watchers.announcement(entry.id, entry.id));
        }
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
