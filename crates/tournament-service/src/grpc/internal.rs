//! What the other services call.

use turnstone_api::internal::v1;
use turnstone_domain::{GameId, PlayerId, variant};
use turnstone_peers::Tables;
use turnstone_rpc::services::tournament_internal_service::*;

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

impl TournamentInternalService for Handler {
    async fn close_entries(&self, request: CloseEntries) -> Reply<CloseEntries> {
        let player = PlayerId::from_request(&request.player_id)?;
        self.organising.cancel_all(player).await?;
        self.entries.withdraw_everywhere(player).await?;
        self.tables.erase(player).await?;
        self.tournaments.erase_names(player).await
    }

    async fn withdraw_entries(&self, request: WithdrawEntries) -> Reply<WithdrawEntries> {
        let player = PlayerId::from_request(&request.player_id)?;
        self.organising.uninvite(player, None).await?;
        self.entries.withdraw_everywhere(player).await
    }

    async fn refresh_entries(&self, request: RefreshEntries) -> Reply<RefreshEntries> {
        let player = PlayerId::from_request(&request.player_id)?;
        let variant = variant::from_request(request.variant)?;
        self.entries.refresh_rating(player, variant).await
    }

    async fn close_invitations_with(
        &self,
        request: CloseInvitationsWith,
    ) -> Reply<CloseInvitationsWith> {
        let player = PlayerId::from_request(&request.player_id)?;
        let other = PlayerId::from_request(&request.other_id)?;
        self.organising.uninvite(other, Some(player)).await?;
        self.organising.uninvite(player, Some(other)).await
    }

    async fn export_tournament_records(
        &self,
        request: ExportTournamentRecords,
    ) -> Reply<ExportTournamentRecords> {
        let page = self.tables.export(request.into_inner().cursor).await?;
        Ok(v1::ExportTournamentRecordsResponse { page })
    }

    async fn report_tournament_result(
        &self,
        request: ReportTournamentResult,
    ) -> Reply<ReportTournamentResult> {
        let report = request.into_inner().result.unwrap_or_default();
        let result = GameResult {
            winner: report.winner().to_rules(),
            timed_out: report.timed_out,
            plies: report.plies,
        };
        let game = GameId::from_request(&report.game_id)?;
        self.pairings.count_result(game, result).await
    }
}
