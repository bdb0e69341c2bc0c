//! How this service reacts to events.

use turnstone_api::{
    internal::v1::{
        CancelLiveOffersRequest, CloseChallengesWithRequest, CloseOffersToPlayRequest,
        RefreshRatingsRequest, ReportAbortRequest,
    },
    v1::{EndReason, Origin},
};
use turnstone_domain::variant;
use turnstone_peers::events::{
    AccountClosed, GameEnded, LiveGameAssigned, PlayerIgnored, PlayerSuspended,
    StartingLevelChanged, Subscriptions,
};

pub fn subscribe(events: &mut Subscriptions) {
    events.on(abort);
    events.on(|LiveGameAssigned([black, white])| {
        Some(CancelLiveOffersRequest {
            black_id: black.to_string(),
            white_id: white.to_string(),
        })
    });
    events.on(|AccountClosed(player)| {
        Some(CloseOffersToPlayRequest {
            player_id: player.to_string(),
            account_closed: true,
        })
    });
    events.on(|PlayerSuspended(player)| {
        Some(CloseOffersToPlayRequest {
            player_id: player.to_string(),
            account_closed: false,
        })
    });
    events.on(|PlayerIgnored { by, ignored }| {
        Some(CloseChallengesWithRequest {
            player_id: by.to_string(),
            other_id: ignored.to_string(),
        })
    });
    // Otherwise an opponent would take on one rating, and be rated against another.
    events.on(|change: &StartingLevelChanged| {
        Some(RefreshRatingsRequest {
            player_id: change.player.to_string(),
            variant: variant::to_proto(change.variant),
        })
    });
}

fn abort(game: &GameEnded) -> Option<ReportAbortRequest> {
    let is_abort = game.reason == EndReason::Aborted && game.origin == Origin::AutoMatch;
    let leaver = game.by.filter(|_| is_abort)?;
    Some(ReportAbortRequest {
        game_id: game.id.to_string(),
        black_id: game.players[0].to_string(),
        white_id: game.players[1].to_string(),
        leaver_id: game.players[leaver.index()].to_string(),
        end_time: Some(game.at.into()),
    })
}
