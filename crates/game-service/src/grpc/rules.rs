use turnstone_api::v1;
use turnstone_domain::variant;
use turnstone_rpc::services::rules_service::*;
use turnstone_rules_core::Variant;

use crate::{descriptions, present, referee};

pub struct RulesHandler;

impl RulesService for RulesHandler {
    async fn ping(&self, _: Ping) -> Reply<Ping> {
        Ok(())
    }

    async fn list_variants(&self, _: ListVariants) -> Reply<ListVariants> {
        let variants = Variant::ALL.iter().copied().map(descriptions::info);
        Ok(v1::ListVariantsResponse {
            variants: variants.collect(),
        })
    }

    async fn get_rules(&self, request: GetRules) -> Reply<GetRules> {
        Ok(descriptions::rules(variant::from_request(request.variant)?))
    }

    async fn validate_moves(&self, request: ValidateMoves) -> Reply<ValidateMoves> {
        let play =
            referee::replay_request(request.variant, &request.start_position, &request.moves)?;
        let mut position = *play.start();
        let steps = play
            .moves()
            .iter()
            .filter(|_| request.with_steps)
            .map(|&played| present::step(&mut position, played));
        let legal_moves = play.legal_moves();
        let effects = legal_moves
            .iter()
            .filter(|_| request.with_effects)
            .map(|&legal| present::step(&mut play.position().clone(), legal));
        let mut effects = effects.collect::<Result<Vec<_>, _>>()?;
        effects.sort_unstable_by(|one, other| one.r#move.cmp(&other.r#move));
        Ok(v1::ValidateMovesResponse {
            steps: steps.collect::<Result<_, _>>()?,
            effects,
            position: play.position().to_string(),
            legal_moves: present::legal_moves(&play),
            outcome: play
                .outcome()
                .map(|end| present::outcome(&play, referee::end_reason(end), end.winner())),
            capture_required: present::capture_required(&play),
            captured_squares: present::texts(play.last_captured().iter()),
            turn: variant::color_to_proto(Some(play.position().turn())),
        })
    }
}
