use futures_util::StreamExt;
use turnstone_api::v1::{self, read_records_request::Source};
use turnstone_domain::{Error, GameId, PlayerId, variant};
use turnstone_rpc::services::record_service::*;
use turnstone_rules_core::{Color, Diagram, Square, record};

use super::{Records, export, preview, read};
use crate::{games::store, referee};

impl RecordService for Records {
    async fn export_game(&self, request: ExportGame) -> Reply<ExportGame> {
        let id = GameId::from_request(&request.game_id)?;
        let game = store::game(&self.database, id).await?;
        let document = Some(v1::Document {
            content_type: "text/plain; charset=utf-8".into(),
            text: export(&game, &self.directory.names(game.terms.players).await),
            ..Default::default()
        });
        Ok(v1::ExportGameResponse { document })
    }

    async fn export_games(&self, request: ExportGames) -> Reply<ExportGames> {
        let player = request.named_player(&request.player_id)?;
        self.directory.facts(player).await?;
        Ok(self.export_all(player).boxed())
    }

    async fn read_records(&self, request: ReadRecords) -> Reply<ReadRecords> {
        let v1::ReadRecordsRequest { source, variant } = request.into_inner();
        let variant = variant::from_filter(variant)?;
        // A megabyte of moves takes long. The permit goes with the work, which runs on if the caller leaves.
        let permit = self.readers.clone().acquire_owned().await;
        let reading = turnstone_scheduler::spawn_blocking(move || {
            let _permit = permit;
            let text = match source {
                Some(Source::Text(text)) => text,
                Some(Source::File(bytes)) => record::decode(&bytes),
                None => String::new(),
            };
            read(&text, variant)
        });
        let reply = reading.await.map_err(Error::fault)?;
        if reply.results.is_empty() {
            let sentence = "There is no game in this text. Moves look like a2a3, f5 or 11-15.";
            return Err(Error::invalid_field(sentence));
        }
        Ok(reply)
    }

    async fn draw_preview(&self, request: DrawPreview) -> Reply<DrawPreview> {
        let play = match PlayerId::from_optional(&request.player_id)? {
            Some(player) => self.last_game(player).await?,
            None => {
                store::game(&self.database, GameId::from_request(&request.game_id)?)
                    .await?
                    .play
            }
        };
        let document = Some(v1::Document {
            content_type: "image/png".into(),
            data: preview::png(&play).map_err(Error::fault)?,
            ..Default::default()
        });
        Ok(v1::DrawPreviewResponse { document })
    }

    async fn explore_opening(&self, request: ExploreOpening) -> Reply<ExploreOpening> {
        let play =
            referee::replay_request(request.variant, &request.start_position, &request.moves)?;
        let moves = self.openings.moves_from(play.position()).await?;
        Ok(v1::ExploreOpeningResponse { moves })
    }

    async fn draw_position(&self, request: DrawPosition) -> Reply<DrawPosition> {
        let play = referee::replay_request(request.variant, &request.position, &request.moves)?;
        let selected = (!request.selected_square.is_empty())
            .then(|| request.selected_square.parse::<Square>());
        let selected = selected.transpose().map_err(|cause| {
            Error::invalid_field(format!("The selected square cannot be read: {cause}."))
        })?;
        let viewer = variant::color_from_request(request.viewer)?.unwrap_or(Color::Black);
        let document = Some(v1::Document {
            content_type: "image/svg+xml".into(),
            text: Diagram::of_game(&play, viewer, selected).svg(),
            ..Default::default()
        });
        Ok(v1::DrawPositionResponse { document })
    }
}
