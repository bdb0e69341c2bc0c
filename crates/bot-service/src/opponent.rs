//! What a built-in bot does. Its streams start with all that is open, so a restart loses nothing.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::{TryStreamExt, stream::BoxStream};
use tokio::task::{AbortHandle, JoinSet};
use turnstone_api::v1::{
    self, ErrorReason, OfferKind, watch_challenges_response, watch_my_games_response,
};
use turnstone_background::{Backlog, Tasks};
use turnstone_domain::{Error, Result};

use crate::{account::Account, worker_pool::WorkerPool};

const RECONNECT_AFTER: Duration = Duration::from_millis(250);
/// More than two missed heartbeats.
const LONGEST_SILENCE: Duration = Duration::from_secs(35);
const LEVEL_IN_POOLS: u8 = 3;
/// A move may take this part of the time that is left.
const MOVES_TO_BUDGET_FOR: u32 = 20;
const LONGEST_WAIT_IN_LINE: Duration = Duration::from_secs(5);

#[derive(Clone)]
struct Opponent {
    account: Arc<Account>,
    workers: Arc<WorkerPool>,
}

pub fn start(account: Arc<Account>, workers: Arc<WorkerPool>, tasks: &Tasks) {
    let opponent = Opponent { account, workers };
    let rest = RECONNECT_AFTER;
    tasks.sweep(
        "accept a bot's challenges",
        rest,
        &opponent,
        Opponent::accept_challenges,
    );
    tasks.sweep(
        "follow a bot's games",
        rest,
        &opponent,
        Opponent::follow_games,
    );
    if opponent.account.level.number() == LEVEL_IN_POOLS {
        let rest = Duration::from_secs(2);
        tasks.sweep("join pools as a bot", rest, &opponent, Opponent::join_pools);
    }
}

async fn next<T>(stream: &mut BoxStream<'static, Result<T>>) -> Result<Option<T>> {
    tokio::time::timeout(LONGEST_SILENCE, stream.try_next())
        .await
        .map_err(Error::unavailable)?
}

/// A refusal means that things have moved on, which the stream will tell. Only an outage is passed up.
fn unless_refused(result: Result<()>) -> Result<()> {
    match result {
        Err(error) if error.is_passing() => Err(error),
        _ => Ok(()),
    }
}

impl Opponent {
    async fn accept_challenges(self) -> Result<Backlog> {
        let mut events = self.account.watch(v1::WatchChallengesRequest {}).await?;
        while let Some(v1::WatchChallengesResponse { event }) = next(&mut events).await? {
            if let Some(watch_challenges_response::Event::Challenge(challenge)) = event
                && challenge.status() == v1::ChallengeStatus::Pending
            {
                unless_refused(self.answer(challenge.id).await)?;
            }
        }
        Ok(Backlog::Cleared)
    }

    async fn answer(&self, challenge_id: String) -> Result<()> {
        let accept = v1::AcceptChallengeRequest {
            challenge_id: challenge_id.clone(),
        };
        match self.account.send(accept).await {
            Err(error) if error.reason() == ErrorReason::TooManyGames => {
                self.account
                    .send(v1::DeclineChallengeRequest { challenge_id })
                    .await
            }
            accepted => accepted,
        }
    }

    /// Each game has one task, which a newer state of the game replaces.
    async fn follow_games(self) -> Result<Backlog> {
        let id = self.account.id().await?.to_string();
        let mut events = self.account.watch(v1::WatchMyGamesRequest {}).await?;
        let mut tasks = JoinSet::new();
        let mut by_game = HashMap::<String, AbortHandle>::new();
        loop {
            let message = tokio::select! {
                message = next(&mut events) => message?,
                Some(done) = tasks.join_next() => {
                    done.map_or(Ok(()), unless_refused)?;
                    continue;
                }
            };
            let Some(message) = message else {
                return Ok(Backlog::Cleared);
            };
            let Some(watch_my_games_response::Event::Game(game)) = message.event else {
                continue;
            };
            by_game
                .remove(&game.id)
                .inspect(|outdated| outdated.abort());
            if game.outcome.is_none() {
                let color = match &game.black {
                    Some(black) if black.id == id => v1::Color::Black,
                    _ => v1::Color::White,
                };
                by_game.insert(game.id.clone(), tasks.spawn(self.clone().act(game, color)));
            }
        }
    }

    async fn act(self, game: v1::Game, color: v1::Color) -> Result<()> {
        if let Some(offer) = game.offers.first() {
            let game_id = game.id.clone();
            let offer_id = offer.id.clone();
            return match offer.kind() {
                OfferKind::Takeback => {
                    let accept = v1::AcceptOfferRequest { game_id, offer_id };
                    self.account.send(accept).await
                }
                _ => {
                    let decline = v1::DeclineOfferRequest { game_id, offer_id };
                    self.account.send(decline).await
                }
            };
        }
        if game.turn() != color {
            return Ok(());
        }
        let clocks = game.clocks.unwrap_or_default();
        let left = turnstone_domain::Timestamp::from(clocks.deadline.unwrap_or_default())
            .since(clocks.as_of.unwrap_or_default().into());
        let play = turnstone_domain::variant::replay(&game)?;
        let level = self.account.level;
        let budget = left / MOVES_TO_BUDGET_FOR;
        let think = move |engine: &mut turnstone_engine::Engine, share: Duration| {
            engine.choose(&play, level, share.min(budget), rand::random())
        };
        // Every replica follows every game. In orders of their own, they share a backlog out: the first move
        // that is stored ends the others' wait.
        let wanted_within = budget.min(LONGEST_WAIT_IN_LINE).mul_f64(rand::random());
        let Some(chosen) = self.workers.run(wanted_within, think).await? else {
            return Ok(());
        };
        let request = v1::MakeMoveRequest {
            game_id: game.id,
            r#move: chosen.to_string(),
            ply: Some(game.moves.len() as i32),
            takeback_count: Some(game.takeback_count),
            omit_game: true,
            think_time: None,
        };
        self.account.send(request).await
    }

    /// Holds a ticket in each pool where a human waits for a bot, and in no other.
    async fn join_pools(self) -> Result<Backlog> {
        let wanted = self
            .account
            .call(v1::ListPoolsWantingBotsRequest {})
            .await?;
        let held = self
            .account
            .call(v1::ListTicketsRequest {
                page_size: 20,
                ..Default::default()
            })
            .await?;
        let mut wanted: Vec<_> = wanted
            .pools
            .iter()
            .map(|pool| (pool.variant, pool.time_control, pool.rated))
            .collect();
        for ticket in held
            .tickets
            .into_iter()
            .filter(|ticket| ticket.status() == v1::TicketStatus::Waiting)
        {
            match wanted
                .iter()
                .position(|pool| *pool == (ticket.variant, ticket.time_control, ticket.rated))
            {
                Some(index) => _ = wanted.swap_remove(index),
                None => {
                    self.account
                        .send(v1::CancelTicketRequest {
                            ticket_id: ticket.id,
                        })
                        .await?
                }
            }
        }
        for (variant, time_control, rated) in wanted {
            let request = v1::CreateTicketRequest {
                variant,
                time_control,
                rated,
                ..Default::default()
            };
            unless_refused(self.account.send(request).await)?;
        }
        Ok(Backlog::Cleared)
    }
}
