use tonic::{Request, Response};
use turnstone_api::v1::{self, rules_service_server::RulesService};
use turnstone_domain::variant;
use turnstone_rpc::Reply;
use turnstone_rules_core::{Color, Position, Variant};

use crate::{present, referee};

pub struct RulesHandler;

#[tonic::async_trait]
impl RulesService for RulesHandler {
    async fn ping(&self, _: Request<v1::PingRequest>) -> Reply<v1::PingResponse> {
        Ok(Response::new(v1::PingResponse {}))
    }

    async fn list_variants(
        &self,
        _: Request<v1::ListVariantsRequest>,
    ) -> Reply<v1::ListVariantsResponse> {
        let variants = Variant::ALL.iter().map(|&variant| v1::VariantInfo {
            variant: variant::to_proto(variant),
            code: variant.code().into(),
            name: variant.name().into(),
            size: variant.size().into(),
            start_position: Position::start(variant).to_string(),
            black_shaded_ranks: variant.shaded_ranks(Color::Black).map(i32::from).into(),
            white_shaded_ranks: variant.shaded_ranks(Color::White).map(i32::from).into(),
        });
        Ok(Response::new(v1::ListVariantsResponse {
            variants: variants.collect(),
        }))
    }

    async fn validate_moves(
        &self,
        request: Request<v1::ValidateMovesRequest>,
    ) -> Reply<v1::ValidateMovesResponse> {
        let request = request.into_inner();
        let variant = variant::from_request(request.variant)?;
        let start = variant::position_from_request(variant, &request.start_position)?;
        let play = referee::replay(start, &request.moves)?;
        Ok(Response::new(v1::ValidateMovesResponse {
            position: play.position().to_string(),
            legal_moves: present::legal_moves(&play),
            outcome: play
                .outcome()
                .map(|end| present::outcome(&play, referee::end_reason(end), end.winner())),
            captured_squares: present::texts(play.last_captured().iter()),
            turn: variant::color_to_proto(Some(play.position().turn())),
        }))
    }
}
