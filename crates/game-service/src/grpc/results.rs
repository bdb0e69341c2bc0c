use std::sync::Arc;

use turnstone_api::v1;
use turnstone_domain::{GameId, PlayerId, text, variant};
use turnstone_rpc::services::result_service::*;

use crate::{annulments::Annulments, games::Games, present::Presenter, statistics::Statistics};

pub struct ResultHandler {
    pub statistics: Statistics,
    pub annulments: Annulments,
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
        let reason = text::reason(&request.reason)?;
        self.annulments.annul(id, Some((admin, reason))).await?;
        let game = Some(self.presenter.one(&self.games.get(id).await?).await?);
        Ok(v1::AnnulGameResponse { game })
    }

    async fn annul_player_games(&self, request: AnnulPlayerGames) -> Reply<AnnulPlayerGames> {
        let admin = request.principal()?.actor();
        let player = PlayerId::from_request(&request.player_id)?;
        let [start, end] = [request.start_time, request.end_time].map(|time| time.map(Into::into));
        let period = self.annulments.period(player, start, end).await?;
        let game_count = match request.validate_only {
            true => self.annulments.count(period).await?,
            false => {
                self.annulments
                    .start(period, admin, text::reason(&request.reason)?)
                    .await?
            }
        };
        Ok(v1::AnnulPlayerGamesResponse { game_count })
    }
}
