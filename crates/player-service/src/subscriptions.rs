//! How this service reacts to events.

use turnstone_api::internal::v1::EraseMessagesRequest;
use turnstone_peers::events::{AccountClosed, Subscriptions};

pub fn subscribe(events: &mut Subscriptions) {
    events.on(|AccountClosed(player)| {
        Some(EraseMessagesRequest {
            player_id: player.to_string(),
        })
    });
}
