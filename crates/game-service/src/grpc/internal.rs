use std::sync::Arc;

use turnstone_api::internal::v1::{self as internal};
use turnstone_domain::{Error, GameId, PlayerId, TimeControl, variant};
use turnstone_peers::{Directory, Tables};
use turnstone_rpc::services::game_internal_service::*;
use turnstone_storage::Database;

use crate::{
    alerts,
    annulments::{Annulments, Period},
    creation::{Creation, NewGame},
    engine_help,
    game::{Game, Terms},
    game_time::GameTimeSource,
    games::{Games, store},
    play::Play,
    records, referee,
    reservations::{Limit, Reservations},
    vacation::Vacations,
};

pub struct InternalHandler {
    pub database: Database,
    pub directory: Directory,
    pub annulments: Annulments,
    pub creation: Creation,
    pub reservations: Reservations,
    pub tables: Tables,
    pub time: Arc<GameTimeSource>,
    pub games: Arc<Games>,
    pub play: Arc<Play>,
    pub vacations: Arc<Vacations>,
}

impl GameInternalService for InternalHandler {
    async fn create_game(&self, request: CreateGame) -> Reply<CreateGame> {
        let request = request.into_inner();
        let players = [
            PlayerId::from_request(&request.black_id)?,
            PlayerId::from_request(&request.white_id)?,
        ];
        let names = self.directory.names(players).await;
        let terms = Terms {
            players,
            time_control: TimeControl::in_tenths(request.time_control)?,
            rated: request.rated,
            origin: request.origin(),
            abortable: request.abortable,
            // Where that cannot be found out, no limit does less harm than a wrong one.
            limits_first_moves: players
                .iter()
                .all(|&player| names.knows(player) && !names.is_computer(player)),
            draw_favors: request.draw_favors().to_rules(),
        };
        let variant = variant::from_request(request.variant)?;
        let start = variant::position_from_request(variant, &request.start_position)?;
        let id = GameId::from_request(&request.game_id)?;
        let now = self.time.now().await?;
        let mut game = Game::new(id, terms, start, now);
        game.origin_id = request.origin_id;
        let alerts = alerts::of_start(&game, &names, now);
        self.creation
            .create(NewGame { game, alerts }, request.wait_until.map(Into::into))
            .await
    }

    async fn check_line(&self, request: CheckLine) -> Reply<CheckLine> {
        let player = PlayerId::from_request(&request.player_id)?;
        let line =
            referee::replay_request(request.variant, &request.start_position, &request.moves)?;
        engine_help::refuse_if_in_play(&self.database, &self.directory, player, &line).await?;
        let moves = line.moves().iter().map(|&played| played.into()).collect();
        Ok(internal::CheckLineResponse { moves })
    }

    async fn write_records(&self, request: WriteRecords) -> Reply<WriteRecords> {
        let records = records::of_tournament(&self.database, &self.directory, &request).await?;
        Ok(internal::WriteRecordsResponse { records })
    }

    async fn reserve_game(&self, request: ReserveGame) -> Reply<ReserveGame> {
        let game = GameId::from_optional(&request.game_id)?;
        let limits = request
            .limits
            .iter()
            .map(Limit::from_request)
            .collect::<Result<_, _>>()?;
        let rooms = self.reservations.reserve(game, limits).await?;
        Ok(internal::ReserveGameResponse {
            rooms: rooms.into_iter().map(Into::into).collect(),
        })
    }

    async fn release_game(&self, request: ReleaseGame) -> Reply<ReleaseGame> {
        let game = GameId::from_request(&request.game_id)?;
        let players: Vec<_> = request
            .player_ids
            .iter()
            .filter_map(|id| PlayerId::parse(id))
            .collect();
        self.reservations.release(game, &players).await
    }

    async fn forfeit_game(&self, request: ForfeitGame) -> Reply<ForfeitGame> {
        let game = GameId::from_request(&request.game_id)?;
        let player = PlayerId::from_request(&request.player_id)?;
        self.play.forfeit(game, player).await
    }

    async fn annul_games(&self, request: AnnulGames) -> Reply<AnnulGames> {
        self.annulments
            .annul_some(Period::from_request(&request)?)
            .await
    }

    async fn mark_deciding_game(&self, request: MarkDecidingGame) -> Reply<MarkDecidingGame> {
        let id = GameId::from_request(&request.game_id)?;
        let draw_favors = request.draw_favors().to_rules();
        self.games.mark_deciding(id, draw_favors).await
    }

    async fn close_games(&self, request: CloseGames) -> Reply<CloseGames> {
        let player = PlayerId::from_request(&request.player_id)?;
        let play = self.play.clone();
        // Each game is replayed, and there can be thousands.
        turnstone_scheduler::run_heavy(async move { play.forfeit_all(player).await })
            .await
            .ok_or_else(|| Error::fault("forfeiting a player's games panicked"))??;
        self.tables.erase(player).await
    }

    async fn end_vacation(&self, request: EndVacation) -> Reply<EndVacation> {
        let player = PlayerId::from_request(&request.player_id)?;
        self.vacations.cut_short(player).await
    }

    async fn has_rated_game(&self, request: HasRatedGame) -> Reply<HasRatedGame> {
        let player = PlayerId::from_request(&request.player_id)?;
        let variant = variant::from_request(request.variant)?;
        let has_one = store::has_rated_game(&self.database, player, variant).await?;
        Ok(internal::HasRatedGameResponse { has_one })
    }

    async fn export_game_records(&self, request: ExportGameRecords) -> Reply<ExportGameRecords> {
        let page = self.tables.export(request.into_inner().cursor).await?;
        Ok(internal::ExportGameRecordsResponse { page })
    }

    async fn list_away(&self, request: ListAway) -> Reply<ListAway> {
        let ids = request.player_ids.iter();
        let players: Vec<_> = ids.filter_map(|id| PlayerId::parse(id)).collect();
        let away = self.vacations.away(&players).await?;
        let player_ids = away.iter().map(ToString::to_string).collect();
        Ok(internal::ListAwayResponse { player_ids })
    }

    async fn report_reachable(&self, request: ReportReachable) -> Reply<ReportReachable> {
        let after_break = request.after_break;
        self.time.report_reachable(after_break).await
    }

    async fn count_running_games(&self, request: CountRunningGames) -> Reply<CountRunningGames> {
        let players = request.player_ids.iter();
        let players = players
            .map(|id| PlayerId::from_request(id))
            .collect::<Result<Vec<_>, _>>()?;
        let counts = store::count_running(&self.database, &players).await?;
        Ok(internal::CountRunningGamesResponse { counts })
    }
}
