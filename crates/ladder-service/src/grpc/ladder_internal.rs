use turnstone_api::internal::v1::{self as internal};
use turnstone_domain::{GameId, PlayerId};
use turnstone_peers::Tables;
use turnstone_rpc::services::ladder_internal_service::*;

use crate::ladders::Ladders;

pub struct LadderInternalHandler {
    pub ladders: Ladders,
    pub tables: Tables,
}

impl LadderInternalService for LadderInternalHandler {
    async fn close_rungs(&self, request: CloseRungs) -> Reply<CloseRungs> {
        let player = PlayerId::from_request(&request.player_id)?;
        self.ladders.leave_all(player).await?;
        if request.account_closed {
            self.tables.erase(player).await?;
        }
        Ok(())
    }

    async fn export_ladder_records(
        &self,
        request: ExportLadderRecords,
    ) -> Reply<ExportLadderRecords> {
        let page = self.tables.export(request.into_inner().cursor).await?;
        Ok(internal::ExportLadderRecordsResponse { page })
    }

    async fn report_ladder_result(&self, request: ReportLadderResult) -> Reply<ReportLadderResult> {
        let result = request.into_inner().result.unwrap_or_default();
        let game = GameId::from_request(&result.game_id)?;
        self.ladders
            .count_result(game, result.winner().to_rules(), result.timed_out)
            .await
    }
}
