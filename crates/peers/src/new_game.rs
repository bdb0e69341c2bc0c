//! What every service that pairs players does.

use turnstone_api::{
    internal::v1::{CancelLiveOffersRequest, CreateGameRequest},
    v1::Origin,
};
use turnstone_domain::{
    GameId, LadderId, PlayerId, Result, Speed, TimeControl, TournamentId, variant,
};
use turnstone_rules_core::{Color, Position};
use turnstone_storage::Transaction;

use crate::Outbox;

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
    Tournament {
        id: TournamentId,
        /// The side that a draw sends through.
        draw_favors: Option<Color>,
    },
}

impl Outbox {
    /// Commits the message that starts a game together with its pairing.
    pub async fn start_game(&self, tx: &Transaction, game: NewGame) -> Result<()> {
        let [black_id, white_id] = game.players.map(|player| player.to_string());
        let (origin, origin_id, abortable) = match game.origin {
            Source::AutoMatch => (Origin::AutoMatch, String::new(), true),
            Source::Challenge => (Origin::Challenge, String::new(), true),
            Source::Ladder(id) => (Origin::Ladder, id.to_string(), false),
            Source::Tournament { id, .. } => (Origin::Tournament, id.to_string(), false),
        };
        let draw_favors = match game.origin {
            Source::Tournament { draw_favors, .. } => draw_favors,
            _ => None,
        };
        // For its own games, matchmaking-service does this in the pairing's transaction.
        if game.time_control.speed() == Speed::Live
            && !matches!(origin, Origin::AutoMatch | Origin::Challenge)
        {
            let request = CancelLiveOffersRequest {
                black_id: black_id.clone(),
                white_id: white_id.clone(),
            };
            self.post_unnamed(tx, request).await?;
        }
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
            draw_favors: variant::color_to_proto(draw_favors),
            start_position: variant::unusual_start(&game.start).unwrap_or_default(),
        };
        self.post_awaited(tx, format!("start {}", game.id), request)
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
