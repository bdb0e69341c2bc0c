//! How this service reacts to events.

use turnstone_api::{
    internal::v1::{CloseRungsRequest, RateGameRequest, ReportLadderResultRequest},
    v1::Origin,
};
use turnstone_domain::variant;
use turnstone_peers::events::{
    AccountClosed, GameAnnulled, GameEnded, PlayerSuspended, Subscriptions,
};

pub fn subscribe(events: &mut Subscriptions) {
    events.on(|game: &GameEnded| rating(game, false));
    events.on(|GameAnnulled(game)| rating(game, true));
    events.on(|game: &GameEnded| {
        Some(ReportLadderResultRequest {
            result: Some(game.result_for(Origin::Ladder)?),
        })
    });
    events.on(|AccountClosed(player)| {
        Some(CloseRungsRequest {
            player_id: player.to_string(),
            account_closed: true,
        })
    });
    events.on(|PlayerSuspended(player)| {
        Some(CloseRungsRequest {
            player_id: player.to_string(),
            account_closed: false,
        })
    });
}

fn rating(game: &GameEnded, annul: bool) -> Option<RateGameRequest> {
    game.changes_ratings.then(|| RateGameRequest {
        game_id: game.id.to_string(),
        variant: variant::to_proto(game.variant),
        speed: game.speed.to_proto(),
        black_id: game.players[0].to_string(),
        white_id: game.players[1].to_string(),
        winner: variant::color_to_proto(game.winner),
        end_time: Some(game.at.into()),
        annul,
    })
}
