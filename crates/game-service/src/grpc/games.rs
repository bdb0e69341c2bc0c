use tonic::{Request, Response};
use turnstone_api::v1::{
    self, game_service_server::GameService, watch_game_response, watch_my_games_response,
};
use turnstone_domain::{Error, GameId, RequestId, Result};
use turnstone_rpc::{Caller, PageRequest, Reply, ResponseStream, with_heartbeats};

use crate::{Games, game::Attempt, referee, store};

impl Games {
    async fn offer<T>(
        &self,
        request: &Request<T>,
        game_id: &str,
        request_id: &str,
        kind: v1::OfferKind,
    ) -> Result<Option<v1::Game>> {
        let request_id = RequestId::from_request(request_id)?;
        self.act(request, game_id, move |game, requester| {
            game.offer(requester.by, kind, request_id.as_ref(), requester.now)
        })
        .await
    }
}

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
        let fields = request.get_ref();
        let attempt = Attempt {
            wanted: referee::parse_move(&fields.r#move, "The move")?,
            ply: referee::parse_ply(fields.ply)?,
            takebacks: fields.takeback_count,
        };
        let game = self
            .act(&request, &fields.game_id, move |game, requester| {
                game.make_move(requester.by, attempt, requester.arrived, requester.now)
            })
            .await?;
        Ok(Response::new(v1::MakeMoveResponse { game }))
    }

    async fn resign(&self, request: Request<v1::ResignRequest>) -> Reply<v1::ResignResponse> {
        let fields = request.get_ref();
        let request_id = RequestId::from_request(&fields.request_id)?;
        let game = self
            .act(&request, &fields.game_id, move |game, requester| {
                game.resign(requester.by, request_id.clone(), requester.now)
            })
            .await?;
        Ok(Response::new(v1::ResignResponse { game }))
    }

    async fn abort_game(
        &self,
        request: Request<v1::AbortGameRequest>,
    ) -> Reply<v1::AbortGameResponse> {
        let fields = request.get_ref();
        let request_id = RequestId::from_request(&fields.request_id)?;
        let game = self
            .act(&request, &fields.game_id, move |game, requester| {
                game.abort(requester.by, request_id.clone(), requester.now)
            })
            .await?;
        Ok(Response::new(v1::AbortGameResponse { game }))
    }

    async fn offer_draw(
        &self,
        request: Request<v1::OfferDrawRequest>,
    ) -> Reply<v1::OfferDrawResponse> {
        let fields = request.get_ref();
        let game = self
            .offer(
                &request,
                &fields.game_id,
                &fields.request_id,
                v1::OfferKind::Draw,
            )
            .await?;
        Ok(Response::new(v1::OfferDrawResponse { game }))
    }

    async fn offer_takeback(
        &self,
        request: Request<v1::OfferTakebackRequest>,
    ) -> Reply<v1::OfferTakebackResponse> {
        let fields = request.get_ref();
        let game = self
            .offer(
                &request,
                &fields.game_id,
                &fields.request_id,
                v1::OfferKind::Takeback,
            )
            .await?;
        Ok(Response::new(v1::OfferTakebackResponse { game }))
    }

    async fn accept_offer(
        &self,
        request: Request<v1::AcceptOfferRequest>,
    ) -> Reply<v1::AcceptOfferResponse> {
        let fields = request.get_ref();
        let offer = fields.offer_id.clone();
        let game = self
            .act(&request, &fields.game_id, move |game, requester| {
                game.accept_offer(requester.by, &offer, requester.now)
            })
            .await?;
        Ok(Response::new(v1::AcceptOfferResponse { game }))
    }

    async fn decline_offer(
        &self,
        request: Request<v1::DeclineOfferRequest>,
    ) -> Reply<v1::DeclineOfferResponse> {
        let fields = request.get_ref();
        let offer = fields.offer_id.clone();
        let game = self
            .act(&request, &fields.game_id, move |game, _| {
                game.decline_offer(&offer)
            })
            .await?;
        Ok(Response::new(v1::DeclineOfferResponse { game }))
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
