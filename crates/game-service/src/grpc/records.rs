use futures_util::{StreamExt, TryStreamExt};
use tonic::{Request, Response, Status};
use turnstone_api::v1::{self, read_records_request::Source, record_service_server::RecordService};
use turnstone_domain::{Error, GameId, variant};
use turnstone_rpc::{Caller, Reply, ResponseStream};
use turnstone_rules_core::{Color, Diagram, Square, record};

use crate::{Games, records, referee, store};

#[tonic::async_trait]
impl RecordService for Games {
    async fn export_game(
        &self,
        request: Request<v1::ExportGameRequest>,
    ) -> Reply<v1::ExportGameResponse> {
        let game = store::game(
            &self.context.database,
            GameId::from_request(&request.get_ref().game_id)?,
        )
        .await?;
        let text = records::export(
            &game,
            &self.context.directory.names(game.terms.players).await,
        );
        let document = v1::Document {
            content_type: "text/plain; charset=utf-8".into(),
            text,
        };
        Ok(Response::new(v1::ExportGameResponse {
            document: Some(document),
        }))
    }

    type ExportGamesStream = ResponseStream<v1::ExportGamesResponse>;

    async fn export_games(
        &self,
        request: Request<v1::ExportGamesRequest>,
    ) -> Reply<Self::ExportGamesStream> {
        let player = Caller::or_named(&request, &request.get_ref().player_id)?;
        self.context.directory.facts(player).await?;
        Ok(Response::new(
            self.clone()
                .export_all(player)
                .map_err(Status::from)
                .boxed(),
        ))
    }

    async fn read_records(
        &self,
        request: Request<v1::ReadRecordsRequest>,
    ) -> Reply<v1::ReadRecordsResponse> {
        let v1::ReadRecordsRequest { source, variant } = request.into_inner();
        let variant = variant::from_filter(variant)?;
        // A megabyte of moves takes long enough to hold up other players' calls.
        let turn = self
            .record_readers
            .clone()
            .try_acquire_owned()
            .map_err(|_| Error::overloaded())?;
        let reading = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let text = match source {
                Some(Source::Text(text)) => text,
                Some(Source::File(bytes)) => record::decode(&bytes),
                None => String::new(),
            };
            records::read(&text, variant)
        });
        let reply = reading.await.map_err(Error::fault)?;
        if reply.results.is_empty() {
            return Err(Error::invalid_field(
                "There is no game in this text. Moves look like a2a3 or a2-a3.",
            )
            .into());
        }
        Ok(Response::new(reply))
    }

    async fn draw_position(
        &self,
        request: Request<v1::DrawPositionRequest>,
    ) -> Reply<v1::DrawPositionResponse> {
        let request = request.into_inner();
        let start = variant::position_from_request(
            variant::from_request(request.variant)?,
            &request.position,
        )?;
        let play = referee::replay(start, &request.moves)?;
        let selected = (!request.selected_square.is_empty())
            .then(|| request.selected_square.parse::<Square>());
        let selected = selected.transpose().map_err(|cause| {
            Error::invalid_field(format!("The selected square cannot be read: {cause}."))
        })?;
        let viewer = variant::color_from_request(request.viewer)?.unwrap_or(Color::Black);
        let diagram = Diagram::of_game(&play, viewer, selected);
        let document = v1::Document {
            content_type: "image/svg+xml".into(),
            text: diagram.svg(),
        };
        Ok(Response::new(v1::DrawPositionResponse {
            document: Some(document),
        }))
    }
}
