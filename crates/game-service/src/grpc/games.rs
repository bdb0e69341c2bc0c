use std::sync::Arc;

use tonic::{Request, Response};
use turnstone_api::v1::{
    self, OfferKind, game_service_server::GameService, watch_game_response, watch_my_games_response,
};
use turnstone_domain::{Error, GameId, RequestId, Result};
use turnstone_rpc::{Caller, PageRequest, Reply, ResponseStream, mesh::delay_of, with_heartbeats};

use crate::{
    game::{Attempt, Effect, Game},
    games::Games,
    listing::Listing,
    play::{Play, Requester},
    present::Presenter,
    referee,
    watch::Watch,
};

pub struct GameHandler {
    pub games: Arc<Games>,
    pub play: Arc<Play>,
    pub listing: Listing,
    pub watch: Arc<Watch>,
    pub presenter: Arc<Presenter>,
}

impl GameHandler {
    /// Changes one of the caller's games, and gives it as a reply holds it.
    async fn act<T>(
        &self,
        request: &Request<T>,
        game_id: &str,
        decide: impl Fn(&mut Game, Requester) -> Result<Effect> + Send + Sync + 'static,
    ) -> Result<Option<v1::Game>> {
        let player = Caller::of(request)?.player;
        let id = GameId::from_request(game_id)?;
        let decide = Arc::new(decide);
        let delay = delay_of(request);
        let (game, now) = self.play.change(id, player, delay, decide).await?;
        Ok(Some(self.presenter.at(&game, now).await))
    }
}

fn offer(
    kind: OfferKind,
    request_id: &str,
) -> Result<impl Fn(&mut Game, Requester) -> Result<Effect> + use<>> {
    let request_id = RequestId::from_request(request_id)?;
    Ok(move |game: &mut Game, requester: Requester| {
        game.offer(requester.by, kind, request_id.as_ref(), requester.now)
    })
}

#[tonic::async_trait]
impl GameService for GameHandler {
    async fn get_game(&self, request: Request<v1::GetGameRequest>) -> Reply<v1::GetGameResponse> {
        let id = GameId::from_request(&request.get_ref().game_id)?;
        let game = Some(self.presenter.one(&self.games.get(id).await?).await?);
        Ok(Response::new(v1::GetGameResponse { game }))
    }

    async fn list_games(
        &self,
        request: Request<v1::ListGamesRequest>,
    ) -> Reply<v1::ListGamesResponse> {
        let player = Caller::or_named(&request, &request.get_ref().player_id)?;
        let request = request.into_inner();
        let filter = v1::GameFilter::try_from(request.filter);
        let filter = filter.map_err(|_| Error::invalid_field("The filter is not a GameFilter."))?;
        let scope = format!("games {player} {filter:?}");
        let page = PageRequest::new(request.page_size, &request.page_token, scope)?;
        let page = self.listing.list(player, filter, page).await?;
        Ok(Response::new(v1::ListGamesResponse {
            games: self.presenter.all(&page.items).await?,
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
        let decide = move |game: &mut Game, requester: Requester| {
            game.make_move(requester.by, attempt, requester.arrived, requester.now)
        };
        let game = self.act(&request, &fields.game_id, decide).await?;
        Ok(Response::new(v1::MakeMoveResponse { game }))
    }

    async fn resign(&self, request: Request<v1::ResignRequest>) -> Reply<v1::ResignResponse> {
        let fields = request.get_ref();
        let request_id = RequestId::from_request(&fields.request_id)?;
        let decide = move |game: &mut Game, requester: Requester| {
            game.resign(requester.by, request_id.clone(), requester.now)
        };
        let game = self.act(&request, &fields.game_id, decide).await?;
        Ok(Response::new(v1::ResignResponse { game }))
    }

    async fn abort_game(
        &self,
        request: Request<v1::AbortGameRequest>,
    ) -> Reply<v1::AbortGameResponse> {
        let fields = request.get_ref();
        let request_id = RequestId::from_request(&fields.request_id)?;
        let decide = move |game: &mut Game, requester: Requester| {
            game.abort(requester.by, request_id.clone(), requester.now)
        };
        let game = self.act(&request, &fields.game_id, decide).await?;
        Ok(Response::new(v1::AbortGameResponse { game }))
    }

    async fn offer_draw(
        &self,
        request: Request<v1::OfferDrawRequest>,
    ) -> Reply<v1::OfferDrawResponse> {
        let fields = request.get_ref();
        let decide = offer(OfferKind::Draw, &fields.request_id)?;
        let game = self.act(&request, &fields.game_id, decide).await?;
        Ok(Response::new(v1::OfferDrawResponse { game }))
    }

    async fn offer_takeback(
        &self,
        request: Request<v1::OfferTakebackRequest>,
    ) -> Reply<v1::OfferTakebackResponse> {
        let fields = request.get_ref();
        let decide = offer(OfferKind::Takeback, &fields.request_id)?;
        let game = self.act(&request, &fields.game_id, decide).await?;
        Ok(Response::new(v1::OfferTakebackResponse { game }))
    }

    async fn accept_offer(
        &self,
        request: Request<v1::AcceptOfferRequest>,
    ) -> Reply<v1::AcceptOfferResponse> {
        let fields = request.get_ref();
        let offer = fields.offer_id.clone();
        let decide = move |game: &mut Game, requester: Requester| {
            game.accept_offer(requester.by, &offer, requester.now)
        };
        let game = self.act(&request, &fields.game_id, decide).await?;
        Ok(Response::new(v1::AcceptOfferResponse { game }))
    }

    async fn decline_offer(
        &self,
        request: Request<v1::DeclineOfferRequest>,
    ) -> Reply<v1::DeclineOfferResponse> {
        let fields = request.get_ref();
        let offer = fields.offer_id.clone();
        let decide = move |game: &mut Game, _: Requester| game.decline_offer(&offer);
        let game = self.act(&request, &fields.game_id, decide).await?;
        Ok(Response::new(v1::DeclineOfferResponse { game }))
    }

    type WatchGameStream = ResponseStream<v1::WatchGameResponse>;

    async fn watch_game(
        &self,
        request: Request<v1::WatchGameRequest>,
    ) -> Reply<Self::WatchGameStream> {
        let id = GameId::from_request(&request.get_ref().game_id)?;
        let events = self.watch.clone().game_events(id).await?;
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
        let player = Caller::of(&request)?.player;
        let events = self.watch.clone().player_events(player);
        let heartbeat = watch_my_games_response::Event::Heartbeat(v1::Heartbeat {});
        Ok(Response::new(with_heartbeats(events, heartbeat, |e| {
            v1::WatchMyGamesResponse { event: Some(e) }
        })))
    }
}
