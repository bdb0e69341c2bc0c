//! Draws and takebacks. A game keeps every offer, so that a late retry can be told from a new one.

use std::time::Duration;

use prost::Message;
use turnstone_api::v1::{self, EndReason, ErrorReason, OfferKind};
use turnstone_domain::{
    Error, OrRefuse, Refuse, RequestId, Result, TimeBudget, Timestamp, variant,
};
use turnstone_rules_core::Color;

use super::{Attempt, Effect, End, Game, Plan};
use crate::game_time::{GameTime, Now};

const MOST_OFFERS_EACH: usize = 25;

/// Stored as protobuf, so a tag never changes its meaning. An offer's id is its place, from 1.
#[derive(Clone, PartialEq, Message)]
pub struct Offers {
    #[prost(message, repeated, tag = "1")]
    all: Vec<Offer>,
    /// The milliseconds that each ply added to a capped clock, in a game that allows takebacks.
    #[prost(uint64, repeated, tag = "2")]
    gains: Vec<u64>,
    /// When the side to move loses by a claim. A release that knows no claims drops it with any change.
    #[prost(int64, optional, tag = "3")]
    claim: Option<i64>,
}

#[derive(Clone, PartialEq, Message)]
struct Offer {
    #[prost(enumeration = "OfferKind", tag = "1")]
    kind: i32,
    #[prost(bool, tag = "2")]
    is_whites: bool,
    #[prost(enumeration = "Status", tag = "3")]
    status: i32,
    #[prost(string, tag = "4")]
    request_id: String,
    /// For a takeback: how many moves stay, and those that go.
    #[prost(uint32, tag = "5")]
    kept: u32,
    #[prost(string, repeated, tag = "6")]
    undone: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
enum Status {
    Standing = 0,
    Accepted = 1,
    Dropped = 2,
}

impl Offer {
    fn maker(&self) -> Color {
        if self.is_whites {
            Color::White
        } else {
            Color::Black
        }
    }
}

impl Offers {
    fn standing(&self) -> impl Iterator<Item = (usize, &Offer)> {
        self.all
            .iter()
            .enumerate()
            .filter(|(_, offer)| offer.status() == Status::Standing)
    }

    fn takebacks(&self) -> impl Iterator<Item = &Offer> {
        self.all.iter().filter(|offer| {
            offer.kind() == OfferKind::Takeback && offer.status() == Status::Accepted
        })
    }

    pub fn claim_due(&self) -> Option<GameTime> {
        self.claim.map(|millis| GameTime(Timestamp(millis)))
    }

    pub(super) fn set_claim_due(&mut self, due: Option<GameTime>) {
        self.claim = due.map(|due| due.0.into());
    }

    pub fn takeback_count(&self) -> i32 {
        self.takebacks().count() as i32
    }

    pub fn to_proto(&self) -> Vec<v1::Offer> {
        let offers = self.standing().map(|(index, offer)| v1::Offer {
            id: (index + 1).to_string(),
            kind: offer.kind,
            offered_by: variant::color_to_proto(Some(offer.maker())),
            plies: offer.undone.len() as i32,
        });
        offers.collect()
    }

    fn index_of(&self, id: &str) -> Result<usize> {
        if id.is_empty() {
            return Err(Error::invalid_field(
                "The offer id is missing. `Game.offers` has it.",
            ));
        }
        let index = id
            .parse::<usize>()
            .ok()
            .and_then(|number| number.checked_sub(1));
        index
            .filter(|&index| index < self.all.len())
            .or_refuse(ErrorReason::OfferNotFound, "This game has no such offer.")
    }

    fn lapse(&mut self, lapses: impl Fn(&Offer) -> bool) {
        for offer in &mut self.all {
            if offer.status() == Status::Standing && lapses(offer) {
                offer.set_status(Status::Dropped);
            }
        }
    }

    pub(super) fn lapse_on_move_by(&mut self, mover: Color) {
        self.claim = None;
        self.lapse(|offer| offer.kind() == OfferKind::Takeback || offer.maker() != mover);
    }

    pub(super) fn lapse_all(&mut self) {
        self.claim = None;
        self.lapse(|_| true);
    }

    pub(super) fn refuse_from_before_a_takeback(&self, attempt: Attempt) -> Result<()> {
        let was_undone = |ply: usize| {
            self.takebacks().any(|offer| {
                let undone = ply
                    .checked_sub(offer.kept as usize)
                    .and_then(|index| offer.undone.get(index));
                undone == Some(&attempt.wanted.to_string())
            })
        };
        let sentence = match attempt.takebacks {
            Some(seen) if seen != self.takeback_count() => {
                "Moves have been taken back since. Read the game again."
            }
            None if attempt.ply.is_some_and(was_undone) => {
                "This move was taken back. To play it again, send the game's takeback_count with it."
            }
            _ => return Ok(()),
        };
        ErrorReason::StalePly.refuse(sentence)
    }
}

impl Game {
    pub fn offer(
        &mut self,
        maker: Color,
        kind: OfferKind,
        request_id: Option<&RequestId>,
        now: Now,
    ) -> Result<Effect> {
        let request_id = request_id.map_or("", RequestId::as_str);
        let own: Vec<_> = self
            .offers
            .all
            .iter()
            .filter(|offer| offer.maker() == maker)
            .collect();
        if let Some(first) = own
            .iter()
            .find(|offer| !request_id.is_empty() && offer.request_id == request_id)
        {
            let is_same = first.kind() == kind;
            return RequestId::repeat(Effect::Repeated, is_same);
        }
        self.running_turn()?;
        let mut offer = Offer {
            kind: kind.into(),
            is_whites: maker == Color::White,
            request_id: request_id.to_owned(),
            ..Offer::default()
        };
        let standing = self
            .offers
            .standing()
            .find(|(_, other)| other.kind() == kind);
        match standing.map(|(index, other)| (index, other.maker() == maker)) {
            Some((_, true)) => return Ok(Effect::Repeated),
            Some((index, false)) if kind == OfferKind::Draw => {
                self.offers.all.push(offer);
                return Ok(self.carry_out(index, now));
            }
            Some(_) => {
                let sentence = "Your opponent has asked for a takeback. Answer that first.";
                return ErrorReason::OfferPending.refuse(sentence);
            }
            None if own.len() >= MOST_OFFERS_EACH => {
                let sentence = format!(
                    "You have made {MOST_OFFERS_EACH} offers in this game, which is the most."
                );
                return ErrorReason::TooManyOffers.refuse(sentence);
            }
            None => {}
        }
        if kind == OfferKind::Takeback {
            let kept = self.plies_before_last_move_of(maker)?;
            offer.kept = kept as u32;
            offer.undone = self.play.moves()[kept..]
                .iter()
                .map(ToString::to_string)
                .collect();
        }
        self.offers.all.push(offer);
        Ok(Effect::Changed)
    }

    fn plies_before_last_move_of(&self, mover: Color) -> Result<usize> {
        if self.terms.rated {
            return ErrorReason::CannotTakeBack
                .refuse("A move in a rated game cannot be taken back.");
        }
        self.play.ply_of_last_choice(mover).or_refuse(
            ErrorReason::CannotTakeBack,
            "You have no move to take back.",
        )
    }

    pub fn accept_offer(&mut self, accepter: Color, id: &str, now: Now) -> Result<Effect> {
        let index = self.offers.index_of(id)?;
        let offer = &self.offers.all[index];
        if offer.maker() == accepter {
            return ErrorReason::OwnOffer.refuse("Only your opponent can accept your offer.");
        }
        match offer.status() {
            Status::Standing => Ok(self.carry_out(index, now)),
            Status::Accepted => Ok(Effect::Repeated),
            Status::Dropped => {
                self.running_turn()?;
                ErrorReason::OfferClosed.refuse("This offer no longer stands.")
            }
        }
    }

    pub fn decline_offer(&mut self, id: &str) -> Result<Effect> {
        let index = self.offers.index_of(id)?;
        let offer = &mut self.offers.all[index];
        match offer.status() {
            Status::Standing => {
                offer.set_status(Status::Dropped);
                Ok(Effect::Changed)
            }
            Status::Dropped => Ok(Effect::Repeated),
            Status::Accepted => ErrorReason::OfferClosed.refuse("This offer has been accepted."),
        }
    }

    fn carry_out(&mut self, index: usize, now: Now) -> Effect {
        let offer = &mut self.offers.all[index];
        offer.set_status(Status::Accepted);
        let kept = offer.kept as usize;
        match offer.kind() {
            OfferKind::Takeback => self.take_back(kept, now),
            _ => self.finish(End::new(EndReason::Agreement, None, now), now.game),
        }
        Effect::Changed
    }

    /// Remembers what the latest move added to its clock, where a cap may have cut the increment.
    pub(super) fn note_gain(&mut self, gain: Duration) {
        if !self.terms.rated
            && matches!(
                self.terms.time_control.budget,
                TimeBudget::Fischer { cap: Some(_), .. }
            )
        {
            self.offers.gains.resize(self.play.moves().len() - 1, 0);
            self.offers.gains.push(gain.as_millis() as u64);
        }
    }

    /// Time spent stays spent. A Fischer clock gives back what the undone move earned, though not so
    /// far that the takeback loses the game.
    fn take_back(&mut self, kept: usize, now: Now) {
        self.charge_clock(now.game);
        match self.terms.time_control.budget {
            TimeBudget::PerMove(each) => self.clocks = [each; 2],
            TimeBudget::Fischer { increment, cap, .. } => {
                for ply in kept..self.play.moves().len() {
                    let gain = match cap {
                        Some(_) => {
                            Duration::from_millis(self.offers.gains.get(ply).copied().unwrap_or(0))
                        }
                        None => increment,
                    };
                    let clock = &mut self.clocks[self.play.mover_at(ply).index()];
                    *clock = clock.saturating_sub(gain).max(gain.min(*clock));
                }
            }
        }
        self.play = self.play.up_to(kept);
        self.move_times.start_turn(kept);
        self.offers.gains.truncate(kept);
        self.offers.lapse_all();
        self.plan = Plan::default();
    }
}
