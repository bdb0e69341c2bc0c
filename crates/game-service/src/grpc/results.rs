use std::sync::Arc;

use tonic::{Request, Response};
use turnstone_api::v1::{self, result_service_server::ResultService};
use turnstone_domain::{GameId, PlayerId, text, variant};
use turnstone_rpc::{Caller, Reply};

use crate::{games::Games, present::Presenter, statistics::Statistics};

pub struct ResultHandler {
    pub statistics: Statistics,
    pub games: Arc<Games>,
    pub presenter: Arc<Presenter>,
}

#[tonic::async_trait]
impl ResultService for ResultHandler {
    async fn get_statistics(
        &self,
        request: Request<v1::GetStatisticsRequest>,
    ) -> Reply<v1::GetStatisticsResponse> {
        let fields = request.get_ref();
        let player = Caller::or_named(&request, &fields.player_id)?;
        let opponent = PlayerId::from_optional(&fields.opponent_id)?;
        let totals = self.statistics.of(player, opponent).await?;
        let statistics = totals.iter().map(|totals| v1::VariantStatistics {
            variant: variant::to_proto(totals.variant),
            wins: totals.wins,
            losses: totals.losses,
            draws: totals.draws,
        });
        let statistics = statistics.collect();
        Ok(Response::new(v1::GetStatisticsResponse { statistics }))
    }

    async fn annul_game(
        &self,
        request: Request<v1::AnnulGameRequest>,
    ) -> Reply<v1::AnnulGameResponse> {
        let fields = request.get_ref();
        let admin = Caller::of(&request)?.player;
        let id = GameId::from_request(&fields.game_id)?;
        let reason = text::paragraphs("The reason", &fields.reason, 1..=1000)?;
        self.games.annul(admin, id, reason).await?;
        let game = Some(self.presenter.one(&self.games.get(id).await?).await?);
        Ok(Response::new(v1::AnnulGameResponse { game }))
    }
}
