//! The engine's view of one position, for an analysis board.

use std::{sync::Arc, time::Duration};

use turnstone_api::{internal::v1::CheckLineRequest, v1};
use turnstone_domain::{PlayerId, Result, variant};
use turnstone_engine::Limits;
use turnstone_rpc::Mesh;

use crate::{reviews, waiting::Waiting, worker_pool::WorkerPool};

const THINKING_TIME: Duration = Duration::from_millis(400);

pub struct Evaluations {
    pub mesh: Mesh,
    pub workers: Arc<WorkerPool>,
    pub waiting: Waiting,
}

impl Evaluations {
    pub async fn evaluate(
        &self,
        player: PlayerId,
        request: v1::EvaluatePositionRequest,
    ) -> Result<v1::EvaluatePositionResponse> {
        let _place = self.waiting.enter(player, "an evaluation")?;
        let check = CheckLineRequest {
            player_id: player.to_string(),
            variant: request.variant,
            start_position: request.start_position.clone(),
            moves: request.moves,
        };
        let line = variant::replay(&v1::Game {
            variant: request.variant,
            start_position: request.start_position,
            moves: self.mesh.call(check).await?.moves,
            ..Default::default()
        })?;
        let search = self
            .workers
            .run(reviews::WANTED_WITHIN, move |engine, share| {
                engine.analyse(&line, Limits::time(THINKING_TIME.min(share)))
            });
        Ok(search
            .await?
            .map_or_else(Default::default, |found| v1::EvaluatePositionResponse {
                score: Some(reviews::score(found.score)),
                best_line: found.line.iter().map(ToString::to_string).collect(),
                depth: found.depth.into(),
            }))
    }
}
