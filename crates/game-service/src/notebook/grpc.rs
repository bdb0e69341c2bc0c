use std::sync::Arc;

use tonic::{Request, Response};
use turnstone_api::v1::{self, notebook_service_server::NotebookService};
use turnstone_domain::{GameId, text};
use turnstone_rpc::{Caller, Reply, mesh::delay_of};

use super::{Notebooks, store};
use crate::{games::grpc::own_game, play::Decide, referee};

#[tonic::async_trait]
impl NotebookService for Notebooks {
    async fn get_notebook(
        &self,
        request: Request<v1::GetNotebookRequest>,
    ) -> Reply<v1::GetNotebookResponse> {
        let (game, color) = own_game(&self.database, &request, &request.get_ref().game_id).await?;
        Ok(Response::new(v1::GetNotebookResponse {
            note: store::note(&self.database, game.player(color), game.id).await?,
            conditional_moves: game.plan_of(color),
            ply: game.play.moves().len() as i32,
        }))
    }

    async fn set_note(&self, request: Request<v1::SetNoteRequest>) -> Reply<v1::SetNoteResponse> {
        let (game, color) = own_game(&self.database, &request, &request.get_ref().game_id).await?;
        let note = text::paragraphs("A note", &request.get_ref().note, 0..=10_000)?;
        store::set_note(&self.database, game.player(color), game.id, note).await?;
        Ok(Response::new(v1::SetNoteResponse {}))
    }

    async fn set_conditional_moves(
        &self,
        request: Request<v1::SetConditionalMovesRequest>,
    ) -> Reply<v1::SetConditionalMovesResponse> {
        let player = Caller::of(&request)?.player;
        let delay = delay_of(&request);
        let fields = request.into_inner();
        let id = GameId::from_request(&fields.game_id)?;
        let ply = referee::parse_ply(fields.ply)?;
        let set_plan: Decide = Arc::new(move |game, requester| {
            let moves = &fields.conditional_moves;
            game.set_plan(requester.by, moves, ply, fields.takeback_count)
        });
        let (game, now) = self.play.change(id, player, delay, set_plan).await?;
        Ok(Response::new(v1::SetConditionalMovesResponse {
            conditional_moves: game.plan_of(game.color_of(player)?),
            game: Some(self.presenter.at(&game, now).await),
        }))
    }
}
