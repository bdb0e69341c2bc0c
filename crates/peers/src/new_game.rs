//! What every service that pairs players does.

use std::time::Duration;

use turnstone_api::{internal::v1::CreateGameRequest, v1::Origin};
use turnstone_domain::{
    GameId, LadderId, PlayerId, Result, TimeControl, Timestamp, TournamentId, variant,
};
use turnstone_rules_core::{Color, Position};
use turnstone_storage::Transaction;

use crate::Outbox;

/// How long one player's other game may hold up a tournament.
const LONGEST_WAIT: Duration = Duration::from_mins(30);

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
        paired_at: Timestamp,
    },
}

fn message_id(game: &GameId) -> String {
    format!("start {game}")
}

fn request_for(game: &NewGame) -> CreateGameRequest {
    let mut request = CreateGameRequest {
        game_id: game.id.to_string(),
        variant: variant::to_proto(game.start.variant()),
        black_id: game.players[0].to_string(),
        white_id: game.players[1].to_string(),
        time_control: Some(game.time_control.into()),
        rated: game.rated,
        abortable: matches!(game.origin, Source::AutoMatch | Source::Challenge),
        start_position: variant::unusual_start(&game.start).unwrap_or_default(),
        ..Default::default()
    };
    let (origin, origin_id) = match game.origin {
        Source::AutoMatch => (Origin::AutoMatch, String::new()),
        Source::Challenge => (Origin::Challenge, String::new()),
        Source::Ladder(id) => (Origin::Ladder, id.to_string()),
        Source::Tournament {
            id,
            draw_favors,
            paired_at,
        } => {
            let latest = paired_at + LONGEST_WAIT;
            request.wait_until = game.time_control.is_quick().then(|| latest.into());
            request.draw_favors = variant::color_to_proto(draw_favors);
            (Origin::Tournament, id.to_string())
        }
    };
    request.set_origin(origin);
    request.origin_id = origin_id;
    request
}

impl Outbox {
    /// Commits the messages that start games together with their pairings.
    pub async fn start_games(&self, tx: &Transaction, games: &[NewGame]) -> Result<()> {
        let message = |game: &NewGame| (message_id(&game.id), request_for(game));
        self.post_awaited(tx, games.iter().map(message).collect())
            .await
    }

    /// Returns once the games exist. Only then may their ids be shown.
    pub async fn ensure_started(&self, games: &[GameId]) -> Result<()> {
        let failures = self.deliver_now(games.iter().map(message_id)).await?;
        failures.into_values().next().map_or(Ok(()), Err)
    }

    /// Those of `games` that cannot be started yet.
    pub async fn not_started(&self, mut games: Vec<GameId>) -> Vec<GameId> {
        if let Ok(failures) = self.deliver_now(games.iter().map(message_id)).await {
            games.retain(|game| failures.contains_key(&message_id(game)));
        }
        games
    }
}
