//! The rules' verdicts, as the API words them.

use turnstone_api::v1::{EndReason, ErrorReason};
use turnstone_domain::{Error, Result, variant};
use turnstone_rules_core::{Game, Move, Outcome, Position, Variant, record::Ending};

/// `subject` starts the sentence of a refusal: "The move", or "Move 3".
pub fn parse_move(variant: Variant, text: &str, subject: &str) -> Result<Move> {
    variant.parse_move(text).map_err(|cause| {
        Error::new(
            ErrorReason::MalformedMove,
            format!("{subject} cannot be read: {cause}."),
        )
    })
}

pub fn play(game: &mut Game, attempt: Move, subject: &str) -> Result<()> {
    game.play(attempt).map(drop).map_err(|cause| {
        Error::new(
            ErrorReason::IllegalMove,
            format!("{subject} ({attempt}) is illegal: {cause}."),
        )
    })
}

pub fn parse_ply(ply: Option<i32>) -> Result<Option<usize>> {
    ply.map(usize::try_from)
        .transpose()
        .map_err(|_| Error::invalid_field("The ply cannot be negative."))
}

pub fn replay(start: Position, moves: &[String]) -> Result<Game> {
    let mut game = Game::new(start);
    for (number, text) in (1..).zip(moves) {
        let subject = format!("Move {number}");
        play(
            &mut game,
            parse_move(start.variant(), text, &subject)?,
            &subject,
        )?;
    }
    Ok(game)
}

/// For a request that names a variant, a position and moves from there.
pub fn replay_request(variant: i32, start: &str, moves: &[String]) -> Result<Game> {
    replay(
        variant::position_from_request(variant::from_request(variant)?, start)?,
        moves,
    )
}

pub fn end_reason(outcome: Outcome) -> EndReason {
    Ending::from(outcome).reason.into()
}
