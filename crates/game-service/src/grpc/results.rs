use std::sync::Arc;

use turnstone_api::v1;
use turnstone_domain::{GameId, PlayerId, text, variant};
use turnstone_rpc::services::result_service::*;

use crate::{games::Games, present::Presenter, statistics::Statistics};

pub struct ResultHandler {
    pub statistics: Statistics,
    pub games: Arc<Games>,
    pub presenter: Arc<Presenter>,
}

impl ResultService for ResultHandler {
    async fn get_statistics(&self, request: GetStatistics) -> Reply<GetStatistics> {
        let player = request.named_player(&request.player_id)?;
        let opponent = PlayerId::from_optional(&request.opponent_id)?;
        let totals = self.statistics.of(player, opponent).await?;
        let statistics = totals.iter().map(|totals| v1::VariantStatistics {
            variant: variant::to_proto(totals.variant),
            wins: totals.wins,
            losses: totals.losses,
            draws: totals.draws,
        });
        let statistics = statistics.collect();
        Ok(v1::GetStatisticsResponse { statistics })
    }

    async fn annul_game(&self, request: AnnulGame) -> Reply<AnnulGame> {
        let admin = request.principal()?.actor();
        let id = GameId::from_request(&request.game_id)?;
        let reason = text::paragraphs("The reason", &request.reason, 1..=1000)?;
        self.games.annul(admin, id, reason).await?;
        let game = Some(self.presenter.one(&self.games.get(id).await?).await?);
        Ok(v1::AnnulGameResponse { game })
    }
}
