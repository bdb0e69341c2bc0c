use tonic::{Request, Response};
use turnstone_api::internal::v1::{
    self as internal, ladder_internal_service_server::LadderInternalService,
};
use turnstone_domain::{GameId, PlayerId};
use turnstone_peers::Tables;
use turnstone_rpc::Reply;

use crate::ladders::Ladders;

pub struct LadderInternalHandler {
    pub ladders: Ladders,
    pub tables: Tables,
}

#[tonic::async_trait]
impl LadderInternalService for LadderInternalHandler {
    async fn close_rungs(
        &self,
        request: Request<internal::CloseRungsRequest>,
    ) -> Reply<internal::CloseRungsResponse> {
        let player = PlayerId::from_request(&request.get_ref().player_id)?;
        self.ladders.leave_all(player).await?;
        if request.get_ref().account_closed {
            self.tables.erase(player).await?;
        }
        Ok(Response::new(internal::CloseRungsResponse {}))
    }

    async fn export_ladder_records(
        &self,
        request: Request<internal::ExportLadderRecordsRequest>,
    ) -> Reply<internal::ExportLadderRecordsResponse> {
        let page = self.tables.export(request.into_inner().cursor).await?;
        Ok(Response::new(internal::ExportLadderRecordsResponse {
            page,
        }))
    }

    async fn report_ladder_result(
        &self,
        request: Request<internal::ReportLadderResultRequest>,
    ) -> Reply<internal::ReportLadderResultResponse> {
        let result = request.into_inner().result.unwrap_or_default();
        let game = GameId::from_request(&result.game_id)?;
        self.ladders
            .count_result(game, result.winner().to_rules(), result.timed_out)
            .await?;
        Ok(Response::new(internal::ReportLadderResultResponse {}))
    }
}
