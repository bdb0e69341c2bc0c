//! What every service that pairs players does.

use std::time::Duration;

use turnstone_api::{
    internal::v1::{
        CountRunningGamesRequest, CreateGameRequest, GetRatingRequest,
        game_internal_service_client::GameInternalServiceClient,
        rating_internal_service_client::RatingInternalServiceClient,
    },
    v1::{ErrorReason, Origin},
};
use turnstone_rules_core::{Position, Variant};
use turnstone_storage::Transaction;

use crate::{
    Context, Error, GameId, LadderId, Mesh, Outbox, PlayerId, Result, Speed, TimeControl,
    TournamentId, mesh::within, variant,
};

const CREATE_GAME: &str = "/turnstone.internal.v1.GameInternalService/CreateGame";

/// How long a pairing waits for another service before it does without.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct NewGame {
    pub id: GameId,
    pub start: Position,
    /// Black, then White.
    pub players: [PlayerId; 2],
    pub time_control: TimeControl,
    pub rated: bool,
    pub origin: Source,
}

/// What brought the players together.
#[derive(Clone, Copy)]
pub enum Source {
    AutoMatch,
    Challenge,
    Ladder(LadderId),
    Tournament(TournamentId),
}

impl Outbox {
    /// Commits the letter that starts a game together with its pairing.
    pub async fn start_game(&self, tx: &Transaction, game: NewGame) -> Result<()> {
        let [black_id, white_id] = game.players.map(|player| player.to_string());
        let (origin, origin_id, abortable) = match game.origin {
            Source::AutoMatch => (Origin::AutoMatch, String::new(), true),
            Source::Challenge => (Origin::Challenge, String::new(), true),
            Source::Ladder(id) => (Origin::Ladder, id.to_string(), false),
            Source::Tournament(id) => (Origin::Tournament, id.to_string(), false),
        };
        let request = CreateGameRequest {
            game_id: game.id.to_string(),
            variant: variant::to_proto(game.start.variant()),
            black_id,
            white_id,
            time_control: Some(game.time_control.into()),
            rated: game.rated,
            origin: origin.into(),
            origin_id,
            abortable,
            start_position: variant::unusual_start(&game.start).unwrap_or_default(),
        };
        self.post(tx, format!("start {}", game.id), CREATE_GAME, request)
            .await
    }

    /// Returns once the game exists. Only then may its id be shown.
    pub async fn ensure_started(&self, game: GameId) -> Result<()> {
        self.ensure_all_started(&[game]).await
    }

    pub async fn ensure_all_started(&self, games: &[GameId]) -> Result<()> {
        self.ensure_delivered(games.iter().map(|game| format!("start {game}")).collect())
            .await
    }
}

impl Mesh {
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
    pub async fn room_for_a_game(&self, player: PlayerId) -> Result<()> {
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
