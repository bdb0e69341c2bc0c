use std::sync::Arc;

use futures_util::future::try_join_all;
use turnstone_api::{internal::v1::RatingKey, v1};
use turnstone_domain::{GameId, PlayerId, Speed, variant};
use turnstone_rpc::{services::bot_service::*, with_heartbeats};

use crate::{
    account::Account, comparisons::Comparisons, evaluations::Evaluations, reviews::Reviews,
};

pub struct Handler {
    pub accounts: Vec<Arc<Account>>,
    pub reviews: Reviews,
    pub evaluations: Evaluations,
    pub comparisons: Comparisons,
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

    async fn compare_with_engine(&self, request: CompareWithEngine) -> Reply<CompareWithEngine> {
        let key = RatingKey {
            player_id: PlayerId::from_request(&request.player_id)?.to_string(),
            variant: variant::from_filter(request.variant)?.map_or(0, variant::to_proto),
            speed: Speed::from_filter(request.speed)?.map_or(0, Speed::to_proto),
        };
        Ok(with_heartbeats(self.comparisons.events(key).await?))
    }

    async fn evaluate_position(&self, request: EvaluatePosition) -> Reply<EvaluatePosition> {
        self.evaluations
            .evaluate(request.player()?, request.into_inner())
            .await
    }

    async fn review_game(&self, request: ReviewGame) -> Reply<ReviewGame> {
        let player = request.player()?;
        let game = GameId::from_request(&request.game_id)?;
        let events = self.reviews.events(player, game).await?;
        Ok(with_heartbeats(events))
    }
}
