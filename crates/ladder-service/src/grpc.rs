use tonic::{Request, Response};
use turnstone_api::{
    internal::v1::{
        self as internal, game_internal_service_client::GameInternalServiceClient,
        rating_internal_service_server::RatingInternalService,
    },
    v1::{self, rating_service_server::RatingService},
};
use turnstone_domain::{Error, GameId, PlayerId, Result, Speed, Timestamp, variant};
use turnstone_peers::{Context, Names, Outbox};
use turnstone_rpc::{Caller, Cursor, PageRequest, Reply};

use crate::{
    leaderboard,
    rating::{Category, Rating},
    results::{self, GameResult},
    store::{self, ChangeFilter, StoredRating},
};

#[derive(Clone)]
pub struct Ratings {
    pub context: Context,
    pub outbox: Outbox,
}

impl Ratings {
    async fn are_hidden<T>(&self, request: &Request<T>, player: PlayerId) -> Result<bool> {
        Ok(Caller::player_if_any(request) != Some(player)
            && self.context.directory.facts(player).await?.hides_ratings)
    }

    async fn of(&self, player: PlayerId) -> Result<Vec<v1::Rating>> {
        Ok(store::ratings(&self.context.database, [player])
            .await?
            .iter()
            .map(|rating| message(rating, self.context.clock.now()))
            .collect())
    }
}

fn category(variant: i32, speed: i32) -> Result<Category> {
    Ok(Category {
        variant: variant::from_request(variant)?,
        speed: Speed::from_request(speed)?,
    })
}

fn message(
    StoredRating {
        category, rating, ..
    }: &StoredRating,
    now: Timestamp,
) -> v1::Rating {
    v1::Rating {
        variant: variant::to_proto(category.variant),
        speed: category.speed.to_proto(),
        rating: rating.glicko.rating,
        deviation: rating.at(now).deviation,
        games: rating.games,
        provisional: rating.is_provisional(now),
    }
}

fn entry_message(
    rank: i32,
    stored: &StoredRating,
    names: &Names,
    now: Timestamp,
) -> v1::LeaderboardEntry {
    v1::LeaderboardEntry {
        rank,
        player: Some(names.player(stored.player)),
        rating: Some(message(stored, now)),
    }
}

#[tonic::async_trait]
impl RatingService for Ratings {
    async fn list_ratings(
        &self,
        request: Request<v1::ListRatingsRequest>,
    ) -> Reply<v1::ListRatingsResponse> {
        let player = Caller::or_named(&request, &request.get_ref().player_id)?;
        let hidden = self.are_hidden(&request, player).await?;
        let ratings = if hidden {
            Vec::new()
        } else {
            self.of(player).await?
        };
        Ok(Response::new(v1::ListRatingsResponse { ratings, hidden }))
    }

    async fn set_starting_level(
        &self,
        request: Request<v1::SetStartingLevelRequest>,
    ) -> Reply<v1::SetStartingLevelResponse> {
        let player = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let rating = match fields.level() {
            v1::StartingLevel::Beginner => 1100.0,
            v1::StartingLevel::Intermediate => 1500.0,
            v1::StartingLevel::Strong => 1900.0,
            v1::StartingLevel::Unspecified => {
                return Err(Error::invalid_field(
                    "The level must be STARTING_LEVEL_BEGINNER, _INTERMEDIATE or _STRONG.",
                )
                .into());
            }
        };
        let variant = variant::from_request(fields.variant)?;
        // A game that runs, or whose result is on its way, was taken on at the present rating.
        let question = internal::HasRatedGameRequest {
            player_id: player.to_string(),
            variant: fields.variant,
        };
        let answer = GameInternalServiceClient::new(self.context.mesh.clone())
            .has_rated_game(question)
            .await?;
        if answer.get_ref().has_one {
            return Err(results::already_rated(variant).into());
        }
        results::set_start(
            &self.context.database,
            self.outbox.clone(),
            player,
            variant,
            rating,
        )
        .await?;
        Ok(Response::new(v1::SetStartingLevelResponse {
            ratings: self.of(player).await?,
        }))
    }

    async fn list_rating_changes(
        &self,
        request: Request<v1::ListRatingChangesRequest>,
    ) -> Reply<v1::ListRatingChangesResponse> {
        let player = Caller::or_named(&request, &request.get_ref().player_id)?;
        if self.are_hidden(&request, player).await? {
            return Ok(Response::new(v1::ListRatingChangesResponse {
                hidden: true,
                ..Default::default()
            }));
        }
        let request = request.into_inner();
        let filter = ChangeFilter {
            player,
            variant: variant::from_filter(request.variant)?,
            speed: Speed::from_filter(request.speed)?,
            game: GameId::from_optional(&request.game_id)?,
        };
        let list = format!(
            "changes {player} {} {} {}",
            request.variant, request.speed, request.game_id
        );
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        let before = page.before_key();
        let changes = store::changes(&self.context.database, &filter, before, page.limit()).await?;

        let page = page.finish(changes, |(number, _)| Cursor::new(0, *number, player));
        Ok(Response::new(v1::ListRatingChangesResponse {
            changes: page.items.into_iter().map(|(_, change)| change).collect(),
            hidden: false,
            next_page_token: page.next_page_token,
        }))
    }

    async fn list_leaderboard(
        &self,
        request: Request<v1::ListLeaderboardRequest>,
    ) -> Reply<v1::ListLeaderboardResponse> {
        let request = request.into_inner();
        let now = self.context.clock.now();
        let category = category(request.variant, request.speed)?;
        let list = format!("leaderboard {} {}", request.variant, request.speed);
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;

        // The cursor carries the last rank, which spares counting the rows above a page.
        let (last_rank, below) = match &page.after {
            Some(cursor) => (
                cursor.section.clamp(0, 1 << 30) as i32,
                (f64::from_bits(cursor.key.cast_unsigned()), cursor.id()),
            ),
            None => (0, (f64::MAX, PlayerId::from_bits(0))),
        };
        let ratings =
            leaderboard::page(&self.context.database, category, below, page.limit()).await?;
        let page = page.finish(
            (last_rank + 1..).zip(ratings).collect(),
            |(rank, stored)| {
                Cursor::new(
                    (*rank).into(),
                    stored.rating.glicko.rating.to_bits().cast_signed(),
                    stored.player,
                )
            },
        );

        let players: Vec<_> = page.items.iter().map(|(_, stored)| stored.player).collect();
        let names = self.context.directory.names(players).await;
        let entries = page
            .items
            .iter()
            .map(|(rank, stored)| entry_message(*rank, stored, &names, now));
        Ok(Response::new(v1::ListLeaderboardResponse {
            entries: entries.collect(),
            next_page_token: page.next_page_token,
        }))
    }

    async fn get_leaderboard_entry(
        &self,
        request: Request<v1::GetLeaderboardEntryRequest>,
    ) -> Reply<v1::GetLeaderboardEntryResponse> {
        let Context {
            database,
            directory,
            clock,
            ..
        } = &self.context;
        let fields = request.get_ref();
        let player = Caller::or_named(&request, &fields.player_id)?;
        let category = category(fields.variant, fields.speed)?;
        let entry = match leaderboard::entry(database, category, player).await? {
            Some((rank, stored)) => {
                let names = directory.names([player]).await;
                Some(entry_message(rank, &stored, &names, clock.now()))
            }
            None => {
                directory.refuse_unknown(player).await?;
                None
            }
        };
        Ok(Response::new(v1::GetLeaderboardEntryResponse {
            entry,
            player_count: leaderboard::player_count(database, category).await?,
        }))
    }
}

#[tonic::async_trait]
impl RatingInternalService for Ratings {
    async fn rate_game(
        &self,
        request: Request<internal::RateGameRequest>,
    ) -> Reply<internal::RateGameResponse> {
        let request = request.into_inner();
        let now = self.context.clock.now();
        let result = GameResult {
            game: GameId::from_request(&request.game_id)?,
            category: category(request.variant, request.speed)?,
            players: [
                PlayerId::from_request(&request.black_id)?,
                PlayerId::from_request(&request.white_id)?,
            ],
            winner: request.winner().to_rules(),
            ended_at: request.end_time.map_or(now, Timestamp::from),
        };
        match request.annul {
            true => results::annul(&self.context.database, result, now).await?,
            false => results::rate(&self.context.database, result, now).await?,
        }
        Ok(Response::new(internal::RateGameResponse {}))
    }

    async fn set_listing(
        &self,
        request: Request<internal::SetListingRequest>,
    ) -> Reply<internal::SetListingResponse> {
        let request = request.into_inner();
        leaderboard::set_listing(
            &self.context.database,
            PlayerId::from_request(&request.player_id)?,
            request.version,
            request.listed,
            self.context.clock.now(),
        )
        .await?;
        Ok(Response::new(internal::SetListingResponse {}))
    }

    async fn get_ratings(
        &self,
        request: Request<internal::GetRatingsRequest>,
    ) -> Reply<internal::GetRatingsResponse> {
        let mut keys = Vec::new();
        for key in &request.get_ref().keys {
            let player = PlayerId::from_request(&key.player_id)?;
            keys.push((player, category(key.variant, key.speed)?));
        }
        let stored = store::ratings(&self.context.database, keys.iter().map(|key| key.0)).await?;
        let ratings = keys.into_iter().map(|key| {
            let found = stored
                .iter()
                .find(|each| (each.player, each.category) == key);
            found
                .map_or(Rating::UNRATED, |each| each.rating)
                .glicko
                .rating
        });
        Ok(Response::new(internal::GetRatingsResponse {
            ratings: ratings.collect(),
        }))
    }
}
