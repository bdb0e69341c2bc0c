use std::sync::Arc;

use futures_util::future::try_join_all;
use tonic::{Request, Response};
use turnstone_api::v1::{self, bot_service_server::BotService, review_game_response::Event};
use turnstone_domain::GameId;
use turnstone_rpc::{Caller, Reply, ResponseStream, with_heartbeats};

use crate::{account::Account, reviews::Reviews};

pub struct Handler {
    pub accounts: Vec<Arc<Account>>,
    pub reviews: Reviews,
}

#[tonic::async_trait]
impl BotService for Handler {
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
        let player = Caller::of(&request)?.player;
        let game = GameId::from_request(&request.get_ref().game_id)?;
        let events = self.reviews.events(player, game).await?;
        Ok(Response::new(with_heartbeats(
            events,
            Event::Heartbeat(v1::Heartbeat {}),
            |e| v1::ReviewGameResponse { event: Some(e) },
        )))
    }
}
