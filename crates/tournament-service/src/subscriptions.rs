//! How this service reacts to events.

use turnstone_api::{
    internal::v1::{
        CloseEntriesRequest, CloseInvitationsWithRequest, RefreshEntriesRequest,
        ReportTournamentResultRequest, WithdrawEntriesRequest,
    },
    v1::Origin,
};
use turnstone_domain::variant;
use turnstone_peers::events::{
    AccountClosed, GameEnded, PlayerIgnored, PlayerSuspended, StartingLevelChanged, Subscriptions,
};

pub fn subscribe(events: &mut Subscriptions) {
    events.on(|game: &GameEnded| {
        Some(ReportTournamentResultRequest {
            result: Some(game.result_for(Origin::Tournament)?),
        })
    });
    events.on(|AccountClosed(player)| {
        Some(CloseEntriesRequest {
            player_id: player.to_string(),
        })
    });
    events.on(|PlayerSuspended(player)| {
        Some(WithdrawEntriesRequest {
            player_id: player.to_string(),
        })
    });
    events.on(|PlayerIgnored { by, ignored }| {
        Some(CloseInvitationsWithRequest {
            player_id: by.to_string(),
            other_id: ignored.to_string(),
        })
    });
    events.on(|change: &StartingLevelChanged| {
        Some(RefreshEntriesRequest {
            player_id: change.player.to_string(),
            variant: variant::to_proto(change.variant),
        })
    });
}
