use tonic::{Request, Response};
use turnstone_api::v1::{
    self, game_service_server::GameService, watch_game_response, watch_my_games_response,
};
use turnstone_service_kit::{
    Caller, Error, GameId, PageRequest, Reply, RequestId, ResponseStream, mesh::delay_of,
    with_heartbeats,
};

use crate::{Games, referee, store};

#[tonic::async_trait]
impl GameService for Games {
    async fn get_game(&self, request: Request<v1::GetGameRequest>) -> Reply<v1::GetGameResponse> {
        let game = store::game(
            &self.context.database,
            GameId::from_request(&request.get_ref().game_id)?,
        )
        .await?;
        Ok(Response::new(v1::GetGameResponse {
            game: Some(self.present(&game, self.time.now().await?).await),
        }))
    }

    async fn list_games(
        &self,
        request: Request<v1::ListGamesRequest>,
    ) -> Reply<v1::ListGamesResponse> {
        let player = Caller::or_named(&request, &request.get_ref().player_id)?;
        let request = request.into_inner();
        let filter = v1::GameFilter::try_from(request.filter);
        let filter = filter.map_err(|_| Error::invalid_field("The filter is not a GameFilter."))?;
        let page = PageRequest::new(
            request.page_size,
            &request.page_token,
            format!("games {player} {filter:?}"),
        )?;
        let page = self.list(player, filter, page).await?;
        let games = self.present_all(&page.items).await?;
        Ok(Response::new(v1::ListGamesResponse {
            games,
            next_page_token: page.next_page_token,
        }))
    }

    async fn make_move(
        &self,
        request: Request<v1::MakeMoveRequest>,
    ) -> Reply<v1::MakeMoveResponse> {
        let delay = delay_of(&request);
        let (caller, request) = (Caller::of(&request)?, request.into_inner());
        let id = GameId::from_request(&request.game_id)?;
        let attempt = referee::parse_move(&request.r#move, "The move")?;
        let ply = request.ply.map(usize::try_from).transpose();
        let ply = ply.map_err(|_| Error::invalid_field("The ply cannot be negative."))?;
        let (game, now) = self
            .make_move(id, caller.player, attempt, ply, delay)
            .await?;
        Ok(Response::new(v1::MakeMoveResponse {
            game: Some(self.present(&game, now).await),
        }))
    }

    async fn resign(&self, request: Request<v1::ResignRequest>) -> Reply<v1::ResignResponse> {
        let (caller, request) = (Caller::of(&request)?, request.into_inner());
        let (id, request_id) = (
            GameId::from_request(&request.game_id)?,
            RequestId::from_request(&request.request_id)?,
        );
        let (game, now) = self.resign(id, caller.player, request_id).await?;
        Ok(Response::new(v1::ResignResponse {
            game: Some(self.present(&game, now).await),
        }))
    }

    type WatchGameStream = ResponseStream<v1::WatchGameResponse>;

    async fn watch_game(
        &self,
        request: Request<v1::WatchGameRequest>,
    ) -> Reply<Self::WatchGameStream> {
        let events = self
            .clone()
            .game_events(GameId::from_request(&request.get_ref().game_id)?)
            .await?;
        let heartbeat = watch_game_response::Event::Heartbeat(v1::Heartbeat {});
        Ok(Response::new(with_heartbeats(events, heartbeat, |e| {
            v1::WatchGameResponse { event: Some(e) }
        })))
    }

    type WatchMyGamesStream = ResponseStream<v1::WatchMyGamesResponse>;

    async fn watch_my_games(
        &self,
        request: Request<v1::WatchMyGamesRequest>,
    ) -> Reply<Self::WatchMyGamesStream> {
        let events = self.clone().player_events(Caller::of(&request)?.player);
        let heartbeat = watch_my_games_response::Event::Heartbeat(v1::Heartbeat {});
        Ok(Response::new(with_heartbeats(events, heartbeat, |e| {
            v1::WatchMyGamesResponse { event: Some(e) }
        })))
    }
}
