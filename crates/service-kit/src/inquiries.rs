//! What services ask each other before they pair players, or about a game.

use std::time::Duration;

use turnstone_api::{
    internal::v1::{
        CountRunningGamesRequest, GetRatingRequest,
        game_internal_service_client::GameInternalServiceClient,
        rating_internal_service_client::RatingInternalServiceClient,
    },
    v1::{self, ErrorReason, game_service_client::GameServiceClient},
};
use turnstone_rules_core::Variant;

use crate::{Context, Error, GameId, Mesh, PlayerId, Result, Speed, mesh::within, variant};

/// How long a pairing waits for another service before it does without.
const PATIENCE: Duration = Duration::from_secs(1);

impl Mesh {
    pub async fn game(&self, id: GameId) -> Result<v1::Game> {
        let request = v1::GetGameRequest {
            game_id: id.to_string(),
        };
        let reply = GameServiceClient::new(self.clone())
            .get_game(request)
            .await?;
        Ok(reply.into_inner().game.unwrap_or_default())
    }

    pub async fn rating(&self, player: PlayerId, variant: Variant, speed: Speed) -> Result<i32> {
        let request = GetRatingRequest {
            player_id: player.to_string(),
            variant: variant::to_proto(variant),
            speed: speed.to_proto(),
        };
        let reply = RatingInternalServiceClient::new(self.clone())
            .get_rating(within(PATIENCE, request))
            .await;
        Ok(reply.map_err(Error::unavailable)?.get_ref().rating.round() as i32)
    }
}

impl Context {
    /// Refuses a player who has as many running games as their tier allows. While that cannot be
    /// found out, all pass.
    pub async fn require_room_for_a_game(&self, player: PlayerId) -> Result<()> {
        let request = within(
            PATIENCE,
            CountRunningGamesRequest {
                player_id: player.to_string(),
            },
        );
        let mut games = GameInternalServiceClient::new(self.mesh.clone());
        if let (Ok(running), Ok(tier)) = tokio::join!(
            games.count_running_games(request),
            self.directory.tier(player)
        ) && running.get_ref().count >= tier.max_running_games
        {
            let sentence = format!(
                "You have as many running games as your membership allows ({}). Finish one first.",
                tier.max_running_games
            );
            return Err(Error::new(ErrorReason::TooManyGames, sentence));
        }
        Ok(())
    }
}
