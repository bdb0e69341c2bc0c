//! A claim against a player who has left a live game. It only starts a countdown, in game time and in the
//! game's row. So neither an outage nor a replica that is wrong about who is there can cost the game.

use std::time::Duration;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Refuse, Result};
use turnstone_rules_core::Color;

use super::{Effect, Game};
use crate::game_time::Now;

const SHORTEST_COUNTDOWN: Duration = Duration::from_secs(30);

impl Game {
    pub fn claim(&mut self, claimant: Color, opponent_is_gone: bool, now: Now) -> Result<Effect> {
        let due = now.game + SHORTEST_COUNTDOWN.max(2 * self.terms.time_control.pace());
        let sentence = match self.running_turn()? {
            _ if self.is_slow() => "Only a live game can be claimed.",
            _ if !self.have_both_moved() => "A game can be claimed once both sides have moved.",
            turn if turn == claimant => "It is your turn. Move first.",
            _ if self.offers.claim_due().is_some() => return Ok(Effect::Repeated),
            _ if !opponent_is_gone => "Your opponent does not seem to have left.",
            _ if Some(due) >= self.deadline() => {
                "Your opponent's clock will run out sooner than a claim would."
            }
            _ => {
                self.offers.set_claim_due(Some(due));
                return Ok(Effect::Changed);
            }
        };
        ErrorReason::CannotClaim.refuse(sentence)
    }

    pub fn contest_claim(&mut self) -> Effect {
        if self.offers.claim_due().is_none() {
            return Effect::Repeated;
        }
        self.offers.set_claim_due(None);
        Effect::Changed
    }
}
