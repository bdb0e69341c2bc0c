//! How this service reacts to events.

use turnstone_api::internal::v1::{CloseGamesRequest, EndVacationRequest};
use turnstone_peers::events::{AccountClosed, PlayerSuspended, Subscriptions};

pub fn subscribe(events: &mut Subscriptions) {
    events.on(|AccountClosed(player)| {
        Some(CloseGamesRequest {
            player_id: player.to_string(),
        })
    });
    events.on(|PlayerSuspended(player)| {
        Some(EndVacationRequest {
            player_id: player.to_string(),
        })
    });
}
