//! Every change of a game: read it, decide, and swap it in if nobody else has changed it since.

use std::time::Duration;

use futures_util::future::join_all;
use turnstone_api::internal::v1::RateGameRequest;
use turnstone_rules_core::{Move, Position};
use turnstone_service_kit::{Backlog, Error, GameId, PlayerId, RequestId, Result, variant};
use turnstone_storage::GuardedWrite;

use crate::{
    Games,
    game::{Effect, End, Game, Terms},
    game_time::{GameTime, Now},
    store,
};

const RATE_GAME: &str = "/turnstone.internal.v1.LadderInternalService/RateGame";
/// Only two players and a deadline compete for a game, so losing the swap this often is no race.
const MOST_ATTEMPTS: usize = 8;
const SWEEP_BATCH: i64 = 128;

impl Games {
    pub async fn create(&self, id: GameId, terms: Terms, start: Position) -> Result<()> {
        let game = Game::new(id, terms, start, self.time.now().await?);
        let announce = self.watchers.announcement(&game);
        let created = self
            .context
            .database
            .transaction(&[], move |tx| async move {
                if store::insert(&tx, &game).await? {
                    tx.after_commit(announce);
                }
                Ok(())
            });
        created.await
    }

    /// `delay` is how long ago the gateway received the move.
    pub async fn make_move(
        &self,
        id: GameId,
        player: PlayerId,
        attempt: Move,
        ply: Option<usize>,
        delay: Duration,
    ) -> Result<(Game, Now)> {
        self.change(id, delay, |game, arrived, now| {
            game.make_move(game.color_of(player)?, attempt, ply, arrived, now)
        })
        .await
    }

    pub async fn resign(
        &self,
        id: GameId,
        player: PlayerId,
        request_id: Option<RequestId>,
    ) -> Result<(Game, Now)> {
        self.change(id, Duration::ZERO, |game, _, now| {
            game.resign(game.color_of(player)?, request_id.clone(), now)
        })
        .await
    }

    /// A deadline that passed before the request arrived takes effect first, swept or not.
    async fn change(
        &self,
        id: GameId,
        delay: Duration,
        decide: impl Fn(&mut Game, GameTime, Now) -> Result<Effect>,
    ) -> Result<(Game, Now)> {
        let mut now = self.time.now().await?;
        let arrived = GameTime(now.game.0 - delay);
        for attempt in 0..MOST_ATTEMPTS {
            let mut game = store::game(&self.context.database, id).await?;
            if game.end_if_overdue(arrived.min(now.game), now) {
                // The first attempt's time may not include an outage that has just been recorded.
                if attempt > 0 {
                    self.swap(&mut game, now).await?;
                }
            } else if decide(&mut game, arrived.min(now.game), now)? == Effect::Repeated
                || self.swap(&mut game, now).await?
            {
                return Ok((game, now));
            }
            now = self.time.now_from_database().await?;
        }
        Err(Error::overloaded())
    }

    /// Stores a changed game under the next version, unless someone else got there first.
    async fn swap(&self, game: &mut Game, now: Now) -> Result<bool> {
        let (params, announce) = (
            store::swap_params(game, now),
            self.watchers.announcement(game),
        );
        game.version += 1;
        let Some(end) = game.end.as_ref().filter(|_| game.changes_ratings()) else {
            let on_applied = Box::new(announce);
            let write = GuardedWrite {
                row: game.id.lock_key(),
                sql: store::SWAP,
                params,
                on_applied,
            };
            return Ok(self.context.database.write_guarded(write).await?);
        };
        let (outbox, result) = (self.outbox.clone(), rating_request(game, end));
        let ended = self
            .context
            .database
            .transaction(&[], move |tx| async move {
                if tx.execute(store::SWAP, params).await? == 0 {
                    return Ok(false);
                }
                outbox
                    .post(&tx, format!("rate {}", result.game_id), RATE_GAME, result)
                    .await?;
                tx.after_commit(announce);
                Ok(true)
            });
        ended.await
    }

    pub async fn end_overdue(self) -> Result<Backlog> {
        let now = self.time.now_from_database().await?;
        let ids = store::overdue(&self.context.database, now.confirmed, SWEEP_BATCH).await?;
        let games = &self;
        let endings = ids.iter().map(|&id| async move {
            let mut game = store::game(&games.context.database, id).await?;
            Ok(game.end_if_overdue(now.confirmed, now) && games.swap(&mut game, now).await?)
        });
        join_all(endings)
            .await
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        Ok(Backlog::after(ids.len(), SWEEP_BATCH))
    }
}

fn rating_request(game: &Game, end: &End) -> RateGameRequest {
    let [black_id, white_id] = game.terms.players.map(|player| player.to_string());
    RateGameRequest {
        game_id: game.id.to_string(),
        variant: variant::to_proto(game.play.position().variant()),
        speed: game.terms.time_control.speed().to_proto(),
        black_id,
        white_id,
        winner: variant::color_to_proto(end.winner),
        end_time: Some(end.at.into()),
    }
}
