use turnstone_api::v1;
use turnstone_domain::{Error, Result, variant};
use turnstone_rules_core::Game;

/// The moves of a game that the API gave.
pub fn replay(game: &v1::Game) -> Result<Game> {
    let mut play = Game::new(variant::position_from_request(
        variant::from_request(game.variant)?,
        &game.start_position,
    )?);
    for text in &game.moves {
        play.play(text.parse().map_err(Error::fault)?)
            .map_err(Error::fault)?;
    }
    Ok(play)
}
