//! The public service, which spans the subjects.

pub mod internal;

use turnstone_api::v1::{self, TournamentStatus};
use turnstone_domain::{Error, PlayerId, RequestId, Result, TournamentId, text, variant};
use turnstone_rpc::{PageRequest, services::tournament_service::*, with_heartbeats};

use crate::{
    entries::Entries,
    moderation::Moderation,
    organising::Organising,
    presenter::Presenter,
    rounds::Rounds,
    scoreboards::Scoreboards,
    settings::Settings,
    tournaments::{Tournaments, store::Filter},
};

pub struct Handler {
    pub tournaments: Tournaments,
    pub organising: Organising,
    pub moderation: Moderation,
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

impl TournamentService for Handler {
    async fn create_tournament(&self, request: CreateTournament) -> Reply<CreateTournament> {
        let by = request.principal()?;
        let settings = Settings::from_request(request.settings.clone().unwrap_or_default())?;
        self.presenter
            .site
            .require_offered(settings.variant)
            .await?;
        let request_id = RequestId::from_request(&request.request_id)?;
        let tournament = self.tournaments.create(by, settings, request_id).await?;
        Ok(v1::CreateTournamentResponse {
            tournament: self.presenter.present(tournament, request.viewer()).await?,
        })
    }

    async fn invite_to_tournament(&self, request: InviteToTournament) -> Reply<InviteToTournament> {
        let by = request.principal()?;
        let id = TournamentId::from_request(&request.tournament_id)?;
        let players = invitees(&request.player_ids)?;
        let tournament = self.organising.invite(by, id, players).await?;
        Ok(v1::InviteToTournamentResponse {
            tournament: self.presenter.present(tournament, request.viewer()).await?,
        })
    }

    async fn list_tournament_invitations(
        &self,
        request: ListTournamentInvitations,
    ) -> Reply<ListTournamentInvitations> {
        let id = TournamentId::from_request(&request.tournament_id)?;
        let page = PageRequest::new(
            request.page_size,
            &request.page_token,
            format!("invitations {id}"),
        )?;
        self.organising
            .invitations(request.principal()?, id, page)
            .await
    }

    async fn set_join_code(&self, request: SetJoinCode) -> Reply<SetJoinCode> {
        let id = TournamentId::from_request(&request.tournament_id)?;
        let join_code = self
            .organising
            .set_join_code(
                request.principal()?,
                id,
                request.enabled,
                request.replaced_code.clone(),
            )
            .await?;
        Ok(v1::SetJoinCodeResponse { join_code })
    }

    async fn join_tournament(&self, request: JoinTournament) -> Reply<JoinTournament> {
        let by = request.principal()?;
        let (player, kind) = self
            .entries
            .directory
            .acting_player(by, &request.player_id)
            .await?;

        let id = TournamentId::from_request(&request.tournament_id)?;
        let tournament = self
            .entries
            .join(player, kind, id, by, request.join_code.trim().into())
            .await?;
        let tournament = self.rounds.advance_if_due(tournament).await;
        Ok(v1::JoinTournamentResponse {
            tournament: self.presenter.present(tournament, Some(player)).await?,
        })
    }

    async fn withdraw_from_tournament(
        &self,
        request: WithdrawFromTournament,
    ) -> Reply<WithdrawFromTournament> {
        let by = request.principal()?;
        let id = TournamentId::from_request(&request.tournament_id)?;
        if let Some(caller) = by.caller()
            && let Some(other) = PlayerId::from_optional(&request.player_id)?
            && other != caller.player
        {
            let tournament = self.organising.remove(by, id, other).await?;
            return Ok(v1::WithdrawFromTournamentResponse {
                tournament: self.presenter.present(tournament, request.viewer()).await?,
            });
        }
        let (player, _) = self
            .entries
            .directory
            .acting_player(by, &request.player_id)
            .await?;
        let tournament = self.entries.withdraw(player, id, Some(by)).await?;
        Ok(v1::WithdrawFromTournamentResponse {
            tournament: self.presenter.present(tournament, Some(player)).await?,
        })
    }

    async fn start_tournament(&self, request: StartTournament) -> Reply<StartTournament> {
        let by = request.principal()?;
        let id = TournamentId::from_request(&request.tournament_id)?;
        let tournament = self.organising.start(by, id).await?;
        let tournament = self.rounds.advance_if_due(tournament).await;
        Ok(v1::StartTournamentResponse {
            tournament: self.presenter.present(tournament, request.viewer()).await?,
        })
    }

    async fn start_round(&self, request: StartRound) -> Reply<StartRound> {
        let id = TournamentId::from_request(&request.tournament_id)?;
        if request.round < 2 {
            return Err(Error::invalid_field(
                "Name the round to start, from 2. StartTournament starts the first.",
            ));
        }
        let tournament = self
            .organising
            .start_round(request.principal()?, id, request.round)
            .await?;
        let tournament = self.rounds.advance_if_due(tournament).await;
        Ok(v1::StartRoundResponse {
            tournament: self.presenter.present(tournament, request.viewer()).await?,
        })
    }

    async fn cancel_tournament(&self, request: CancelTournament) -> Reply<CancelTournament> {
        let by = request.principal()?;
        let id = TournamentId::from_request(&request.tournament_id)?;
        let tournament = self.organising.cancel(by, id).await?;
        Ok(v1::CancelTournamentResponse {
            tournament: self.presenter.present(tournament, request.viewer()).await?,
        })
    }

    async fn rename_tournament(&self, request: RenameTournament) -> Reply<RenameTournament> {
        let admin = request.principal()?.actor();
        let id = TournamentId::from_request(&request.tournament_id)?;
        let name = Settings::parse_name(&request.name)?;
        let tournament = self
            .moderation
            .rename(admin, id, name, text::reason(&request.reason)?)
            .await?;
        Ok(v1::RenameTournamentResponse {
            tournament: self.presenter.present(tournament, request.viewer()).await?,
        })
    }

    async fn remove_from_tournament(
        &self,
        request: RemoveFromTournament,
    ) -> Reply<RemoveFromTournament> {
        let admin = request.principal()?.actor();
        let id = TournamentId::from_request(&request.tournament_id)?;
        let player = PlayerId::from_request(&request.player_id)?;
        self.entries.directory.refuse_unknown(player).await?;
        let tournament = self
            .moderation
            .remove(admin, id, player, text::reason(&request.reason)?)
            .await?;
        Ok(v1::RemoveFromTournamentResponse {
            tournament: self.presenter.present(tournament, request.viewer()).await?,
        })
    }

    async fn stop_tournament(&self, request: StopTournament) -> Reply<StopTournament> {
        let admin = request.principal()?.actor();
        let id = TournamentId::from_request(&request.tournament_id)?;
        let tournament = self
            .moderation
            .stop(admin, id, text::reason(&request.reason)?)
            .await?;
        Ok(v1::StopTournamentResponse {
            tournament: self.presenter.present(tournament, request.viewer()).await?,
        })
    }

    async fn get_tournament(&self, request: GetTournament) -> Reply<GetTournament> {
        let id = TournamentId::from_request(&request.tournament_id)?;
        let viewer = request.viewer();
        let tournament = self.presenter.get(id, viewer).await?;
        let code = request.join_code.trim();
        let join_code_valid = self.entries.accepts_join_code(id, code).await?;
        Ok(v1::GetTournamentResponse {
            tournament,
            join_code_valid,
        })
    }

    async fn list_tournaments(&self, request: ListTournaments) -> Reply<ListTournaments> {
        let viewer = request.viewer();
        let status = TournamentStatus::try_from(request.status)
            .map_err(|_| Error::invalid_field("The status is not a TournamentStatus."))?;
        let player = (request.won_only || !request.player_id.is_empty())
            .then(|| request.named_player(&request.player_id))
            .transpose()?;
        let filter = Filter {
            status: Some(status).filter(|&status| status != TournamentStatus::Unspecified),
            variant: variant::from_filter(request.variant)?,
            player,
            with_invitations: player == viewer,
            won_only: request.won_only,
        };
        let query = format!("tournaments {filter:?}");
        let page = PageRequest::new(request.page_size, &request.page_token, query)?;
        let listed = self.presenter.list(filter, page, viewer).await?;
        Ok(listed)
    }

    async fn watch_tournament(&self, request: WatchTournament) -> Reply<WatchTournament> {
        let id = TournamentId::from_request(&request.tournament_id)?;
        let viewer = request.viewer();
        let events = self.presenter.clone().events(id, viewer).await?;
        Ok(with_heartbeats(events))
    }

    async fn list_standings(&self, request: ListStandings) -> Reply<ListStandings> {
        let board = self.scoreboards.get(&request.tournament_id).await?;
        let query = format!("standings {}", board.id);
        let page = PageRequest::new(request.page_size, &request.page_token, query)?;
        Ok(board.standings(page))
    }

    async fn list_pairings(&self, request: ListPairings) -> Reply<ListPairings> {
        let board = self.scoreboards.get(&request.tournament_id).await?;
        let round = ordinal(request.round)?;
        let query = format!("pairings {} {round}", board.id);
        let page = PageRequest::new(request.page_size, &request.page_token, query)?;
        Ok(board.pairings(round, page).await)
    }

    async fn list_crosstable_rows(&self, request: ListCrosstableRows) -> Reply<ListCrosstableRows> {
        let board = self.scoreboards.get(&request.tournament_id).await?;
        let round = ordinal(request.round)?;
        let section = ordinal(request.section)?;
        let query = format!("crosstable {} {round} {section}", board.id);
        let page = PageRequest::new(request.page_size, &request.page_token, query)?;
        board.crosstable(round, section, page).await
    }

    async fn export_tournament(&self, request: ExportTournament) -> Reply<ExportTournament> {
        let board = self.scoreboards.get(&request.tournament_id).await?;
        board
            .export(&self.scoreboards.mesh, &request.page_token)
            .await
    }

    async fn get_bracket(&self, request: GetBracket) -> Reply<GetBracket> {
        let id = &request.tournament_id;
        self.scoreboards.get(id).await?.bracket()
    }
}
