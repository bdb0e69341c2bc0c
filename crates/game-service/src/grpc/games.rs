use std::{sync::Arc, time::Duration};

use turnstone_api::v1::{self, OfferKind, create_game_result};
use turnstone_domain::{Error, GameId, PlayerId, RequestId, Result, read_duration, text, variant};
use turnstone_rpc::{PageRequest, Request, services::game_service::*, with_heartbeats};

use crate::{
    attendance::{Attendance, Attendee},
    external_games::ExternalGames,
    game::{Attempt, Effect, Game, Verdict},
    game_time::Now,
    games::Games,
    listing::Listing,
    live_games::LiveGames,
    play::{Decide, Play, Requester},
    present::Presenter,
    referee,
    watch::Watch,
};

pub struct GameHandler {
    pub games: Arc<Games>,
    pub play: Arc<Play>,
    pub listing: Listing,
    pub live_games: LiveGames,
    pub attendance: Attendance,
    pub external: ExternalGames,
    pub watch: Arc<Watch>,
    pub presenter: Arc<Presenter>,
}

impl GameHandler {
    /// Changes one of the caller's games.
    async fn change<T>(
        &self,
        request: &Request<T>,
        game_id: &str,
        decide: Decide,
    ) -> Result<(Arc<Game>, Now)> {
        let player = request.player()?;
        let id = GameId::from_request(game_id)?;
        self.play.change(id, player, request.delay(), decide).await
    }

    /// As [`GameHandler::change`], and gives the game as a reply holds it.
    async fn act<T>(
        &self,
        request: &Request<T>,
        game_id: &str,
        decide: impl Fn(&mut Game, Requester) -> Result<Effect> + Send + Sync + 'static,
    ) -> Result<Option<v1::Game>> {
        let (game, now) = self.change(request, game_id, Arc::new(decide)).await?;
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

fn read_think_time(time: prost_types::Duration) -> Result<Duration> {
    read_duration(time).ok_or_else(|| Error::invalid_field("The think_time cannot be negative."))
}

impl GameService for GameHandler {
    async fn get_game(&self, request: GetGame) -> Reply<GetGame> {
        let id = GameId::from_request(&request.game_id)?;
        let game = Some(self.presenter.one(&self.games.get(id).await?).await?);
        Ok(v1::GetGameResponse { game })
    }

    async fn list_games(&self, request: ListGames) -> Reply<ListGames> {
        let player = request.named_player(&request.player_id)?;
        let filter = v1::GameFilter::try_from(request.filter);
        let filter = filter.map_err(|_| Error::invalid_field("The filter is not a GameFilter."))?;
        let scope = format!("games {player} {filter:?}");
        let page = PageRequest::new(request.page_size, &request.page_token, scope)?;
        let page = self.listing.list(player, filter, page).await?;
        Ok(self.presenter.page(page).await?.into())
    }

    async fn list_live_games(&self, request: ListLiveGames) -> Reply<ListLiveGames> {
        let variant = variant::from_filter(request.variant)?;
        let page = PageRequest::new(
            request.page_size,
            &request.page_token,
            format!("live {variant:?}"),
        )?;
        Ok(self
            .presenter
            .page(self.live_games.list(variant, page).await?)
            .await?
            .into())
    }

    async fn list_playing_now(&self, request: ListPlayingNow) -> Reply<ListPlayingNow> {
        if request.player_ids.len() > 200 {
            return Err(Error::invalid_field(
                "Ask about at most 200 players at a time.",
            ));
        }
        let players = request
            .player_ids
            .iter()
            .filter_map(|id| PlayerId::parse(id))
            .collect();
        let playing = self.live_games.of(players).await?.into_iter();
        let players = playing.map(|(player, game)| v1::PlayingNow {
            player_id: player.to_string(),
            game_id: game.to_string(),
        });
        Ok(v1::ListPlayingNowResponse {
            players: players.collect(),
        })
    }

    async fn attend_game(&self, request: AttendGame) -> Reply<AttendGame> {
        let attendee = request.viewer().map_or(
            Attendee::Visitor(request.client_address()),
            Attendee::Player,
        );
        self.attendance
            .attend(GameId::from_request(&request.game_id)?, attendee)
            .await
    }

    async fn claim_game(&self, request: ClaimGame) -> Reply<ClaimGame> {
        let id = GameId::from_request(&request.game_id)?;
        let seen = self
            .attendance
            .attend(id, Attendee::Player(request.player()?))
            .await?;
        let is_gone = seen.opponent() == v1::Attendance::Gone;
        let decide = move |game: &mut Game, requester: Requester| {
            game.claim(requester.by, is_gone, requester.now)
        };
        let game = self.act(&request, &request.game_id, decide).await?;
        Ok(v1::ClaimGameResponse { game })
    }

    async fn contest_claim(&self, request: ContestClaim) -> Reply<ContestClaim> {
        let decide = |game: &mut Game, _: Requester| Ok(game.contest_claim());
        let game = self.act(&request, &request.game_id, decide).await?;
        let id = GameId::from_request(&request.game_id)?;
        self.attendance
            .attend(id, Attendee::Player(request.player()?))
            .await?;
        Ok(v1::ContestClaimResponse { game })
    }

    async fn make_move(&self, request: MakeMove) -> Reply<MakeMove> {
        let text = request.r#move.clone();
        let ply = referee::parse_ply(request.ply)?;
        let takebacks = request.takeback_count;
        let think_time = request.think_time.map(read_think_time).transpose()?;
        let decide = move |game: &mut Game, requester: Requester| {
            let attempt = Attempt {
                wanted: referee::parse_move(game.play.start().variant(), &text, "The move")?,
                ply,
                takebacks,
                think_time,
            };
            game.make_move(requester.by, attempt, requester.arrived, requester.now)
        };
        let (game, now) = self
            .change(&request, &request.game_id, Arc::new(decide))
            .await?;
        Ok(v1::MakeMoveResponse {
            version: game.version,
            game: match request.omit_game {
                true => None,
                false => Some(self.presenter.at(&game, now).await),
            },
        })
    }

    async fn resign(&self, request: Resign) -> Reply<Resign> {
        let request_id = RequestId::from_request(&request.request_id)?;
        let decide = move |game: &mut Game, requester: Requester| {
            game.resign(requester.by, request_id.clone(), requester.now)
        };
        let game = self.act(&request, &request.game_id, decide).await?;
        Ok(v1::ResignResponse { game })
    }

    async fn abort_game(&self, request: AbortGame) -> Reply<AbortGame> {
        let request_id = RequestId::from_request(&request.request_id)?;
        let decide = move |game: &mut Game, requester: Requester| {
            game.abort(requester.by, request_id.clone(), requester.now)
        };
        let game = self.act(&request, &request.game_id, decide).await?;
        Ok(v1::AbortGameResponse { game })
    }

    async fn offer_draw(&self, request: OfferDraw) -> Reply<OfferDraw> {
        let decide = offer(OfferKind::Draw, &request.request_id)?;
        let game = self.act(&request, &request.game_id, decide).await?;
        Ok(v1::OfferDrawResponse { game })
    }

    async fn offer_takeback(&self, request: OfferTakeback) -> Reply<OfferTakeback> {
        let decide = offer(OfferKind::Takeback, &request.request_id)?;
        let game = self.act(&request, &request.game_id, decide).await?;
        Ok(v1::OfferTakebackResponse { game })
    }

    async fn accept_offer(&self, request: AcceptOffer) -> Reply<AcceptOffer> {
        let offer = request.offer_id.clone();
        let decide = move |game: &mut Game, requester: Requester| {
            game.accept_offer(requester.by, &offer, requester.now)
        };
        let game = self.act(&request, &request.game_id, decide).await?;
        Ok(v1::AcceptOfferResponse { game })
    }

    async fn decline_offer(&self, request: DeclineOffer) -> Reply<DeclineOffer> {
        let offer = request.offer_id.clone();
        let decide = move |game: &mut Game, _: Requester| game.decline_offer(&offer);
        let game = self.act(&request, &request.game_id, decide).await?;
        Ok(v1::DeclineOfferResponse { game })
    }

    async fn create_game(&self, request: CreateGame) -> Reply<CreateGame> {
        let game = self
            .external
            .create(request.service_key()?, request.into_inner())
            .await?;
        let game = Some(self.presenter.one(&game).await?);
        Ok(v1::CreateGameResponse { game })
    }

    async fn batch_create_games(&self, request: BatchCreateGames) -> Reply<BatchCreateGames> {
        let key = request.service_key()?;
        let mut results = Vec::new();
        for game in self
            .external
            .create_all(key, request.into_inner().requests)
            .await?
        {
            let result = Some(match game {
                Ok(game) => create_game_result::Result::Game(self.presenter.one(&game).await?),
                Err(error) => create_game_result::Result::Failure(error.into()),
            });
            results.push(v1::CreateGameResult { result });
        }
        Ok(v1::BatchCreateGamesResponse { results })
    }

    async fn list_external_games(&self, request: ListExternalGames) -> Reply<ListExternalGames> {
        let key = request.service_key()?;
        let list = format!("games {} {}", key.integration, request.reference);
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        let page = self.external.list(key, &request.reference, page).await?;
        Ok(self.presenter.page(page).await?.into())
    }

    async fn adjudicate_game(&self, request: AdjudicateGame) -> Reply<AdjudicateGame> {
        let principal = request.principal()?;
        let verdict = match (variant::color_from_request(request.winner)?, request.abort) {
            (winner, false) => Verdict::Result(winner),
            (None, true) => Verdict::Abort,
            (Some(_), true) => return Err(Error::invalid_field("An aborted game has no winner.")),
        };
        let reason = text::reason(&request.reason)?;
        let game = self
            .games
            .get(GameId::from_request(&request.game_id)?)
            .await?;
        if let Some(key) = principal.key() {
            self.external
                .directory
                .require_own(key, &game.terms.players)
                .await?;
        }
        let game = self
            .play
            .adjudicate(&game, verdict, principal.actor(), reason)
            .await?;
        let game = Some(self.presenter.one(&game).await?);
        Ok(v1::AdjudicateGameResponse { game })
    }

    async fn watch_game(&self, request: WatchGame) -> Reply<WatchGame> {
        let id = GameId::from_request(&request.game_id)?;
        let events = self.watch.clone().game_events(id).await?;
        Ok(with_heartbeats(events))
    }

    async fn watch_my_games(&self, request: WatchMyGames) -> Reply<WatchMyGames> {
        let player = request.player()?;
        let events = self.watch.clone().player_events(player);
        Ok(with_heartbeats(events))
    }
}
