use turnstone_api::v1;
use turnstone_domain::variant;
use turnstone_rpc::services::rules_service::*;
use turnstone_rules_core::{Color, Position, Variant};

use crate::{present, referee};

pub struct RulesHandler;

impl RulesService for RulesHandler {
    async fn ping(&self, _: Ping) -> Reply<Ping> {
        Ok(())
    }

    async fn list_variants(&self, _: ListVariants) -> Reply<ListVariants> {
        let variants = Variant::ALL.iter().map(|&variant| v1::VariantInfo {
            variant: variant::to_proto(variant),
            code: variant.code().into(),
            name: variant.name().into(),
            size: variant.size().into(),
            start_position: Position::start(variant).to_string(),
            black_shaded_ranks: variant.shaded_ranks(Color::Black).map(i32::from).into(),
            white_shaded_ranks: variant.shaded_ranks(Color::White).map(i32::from).into(),
        });
        Ok(v1::ListVariantsResponse {
            variants: variants.collect(),
        })
    }

    async fn validate_moves(&self, request: ValidateMoves) -> Reply<ValidateMoves> {
        let variant = variant::from_request(request.variant)?;
        let start = variant::position_from_request(variant, &request.start_position)?;
        let play = referee::replay(start, &request.moves)?;
        Ok(v1::ValidateMovesResponse {
            position: play.position().to_string(),
            legal_moves: present::legal_moves(&play),
            outcome: play
                .outcome()
                .map(|end| present::outcome(&play, referee::end_reason(end), end.winner())),
            captured_squares: present::texts(play.last_captured().iter()),
            turn: variant::color_to_proto(Some(play.position().turn())),
        })
    }
}
