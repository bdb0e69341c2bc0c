//! What the other services call.

use tonic::{Request, Response};
use turnstone_api::internal::v1::{
    self, tournament_internal_service_server::TournamentInternalService,
};
use turnstone_domain::{GameId, PlayerId, variant};
use turnstone_peers::Tables;
use turnstone_rpc::Reply;

use crate::{
    entries::Entries, formats::GameResult, organising::Organising, pairings::Pairings,
    tournaments::Tournaments,
};

pub struct Handler {
    pub tables: Tables,
    pub tournaments: Tournaments,
    pub organising: Organising,
    pub entries: Entries,
    pub pairings: Pairings,
}

#[tonic::async_trait]
impl TournamentInternalService for Handler {
    async fn close_entries(
        &self,
        request: Request<v1::CloseEntriesRequest>,
    ) -> Reply<v1::CloseEntriesResponse> {
        let player = PlayerId::from_request(&request.get_ref().player_id)?;
        self.organising.cancel_all(player).await?;
        self.entries.withdraw_everywhere(player).await?;
        self.tables.erase(player).await?;
        self.tournaments.erase_names(player).await?;
        Ok(Response::new(v1::CloseEntriesResponse {}))
    }

    async fn withdraw_entries(
        &self,
        request: Request<v1::WithdrawEntriesRequest>,
    ) -> Reply<v1::WithdrawEntriesResponse> {
        let player = PlayerId::from_request(&request.get_ref().player_id)?;
        self.entries.withdraw_everywhere(player).await?;
        Ok(Response::new(v1::WithdrawEntriesResponse {}))
    }

    async fn refresh_entries(
        &self,
        request: Request<v1::RefreshEntriesRequest>,
    ) -> Reply<v1::RefreshEntriesResponse> {
        let player = PlayerId::from_request(&request.get_ref().player_id)?;
        let variant = variant::from_request(request.get_ref().variant)?;
        self.entries.refresh_rating(player, variant).await?;
        Ok(Response::new(v1::RefreshEntriesResponse {}))
    }

    async fn close_invitations_with(
        &self,
        request: Request<v1::CloseInvitationsWithRequest>,
    ) -> Reply<v1::CloseInvitationsWithResponse> {
        let player = PlayerId::from_request(&request.get_ref().player_id)?;
        let other = PlayerId::from_request(&request.get_ref().other_id)?;
        self.organising.uninvite(other, player).await?;
        self.organising.uninvite(player, other).await?;
        Ok(Response::new(v1::CloseInvitationsWithResponse {}))
    }

    async fn export_tournament_records(
        &self,
        request: Request<v1::ExportTournamentRecordsRequest>,
    ) -> Reply<v1::ExportTournamentRecordsResponse> {
        let page = self.tables.export(request.into_inner().cursor).await?;
        Ok(Response::new(v1::ExportTournamentRecordsResponse { page }))
    }

    async fn report_tournament_result(
        &self,
        request: Request<v1::ReportTournamentResultRequest>,
    ) -> Reply<v1::ReportTournamentResultResponse> {
        let report = request.into_inner().result.unwrap_or_default();
        let result = GameResult {
            winner: report.winner().to_rules(),
            timed_out: report.timed_out,
            plies: report.plies,
        };
        let game = GameId::from_request(&report.game_id)?;
        self.pairings.count_result(game, result).await?;
        Ok(Response::new(v1::ReportTournamentResultResponse {}))
    }
}
