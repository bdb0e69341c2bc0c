//! How this service reacts to events.

use turnstone_api::internal::v1::{EraseMessagesRequest, PushToPlayerRequest, ScreenResultRequest};
use turnstone_api::v1::EndReason;
use turnstone_domain::variant;
use turnstone_peers::events::{AccountClosed, GameEnded, PlayerAwaited, Subscriptions};

pub fn subscribe(events: &mut Subscriptions) {
    events.on(|game: &GameEnded| {
        game.changes_ratings.then(|| ScreenResultRequest {
            game_id: game.id.to_string(),
            black_id: game.players[0].to_string(),
            white_id: game.players[1].to_string(),
            winner: variant::color_to_proto(game.winner),
            reason: i32::from(if game.is_imposed {
                EndReason::Forfeit
            } else {
                game.reason
            }),
            variant: variant::to_proto(game.variant),
            speed: game.speed.to_proto(),
            plies: game.plies,
            end_time: Some(game.at.into()),
        })
    });
    events.on(|awaited: &PlayerAwaited| {
        Some(PushToPlayerRequest {
            player_id: awaited.player.to_string(),
            opponent_id: awaited.opponent.to_string(),
            game_id: awaited.game.to_string(),
            variant: variant::to_proto(awaited.variant),
            origin: awaited.origin.into(),
            origin_id: awaited.origin_id.clone(),
            has_started: awaited.has_started,
            expire_time: Some(awaited.until.into()),
        })
    });
    events.on(|AccountClosed(player)| {
        Some(EraseMessagesRequest {
            player_id: player.to_string(),
        })
    });
}
