use tonic::{Request, Response};
use turnstone_api::v1::{self, result_service_server::ResultService};
use turnstone_domain::{GameId, PlayerId, text};
use turnstone_rpc::{Caller, Reply};

use crate::{Games, statistics, store};

#[tonic::async_trait]
impl ResultService for Games {
    async fn get_statistics(
        &self,
        request: Request<v1::GetStatisticsRequest>,
    ) -> Reply<v1::GetStatisticsResponse> {
        let fields = request.get_ref();
        let player = Caller::or_named(&request, &fields.player_id)?;
        let opponent = PlayerId::from_optional(&fields.opponent_id)?;
        let statistics = statistics::of(&self.context.database, player, opponent).await?;
        for player in [player]
            .into_iter()
            .chain(opponent)
            .filter(|_| statistics.is_empty())
        {
            self.context.directory.refuse_unknown(player).await?;
        }
        Ok(Response::new(v1::GetStatisticsResponse { statistics }))
    }

    async fn annul_game(
        &self,
        request: Request<v1::AnnulGameRequest>,
    ) -> Reply<v1::AnnulGameResponse> {
        let fields = request.get_ref();
        let admin = Caller::of(&request)?.player;
        let id = GameId::from_request(&fields.game_id)?;
        self.annul(
            admin,
            id,
            text::paragraphs("The reason", &fields.reason, 1..=1000)?,
        )
        .await?;
        let game = store::game(&self.context.database, id).await?;
        Ok(Response::new(v1::AnnulGameResponse {
            game: Some(self.present(&game, self.time.now().await?).await),
        }))
    }
}
