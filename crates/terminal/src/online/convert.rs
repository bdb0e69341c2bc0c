//! Between the API's messages and the rules' types.

use turnstone_client::v1;
use turnstone_rules_core::{
    Color, Game, Position, Variant,
    record::{Ending, Reason},
};

use crate::pace;

pub fn player(game: &v1::Game, side: Color) -> Option<&v1::Player> {
    match side {
        Color::Black => game.black.as_ref(),
        Color::White => game.white.as_ref(),
    }
}

/// The side of `me`, who plays in the game.
pub fn side_of(me: &v1::Player, game: &v1::Game) -> Color {
    match &game.white {
        Some(white) if white.id == me.id => Color::White,
        _ => Color::Black,
    }
}

/// `None` if these rules cannot follow the game.
pub fn replay(game: &v1::Game) -> Option<Game> {
    let start = Position::parse(game.variant().to_rules()?, &game.start_position).ok()?;
    let mut replay = Game::new(start);
    for text in &game.moves {
        replay.play(text.parse().ok()?).ok()?;
    }
    Some(replay)
}

pub fn ending(game: &v1::Game) -> Option<Ending> {
    let outcome = game.outcome.as_ref()?;
    let reason = match outcome.aborted {
        true => Reason::Aborted,
        false => outcome.reason().to_rules().unwrap_or(Reason::Unknown),
    };
    let winner = outcome.winner().to_rules();
    Some(Ending { winner, reason })
}

/// Such as `Breakthrough, 10m+5s, rated`.
pub fn terms(sent: v1::Variant, time_control: Option<v1::TimeControl>, rated: bool) -> String {
    let name = sent.to_rules().map_or("an unknown game", Variant::name);
    let stakes = if rated { "rated" } else { "unrated" };
    format!("{name}, {}, {stakes}", pace::describe(time_control))
}
