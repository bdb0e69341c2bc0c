//! The built-in opponents, and game review. It keeps no records. Internal to Turnstone.

mod account;
mod opponent;
mod reviews;
mod worker_pool;

use std::sync::Arc;

use futures_util::future::try_join_all;
use tonic::{Request, Response};
use turnstone_api::v1::{
    self,
    bot_service_server::{BotService, BotServiceServer},
    review_game_response::Event,
};
use turnstone_background::Tasks;
use turnstone_domain::{Error, GameId, Result, variant};
use turnstone_engine::Level;
use turnstone_rpc::{Caller, Mesh, Reply, ResponseStream, mesh::Routes, with_heartbeats};

use account::Account;
use reviews::Reviews;
use worker_pool::WorkerPool;

struct Bots {
    accounts: Vec<Arc<Account>>,
    reviews: Reviews,
}

/// `threads` is the whole CPU budget, for moves and reviews together.
pub fn start(
    mesh: &Mesh,
    tasks: &Tasks,
    threads: usize,
    routes: &mut Routes,
) -> std::io::Result<()> {
    let workers = Arc::new(WorkerPool::start(threads)?);
    let accounts: Vec<_> = Level::ALL
        .map(|level| Arc::new(Account::new(mesh.clone(), level)))
        .into();
    for account in &accounts {
        opponent::start(account.clone(), workers.clone(), tasks);
    }
    routes.add(BotServiceServer::new(Bots {
        accounts,
        reviews: Reviews::new(mesh.clone(), workers),
    }));
    Ok(())
}

/// The moves of a game that the API gave.
fn replay(game: &v1::Game) -> Result<turnstone_rules_core::Game> {
    let mut play = turnstone_rules_core::Game::new(variant::position_from_request(
        variant::from_request(game.variant)?,
        &game.start_position,
    )?);
    for text in &game.moves {
        play.play(text.parse().map_err(Error::fault)?)
            .map_err(Error::fault)?;
    }
    Ok(play)
}

#[tonic::async_trait]
impl BotService for Bots {
    async fn list_bots(&self, _: Request<v1::ListBotsRequest>) -> Reply<v1::ListBotsResponse> {
        let bots: Vec<_> = self
            .accounts
            .iter()
            .map(|account| account.describe())
            .collect();
        Ok(Response::new(v1::ListBotsResponse {
            bots: try_join_all(bots).await?,
        }))
    }

    type ReviewGameStream = ResponseStream<v1::ReviewGameResponse>;

    async fn review_game(
        &self,
        request: Request<v1::ReviewGameRequest>,
    ) -> Reply<Self::ReviewGameStream> {
        let events = self
            .reviews
            .events(
                Caller::of(&request)?.player,
                GameId::from_request(&request.get_ref().game_id)?,
            )
            .await?;
        Ok(Response::new(with_heartbeats(
            events,
            Event::Heartbeat(v1::Heartbeat {}),
            |e| v1::ReviewGameResponse { event: Some(e) },
        )))
    }
}
