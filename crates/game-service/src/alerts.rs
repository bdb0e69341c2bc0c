//! Who is to be told at once that a game has started, or that it is their turn. player-service pushes.

use std::time::Duration;

use turnstone_peers::{Names, events::PlayerAwaited};
use turnstone_rules_core::Color;

use crate::{game::Game, game_time::Now};

const LIVE_GAME_IS_NEWS_FOR: Duration = Duration::from_mins(5);

/// The computer answers at once, so its opponent is looking.
pub fn is_wanted(game: &Game, side: Color, names: &Names) -> bool {
    names.wants_push(game.player(side)) && !names.is_computer(game.player(!side))
}

pub fn of_turn(game: &Game, side: Color, now: Now) -> PlayerAwaited {
    let deadline = game.deadline().filter(|_| game.is_slow());
    PlayerAwaited {
        player: game.player(side),
        opponent: game.player(!side),
        game: game.id,
        variant: game.play.start().variant(),
        origin: game.terms.origin,
        origin_id: game.origin_id.clone(),
        has_started: false,
        until: deadline.map_or(now.real + LIVE_GAME_IS_NEWS_FOR, |time| {
            now.real_time_of(time)
        }),
    }
}

pub fn of_start(game: &Game, names: &Names, now: Now) -> Vec<PlayerAwaited> {
    let sides = Color::ALL
        .into_iter()
        .filter(|&side| is_wanted(game, side, names));
    sides
        .map(|side| PlayerAwaited {
            has_started: true,
            ..of_turn(game, side, now)
        })
        .collect()
}
