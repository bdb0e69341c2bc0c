use turnstone_domain::{GameId, Result};
use turnstone_rpc::Request;
use turnstone_rules_core::Color;
use turnstone_storage::Database;

use super::store;
use crate::game::Game;

/// A game that the caller must play in, and the caller's side.
pub async fn own_game<T>(
    database: &Database,
    request: &Request<T>,
    game_id: &str,
) -> Result<(Game, Color)> {
    let player = request.player()?;
    let game = store::game(database, GameId::from_request(game_id)?).await?;
    let color = game.color_of(player)?;
    Ok((game, color))
}
