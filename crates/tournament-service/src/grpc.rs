use tonic::{Request, Response};
use turnstone_api::{
    internal::v1::{
        self as internal, tournament_internal_service_server::TournamentInternalService,
    },
    v1::{
        self, TournamentStatus, tournament_service_server::TournamentService,
        watch_tournament_response::Event,
    },
};
use turnstone_domain::{
    Error, GameId, PlayerId, PlayerKind, RequestId, Result, TournamentId, variant,
};
use turnstone_peers::export;
use turnstone_rpc::{Caller, Cursor, PageRequest, Reply, ResponseStream, with_heartbeats};

use crate::{
    Tournaments,
    formats::GameResult,
    settings::Settings,
    store::{self, Filter},
};

fn invitees(ids: &[String]) -> Result<Vec<PlayerId>> {
    if !(1..=200).contains(&ids.len()) {
        return Err(Error::invalid_field("Invite 1 to 200 players at a time."));
    }
    ids.iter().map(|id| PlayerId::from_request(id)).collect()
}

fn ordinal(number: i32) -> Result<usize> {
    usize::try_from(number)
        .map_err(|_| Error::invalid_field("A round or a section cannot be negative."))
}

#[tonic::async_trait]
impl TournamentService for Tournaments {
    async fn create_tournament(
        &self,
        request: Request<v1::CreateTournamentRequest>,
    ) -> Reply<v1::CreateTournamentResponse> {
        let caller = Caller::of(&request)?;
        let fields = request.get_ref();
        let settings = Settings::from_request(fields.settings.clone().unwrap_or_default())?;
        let tournament = self
            .create(
                caller.player,
                settings,
                RequestId::from_request(&fields.request_id)?,
            )
            .await?;
        Ok(Response::new(v1::CreateTournamentResponse {
            tournament: self.present(tournament, Some(caller.player)).await?,
        }))
    }

    async fn invite_to_tournament(
        &self,
        request: Request<v1::InviteToTournamentRequest>,
    ) -> Reply<v1::InviteToTournamentResponse> {
        let caller = Caller::of(&request)?;
        let fields = request.get_ref();
        let tournament = self
            .invite(
                caller,
                TournamentId::from_request(&fields.tournament_id)?,
                invitees(&fields.player_ids)?,
            )
            .await?;
        Ok(Response::new(v1::InviteToTournamentResponse {
            tournament: self.present(tournament, Some(caller.player)).await?,
        }))
    }

    async fn join_tournament(
        &self,
        request: Request<v1::JoinTournamentRequest>,
    ) -> Reply<v1::JoinTournamentResponse> {
        Caller::of(&request)?.kind.require_human("Tournaments")?;
        let caller = Caller::of(&request)?;
        let fields = request.get_ref();
        let tournament = self
            .join(
                caller.player,
                TournamentId::from_request(&fields.tournament_id)?,
            )
            .await?;
        Ok(Response::new(v1::JoinTournamentResponse {
            tournament: self.present(tournament, Some(caller.player)).await?,
        }))
    }

    async fn withdraw_from_tournament(
        &self,
        request: Request<v1::WithdrawFromTournamentRequest>,
    ) -> Reply<v1::WithdrawFromTournamentResponse> {
        let caller = Caller::of(&request)?;
        let fields = request.get_ref();
        let tournament = self
            .withdraw(
                caller.player,
                TournamentId::from_request(&fields.tournament_id)?,
            )
            .await?;
        Ok(Response::new(v1::WithdrawFromTournamentResponse {
            tournament: self.present(tournament, Some(caller.player)).await?,
        }))
    }

    async fn cancel_tournament(
        &self,
        request: Request<v1::CancelTournamentRequest>,
    ) -> Reply<v1::CancelTournamentResponse> {
        let caller = Caller::of(&request)?;
        let fields = request.get_ref();
        let tournament = self
            .cancel(caller, TournamentId::from_request(&fields.tournament_id)?)
            .await?;
        Ok(Response::new(v1::CancelTournamentResponse {
            tournament: self.present(tournament, Some(caller.player)).await?,
        }))
    }

    async fn get_tournament(
        &self,
        request: Request<v1::GetTournamentRequest>,
    ) -> Reply<v1::GetTournamentResponse> {
        let tournament = store::tournament(
            &self.context.database,
            TournamentId::from_request(&request.get_ref().tournament_id)?,
        )
        .await?;
        Ok(Response::new(v1::GetTournamentResponse {
            tournament: self
                .present(tournament, Caller::player_if_any(&request))
                .await?,
        }))
    }

    async fn list_tournaments(
        &self,
        request: Request<v1::ListTournamentsRequest>,
    ) -> Reply<v1::ListTournamentsResponse> {
        let viewer = Caller::player_if_any(&request);
        let fields = request.get_ref();
        let status = TournamentStatus::try_from(fields.status)
            .map_err(|_| Error::invalid_field("The status is not a TournamentStatus."))?;
        let player = (fields.won_only || !fields.player_id.is_empty())
            .then(|| Caller::or_named(&request, &fields.player_id))
            .transpose()?;
        let filter = Filter {
            status: Some(status).filter(|&status| status != TournamentStatus::Unspecified),
            variant: variant::from_filter(fields.variant)?,
            player,
            with_invitations: player == viewer,
            won_only: fields.won_only,
        };
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("tournaments {filter:?}"),
        )?;
        let before = page.before_id();
        let found = store::list(&self.context.database, filter, before, page.limit()).await?;
        if let Some(player) = player.filter(|_| found.is_empty()) {
            self.context.directory.refuse_unknown(player).await?;
        }
        let page = page.finish(found, |tournament| Cursor::at_id(tournament.id));
        Ok(Response::new(v1::ListTournamentsResponse {
            tournaments: self.present_all(&page.items, viewer).await?,
            next_page_token: page.next_page_token,
        }))
    }

    type WatchTournamentStream = ResponseStream<v1::WatchTournamentResponse>;

    async fn watch_tournament(
        &self,
        request: Request<v1::WatchTournamentRequest>,
    ) -> Reply<Self::WatchTournamentStream> {
        let id = TournamentId::from_request(&request.get_ref().tournament_id)?;
        let events = self
            .clone()
            .events(id, Caller::player_if_any(&request))
            .await?;
        let heartbeat = Event::Heartbeat(v1::Heartbeat {});
        Ok(Response::new(with_heartbeats(events, heartbeat, |e| {
            v1::WatchTournamentResponse { event: Some(e) }
        })))
    }

    async fn list_standings(
        &self,
        request: Request<v1::ListStandingsRequest>,
    ) -> Reply<v1::ListStandingsResponse> {
        let fields = request.get_ref();
        let tables = self.tables(&fields.tournament_id).await?;
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("standings {}", tables.id),
        )?;
        Ok(Response::new(tables.standings(page)))
    }

    async fn list_pairings(
        &self,
        request: Request<v1::ListPairingsRequest>,
    ) -> Reply<v1::ListPairingsResponse> {
        let fields = request.get_ref();
        let tables = self.tables(&fields.tournament_id).await?;
        let round = ordinal(fields.round)?;
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("pairings {} {round}", tables.id),
        )?;
        Ok(Response::new(tables.pairings(round, page).await))
    }

    async fn list_crosstable_rows(
        &self,
        request: Request<v1::ListCrosstableRowsRequest>,
    ) -> Reply<v1::ListCrosstableRowsResponse> {
        let fields = request.get_ref();
        let tables = self.tables(&fields.tournament_id).await?;
        let round = ordinal(fields.round)?;
        let section = ordinal(fields.section)?;
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("crosstable {} {round} {section}", tables.id),
        )?;
        Ok(Response::new(
            tables.crosstable(round, section, page).await?,
        ))
    }

    async fn get_bracket(
        &self,
        request: Request<v1::GetBracketRequest>,
    ) -> Reply<v1::GetBracketResponse> {
        Ok(Response::new(
            self.tables(&request.get_ref().tournament_id)
                .await?
                .bracket()?,
        ))
    }
}

#[tonic::async_trait]
impl TournamentInternalService for Tournaments {
    async fn close_entries(
        &self,
        request: Request<internal::CloseEntriesRequest>,
    ) -> Reply<internal::CloseEntriesResponse> {
        let player = PlayerId::from_request(&request.get_ref().player_id)?;
        let database = &self.context.database;
        for id in store::open_ones(database, player).await? {
            self.cancel(Caller::without_token(player, PlayerKind::Human), id)
                .await?;
        }
        self.withdraw_everywhere(player).await?;
        self.erase_names(player).await?;
        Ok(Response::new(internal::CloseEntriesResponse {}))
    }

    async fn withdraw_entries(
        &self,
        request: Request<internal::WithdrawEntriesRequest>,
    ) -> Reply<internal::WithdrawEntriesResponse> {
        self.withdraw_everywhere(PlayerId::from_request(&request.get_ref().player_id)?)
            .await?;
        Ok(Response::new(internal::WithdrawEntriesResponse {}))
    }

    async fn refresh_entries(
        &self,
        request: Request<internal::RefreshEntriesRequest>,
    ) -> Reply<internal::RefreshEntriesResponse> {
        let fields = request.get_ref();
        self.refresh_rating(
            PlayerId::from_request(&fields.player_id)?,
            variant::from_request(fields.variant)?,
        )
        .await?;
        Ok(Response::new(internal::RefreshEntriesResponse {}))
    }

    async fn close_invitations_with(
        &self,
        request: Request<internal::CloseInvitationsWithRequest>,
    ) -> Reply<internal::CloseInvitationsWithResponse> {
        let fields = request.get_ref();
        let player = PlayerId::from_request(&fields.player_id)?;
        let other = PlayerId::from_request(&fields.other_id)?;
        self.uninvite(other, player).await?;
        self.uninvite(player, other).await?;
        Ok(Response::new(internal::CloseInvitationsWithResponse {}))
    }

    async fn export_tournament_records(
        &self,
        request: Request<internal::ExportTournamentRecordsRequest>,
    ) -> Reply<internal::ExportTournamentRecordsResponse> {
        let page = export::page(
            &self.context.database,
            &crate::tables(),
            request.into_inner().cursor,
        )
        .await?;
        Ok(Response::new(internal::ExportTournamentRecordsResponse {
            page,
        }))
    }

    async fn report_tournament_result(
        &self,
        request: Request<internal::ReportTournamentResultRequest>,
    ) -> Reply<internal::ReportTournamentResultResponse> {
        let report = request.into_inner().result.unwrap_or_default();
        let result = GameResult {
            winner: report.winner().to_rules(),
            timed_out: report.timed_out,
            plies: report.plies,
        };
        self.count_result(GameId::from_request(&report.game_id)?, result)
            .await?;
        Ok(Response::new(internal::ReportTournamentResultResponse {}))
    }
}
