mod chat;
mod games;
mod internal;
mod notebook;
mod records;
mod results;
mod rules;
mod vacation;

use std::sync::Arc;

use tonic::Request;
use turnstone_api::v1;
use turnstone_domain::{GameId, Result};
use turnstone_rpc::{Caller, mesh::delay_of};
use turnstone_rules_core::Color;

use crate::{
    Games,
    game::{Effect, Game},
    play::Requester,
    store,
};
pub use rules::Rules;

impl Games {
    /// A game that the caller must play in, and the caller's side.
    async fn own_game<T>(&self, request: &Request<T>, game_id: &str) -> Result<(Game, Color)> {
        let player = Caller::of(request)?.player;
        let game = store::game(&self.context.database, GameId::from_request(game_id)?).await?;
        let color = game.color_of(player)?;
        Ok((game, color))
    }

    /// Changes one of the caller's games, and gives it as a reply holds it.
    async fn act<T>(
        &self,
        request: &Request<T>,
        game_id: &str,
        decide: impl Fn(&mut Game, Requester) -> Result<Effect> + Send + Sync + 'static,
    ) -> Result<Option<v1::Game>> {
        let player = Caller::of(request)?.player;
        let id = GameId::from_request(game_id)?;
        let (game, now) = self
            .change(id, player, delay_of(request), Arc::new(decide))
            .await?;
        Ok(Some(self.present(&game, now).await))
    }
}
