use std::sync::Arc;

use turnstone_api::v1;
use turnstone_domain::{GameId, text};
use turnstone_rpc::services::notebook_service::*;

use super::{Notebooks, store};
use crate::{games::own_game, play::Decide, referee};

impl NotebookService for Notebooks {
    async fn get_notebook(&self, request: GetNotebook) -> Reply<GetNotebook> {
        let (game, color) = own_game(&self.database, &request, &request.game_id).await?;
        Ok(v1::GetNotebookResponse {
            note: store::note(&self.database, game.player(color), game.id).await?,
            conditional_moves: game.plan_of(color),
            ply: game.play.moves().len() as i32,
        })
    }

    async fn set_note(&self, request: SetNote) -> Reply<SetNote> {
        let (game, color) = own_game(&self.database, &request, &request.game_id).await?;
        let note = text::paragraphs("A note", &request.note, 0..=10_000)?;
        store::set_note(&self.database, game.player(color), game.id, note).await
    }

    async fn set_conditional_moves(
        &self,
        request: SetConditionalMoves,
    ) -> Reply<SetConditionalMoves> {
        let player = request.player()?;
        let delay = request.delay();
        let request = request.into_inner();
        let id = GameId::from_request(&request.game_id)?;
        let ply = referee::parse_ply(request.ply)?;
        let set_plan: Decide = Arc::new(move |game, requester| {
            let moves = &request.conditional_moves;
            game.set_plan(requester.by, moves, ply, request.takeback_count)
        });
        let (game, now) = self.play.change(id, player, delay, set_plan).await?;
        Ok(v1::SetConditionalMovesResponse {
            conditional_moves: game.plan_of(game.color_of(player)?),
            game: Some(self.presenter.at(&game, now).await),
        })
    }
}
