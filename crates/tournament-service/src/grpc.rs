//! The public service, which spans the subjects.

pub mod internal;

use tonic::{Request, Response};
use turnstone_api::v1::{
    self, TournamentStatus, tournament_service_server::TournamentService,
    watch_tournament_response::Event,
};
use turnstone_domain::{Error, PlayerId, RequestId, Result, TournamentId, variant};
use turnstone_rpc::{Caller, PageRequest, Reply, ResponseStream, with_heartbeats};

use crate::tournaments::{Tournaments, store::Filter};
use crate::{
    entries::Entries, organising::Organising, presenter::Presenter, rounds::Rounds,
    scoreboards::Scoreboards, settings::Settings,
};

pub struct Handler {
    pub tournaments: Tournaments,
    pub organising: Organising,
    pub entries: Entries,
    pub rounds: Rounds,
    pub presenter: Presenter,
    pub scoreboards: Scoreboards,
}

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
impl TournamentService for Handler {
    async fn create_tournament(
        &self,
        request: Request<v1::CreateTournamentRequest>,
    ) -> Reply<v1::CreateTournamentResponse> {
        let caller = Caller::of(&request)?;
        let fields = request.get_ref();
        let settings = Settings::from_request(fields.settings.clone().unwrap_or_default())?;
        let request_id = RequestId::from_request(&fields.request_id)?;
        let tournament = self
            .tournaments
            .create(caller.player, settings, request_id)
            .await?;
        Ok(Response::new(v1::CreateTournamentResponse {
            tournament: self
                .presenter
                .present(tournament, Some(caller.player))
                .await?,
        }))
    }

    async fn invite_to_tournament(
        &self,
        request: Request<v1::InviteToTournamentRequest>,
    ) -> Reply<v1::InviteToTournamentResponse> {
        let caller = Caller::of(&request)?;
        let id = TournamentId::from_request(&request.get_ref().tournament_id)?;
        let players = invitees(&request.get_ref().player_ids)?;
        let tournament = self.organising.invite(caller, id, players).await?;
        Ok(Response::new(v1::InviteToTournamentResponse {
            tournament: self
                .presenter
                .present(tournament, Some(caller.player))
                .await?,
        }))
    }

    async fn join_tournament(
        &self,
        request: Request<v1::JoinTournamentRequest>,
    ) -> Reply<v1::JoinTournamentResponse> {
        let caller = Caller::of(&request)?;
        caller.kind.require_human("Tournaments")?;
        let id = TournamentId::from_request(&request.get_ref().tournament_id)?;
        let tournament = self.entries.join(caller.player, id).await?;
        let tournament = self.rounds.advance_if_due(tournament).await;
        Ok(Response::new(v1::JoinTournamentResponse {
            tournament: self
                .presenter
                .present(tournament, Some(caller.player))
                .await?,
        }))
    }

    async fn withdraw_from_tournament(
        &self,
        request: Request<v1::WithdrawFromTournamentRequest>,
    ) -> Reply<v1::WithdrawFromTournamentResponse> {
        let caller = Caller::of(&request)?;
        let id = TournamentId::from_request(&request.get_ref().tournament_id)?;
        let tournament = self.entries.withdraw(caller.player, id).await?;
        Ok(Response::new(v1::WithdrawFromTournamentResponse {
            tournament: self
                .presenter
                .present(tournament, Some(caller.player))
                .await?,
        }))
    }

    async fn cancel_tournament(
        &self,
        request: Request<v1::CancelTournamentRequest>,
    ) -> Reply<v1::CancelTournamentResponse> {
        let caller = Caller::of(&request)?;
        let id = TournamentId::from_request(&request.get_ref().tournament_id)?;
        let tournament = self.organising.cancel(caller, id).await?;
        Ok(Response::new(v1::CancelTournamentResponse {
            tournament: self
                .presenter
                .present(tournament, Some(caller.player))
                .await?,
        }))
    }

    async fn get_tournament(
        &self,
        request: Request<v1::GetTournamentRequest>,
    ) -> Reply<v1::GetTournamentResponse> {
        let id = TournamentId::from_request(&request.get_ref().tournament_id)?;
        let viewer = Caller::player_if_any(&request);
        let tournament = self.presenter.get(id, viewer).await?;
        Ok(Response::new(v1::GetTournamentResponse { tournament }))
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
        let query = format!("tournaments {filter:?}");
        let page = PageRequest::new(fields.page_size, &fields.page_token, query)?;
        let listed = self.presenter.list(filter, page, viewer).await?;
        Ok(Response::new(listed))
    }

    type WatchTournamentStream = ResponseStream<v1::WatchTournamentResponse>;

    async fn watch_tournament(
        &self,
        request: Request<v1::WatchTournamentRequest>,
    ) -> Reply<Self::WatchTournamentStream> {
        let id = TournamentId::from_request(&request.get_ref().tournament_id)?;
        let viewer = Caller::player_if_any(&request);
        let events = self.presenter.clone().events(id, viewer).await?;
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
        let board = self.scoreboards.get(&fields.tournament_id).await?;
        let query = format!("standings {}", board.id);
        let page = PageRequest::new(fields.page_size, &fields.page_token, query)?;
        Ok(Response::new(board.standings(page)))
    }

    async fn list_pairings(
        &self,
        request: Request<v1::ListPairingsRequest>,
    ) -> Reply<v1::ListPairingsResponse> {
        let fields = request.get_ref();
        let board = self.scoreboards.get(&fields.tournament_id).await?;
        let round = ordinal(fields.round)?;
        let query = format!("pairings {} {round}", board.id);
        let page = PageRequest::new(fields.page_size, &fields.page_token, query)?;
        Ok(Response::new(board.pairings(round, page).await))
    }

    async fn list_crosstable_rows(
        &self,
        request: Request<v1::ListCrosstableRowsRequest>,
    ) -> Reply<v1::ListCrosstableRowsResponse> {
        let fields = request.get_ref();
        let board = self.scoreboards.get(&fields.tournament_id).await?;
        let round = ordinal(fields.round)?;
        let section = ordinal(fields.section)?;
        let query = format!("crosstable {} {round} {section}", board.id);
        let page = PageRequest::new(fields.page_size, &fields.page_token, query)?;
        Ok(Response::new(board.crosstable(round, section, page).await?))
    }

    async fn get_bracket(
        &self,
        request: Request<v1::GetBracketRequest>,
    ) -> Reply<v1::GetBracketResponse> {
        let id = &request.get_ref().tournament_id;
        Ok(Response::new(self.scoreboards.get(id).await?.bracket()?))
    }
}
