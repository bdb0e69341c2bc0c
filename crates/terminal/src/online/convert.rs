//! Between the API's messages and the rules' types.

use turnstone_client::v1::{self, EndReason};
use turnstone_rules_core::{
    Color, Game, Position, Variant,
    record::{Ending, Reason},
};

use crate::pace;

const VARIANTS: [(Variant, v1::Variant); 3] = [
    (Variant::HasamiClassic, v1::Variant::HasamiClassic),
    (Variant::HasamiModern, v1::Variant::HasamiModern),
    (Variant::Breakthrough, v1::Variant::Breakthrough),
];

pub fn variant(sent: v1::Variant) -> Option<Variant> {
    let pair = VARIANTS.iter().find(|pair| pair.1 == sent);
    pair.map(|pair| pair.0)
}

pub fn api_variant(variant: Variant) -> v1::Variant {
    let pair = VARIANTS.iter().find(|pair| pair.0 == variant);
    pair.map_or(v1::Variant::Unspecified, |pair| pair.1)
}

pub fn color(sent: v1::Color) -> Option<Color> {
    match sent {
        v1::Color::Black => Some(Color::Black),
        v1::Color::White => Some(Color::White),
        v1::Color::Unspecified => None,
    }
}

pub fn api_color(color: Option<Color>) -> v1::Color {
    match color {
        Some(Color::Black) => v1::Color::Black,
        Some(Color::White) => v1::Color::White,
        None => v1::Color::Unspecified,
    }
}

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
    let start = Position::parse(variant(game.variant())?, &game.start_position).ok()?;
    let mut replay = Game::new(start);
    for text in &game.moves {
        replay.play(text.parse().ok()?).ok()?;
    }
    Some(replay)
}

pub fn ending(game: &v1::Game) -> Option<Ending> {
    let outcome = game.outcome.as_ref()?;
    let reason = match outcome.reason() {
        EndReason::FiveInARow => Reason::FiveInARow,
        EndReason::Captures => Reason::Captures,
        EndReason::FarRow => Reason::FarRow,
        EndReason::NoMoves => Reason::NoMoves,
        EndReason::Resignation => Reason::Resignation,
        EndReason::Timeout => Reason::Timeout,
        EndReason::Forfeit => Reason::Forfeit,
        EndReason::Agreement => Reason::Agreement,
        EndReason::Repetition => Reason::Repetition,
        EndReason::MoveLimit => Reason::MoveLimit,
        EndReason::Aborted => Reason::Aborted,
        EndReason::Unspecified => Reason::Unknown,
    };
    let winner = color(outcome.winner());
    Some(Ending { winner, reason })
}

/// Such as `Breakthrough, 10m+5s, rated`.
pub fn terms(sent: v1::Variant, time_control: Option<v1::TimeControl>, rated: bool) -> String {
    let name = variant(sent).map_or("an unknown game", Variant::name);
    let stakes = if rated { "rated" } else { "unrated" };
    format!("{name}, {}, {stakes}", pace::describe(time_control))
}
