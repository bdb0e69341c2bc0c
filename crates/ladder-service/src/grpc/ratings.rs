use turnstone_api::{
    internal::v1::{self as internal},
    v1,
};
use turnstone_domain::{Clock, Error, GameId, PlayerId, Result, Speed, Timestamp, variant};
use turnstone_peers::{Directory, Names};
use turnstone_rpc::{
    PageRequest, Request,
    services::{rating_internal_service::*, rating_service::*},
};

use crate::{
    glicko::{Category, PlayerRating},
    leaderboards::{Entry, Leaderboards, League},
    puzzles::Mining,
    ratings::{ChangeFilter, GameResult, RatingChange, Ratings, StartingLevels},
};

#[derive(Clone)]
pub struct RatingHandler {
    pub ratings: Ratings,
    pub starting_levels: StartingLevels,
    pub leaderboards: Leaderboards,
    pub mining: Mining,
    pub directory: Directory,
    pub clock: Clock,
}

impl RatingHandler {
    async fn are_hidden<T>(
        &self,
        request: &Request<T>,
        player: PlayerId,
        include_hidden: bool,
    ) -> Result<bool> {
        if request.viewer() == Some(player) {
            return Ok(false);
        }
        let names = self.directory.require_all(&[player]).await?;
        let is_own = request
            .service_key()
            .is_ok_and(|key| names.belongs_to(player, key.integration));
        Ok(!(is_own || include_hidden && request.is_from_admin() || names.shows_ratings(player)))
    }

    async fn ratings_of(&self, player: PlayerId) -> Result<Vec<v1::Rating>> {
        let ratings = self.ratings.of(player).await?;
        let now = self.clock.now();
        let messages = ratings.iter().map(|stored| rating_message(stored, now));
        Ok(messages.collect())
    }
}

fn category(variant: i32, speed: i32) -> Result<Category> {
    Ok(Category {
        variant: variant::from_request(variant)?,
        speed: Speed::from_request(speed)?,
    })
}

fn rating_message(stored: &PlayerRating, now: Timestamp) -> v1::Rating {
    let rating = stored.to_rating();
    v1::Rating {
        variant: variant::to_proto(stored.variant),
        speed: stored.speed.to_proto(),
        rating: rating.glicko.rating,
        deviation: rating.at(now).deviation,
        games: rating.games,
        provisional: rating.is_provisional(now),
    }
}

fn change_message(change: RatingChange) -> v1::RatingChange {
    v1::RatingChange {
        game_id: change.game_id,
        variant: variant::to_proto(change.variant),
        speed: change.speed.to_proto(),
        rating_before: change.rating_before,
        rating_after: change.rating_after,
        deviation_after: change.deviation_after,
        end_time: Some(change.ended_at.into()),
        annulled: change.is_annulled,
    }
}

fn entry_message((rank, stored): &Entry, names: &Names, now: Timestamp) -> v1::LeaderboardEntry {
    v1::LeaderboardEntry {
        rank: *rank,
        player: Some(names.player(stored.player_id)),
        rating: Some(rating_message(stored, now)),
    }
}

impl RatingService for RatingHandler {
    async fn list_ratings(&self, request: ListRatings) -> Reply<ListRatings> {
        let player = request.named_player(&request.player_id)?;
        let hidden = self
            .are_hidden(&request, player, request.include_hidden)
            .await?;
        let ratings = if hidden {
            Vec::new()
        } else {
            self.ratings_of(player).await?
        };
        Ok(v1::ListRatingsResponse { ratings, hidden })
    }

    async fn set_starting_level(&self, request: SetStartingLevel) -> Reply<SetStartingLevel> {
        let player = request.player()?;
        let rating = match request.level() {
            v1::StartingLevel::Beginner => 1100.0,
            v1::StartingLevel::Intermediate => 1500.0,
            v1::StartingLevel::Strong => 1900.0,
            v1::StartingLevel::Unspecified => {
                let sentence =
                    "The level must be STARTING_LEVEL_BEGINNER, _INTERMEDIATE or _STRONG.";
                return Err(Error::invalid_field(sentence));
            }
        };
        let variant = variant::from_request(request.variant)?;
        self.starting_levels.set(player, variant, rating).await?;
        let ratings = self.ratings_of(player).await?;
        Ok(v1::SetStartingLevelResponse { ratings })
    }

    async fn list_rating_changes(&self, request: ListRatingChanges) -> Reply<ListRatingChanges> {
        let player = request.named_player(&request.player_id)?;
        if self
            .are_hidden(&request, player, request.include_hidden)
            .await?
        {
            return Ok(v1::ListRatingChangesResponse {
                hidden: true,
                ..Default::default()
            });
        }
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
        let page = self.ratings.changes(&filter, page).await?;
        Ok(v1::ListRatingChangesResponse {
            changes: page.items.into_iter().map(change_message).collect(),
            hidden: false,
            next_page_token: page.next_page_token,
        })
    }

    async fn list_leaderboard(&self, request: ListLeaderboard) -> Reply<ListLeaderboard> {
        let now = self.clock.now();
        let category = category(request.variant, request.speed)?;
        let league = League::from_request(request.bots);
        let list = format!(
            "leaderboard {} {} {league:?}",
            request.variant, request.speed
        );
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        let page = self.leaderboards.page(league, category, page).await?;
        let players: Vec<_> = page
            .items
            .iter()
            .map(|(_, stored)| stored.player_id)
            .collect();
        let names = self.directory.names(players).await;
        Ok(page.map(|entry| entry_message(&entry, &names, now)).into())
    }

    async fn get_leaderboard_entry(
        &self,
        request: GetLeaderboardEntry,
    ) -> Reply<GetLeaderboardEntry> {
        let player = request.named_player(&request.player_id)?;
        let category = category(request.variant, request.speed)?;
        let league = League::from_request(request.bots);
        let entry = match self.leaderboards.entry(league, category, player).await? {
            Some(entry) => {
                let names = self.directory.names([player]).await;
                Some(entry_message(&entry, &names, self.clock.now()))
            }
            None => {
                self.directory.refuse_unknown(player).await?;
                None
            }
        };
        Ok(v1::GetLeaderboardEntryResponse {
            entry,
            player_count: self.leaderboards.player_count(league, category).await?,
        })
    }
}

impl RatingInternalService for RatingHandler {
    async fn rate_game(&self, request: RateGame) -> Reply<RateGame> {
        let now = self.clock.now();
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
            true => self.ratings.annul(result, now).await?,
            false => {
                self.ratings.rate(result, now).await?;
                self.mining.offer(result.game);
            }
        }
        Ok(())
    }

    async fn set_listing(&self, request: SetListing) -> Reply<SetListing> {
        let player = PlayerId::from_request(&request.player_id)?;
        let league = (request.listed || request.listed_as_bot)
            .then(|| League::from_request(request.listed_as_bot));
        self.leaderboards
            .set_listing(player, request.version, league, self.clock.now())
            .await
    }

    async fn list_nearest_rated(&self, request: ListNearestRated) -> Reply<ListNearestRated> {
        let key = request.key.clone().unwrap_or_default();
        let player = PlayerId::from_request(&key.player_id)?;
        let category = category(key.variant, key.speed)?;
        let rating = self
            .ratings
            .points(&[(player, category)])
            .await?
            .pop()
            .unwrap_or_default();
        let count = request.count.clamp(0, 100);
        let nearest = self
            .leaderboards
            .nearest(
                League::from_request(request.bots),
                category,
                rating,
                count + 1,
            )
            .await?;
        let others = nearest
            .into_iter()
            .filter(|&other| other != player)
            .take(count as usize);
        Ok(internal::ListNearestRatedResponse {
            player_ids: others.map(|id| id.to_string()).collect(),
        })
    }

    async fn get_ratings(&self, request: GetRatings) -> Reply<GetRatings> {
        let mut keys = Vec::new();
        for key in &request.keys {
            let player = PlayerId::from_request(&key.player_id)?;
            keys.push((player, category(key.variant, key.speed)?));
        }
        let ratings = self.ratings.points(&keys).await?;
        Ok(internal::GetRatingsResponse { ratings })
    }
}
