use std::sync::Arc;

use futures_util::future::try_join_all;
use turnstone_api::v1;
use turnstone_domain::GameId;
use turnstone_rpc::{services::bot_service::*, with_heartbeats};

use crate::{account::Account, reviews::Reviews};

pub struct Handler {
    pub accounts: Vec<Arc<Account>>,
    pub reviews: Reviews,
}

impl BotService for Handler {
    async fn list_bots(&self, _: ListBots) -> Reply<ListBots> {
        let bots: Vec<_> = self
            .accounts
            .iter()
            .map(|account| account.describe())
            .collect();
        Ok(v1::ListBotsResponse {
            bots: try_join_all(bots).await?,
        })
    }

    async fn review_game(&self, request: ReviewGame) -> Reply<ReviewGame> {
        let player = request.player()?;
        let game = GameId::from_request(&request.game_id)?;
        let events = self.reviews.events(player, game).await?;
        Ok(with_heartbeats(events))
    }
}
