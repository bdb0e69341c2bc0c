//! What a move, a resignation and a deadline do to a game.

mod claims;
mod clocks;
mod move_times;
mod offers;
mod plan;
mod progress;
mod weekends;

use std::time::Duration;

use turnstone_api::v1::{EndReason, ErrorReason, Origin};
use turnstone_domain::{
    Error, GameId, OrRefuse, PlayerId, Refuse, RequestId, Result, TimeControl, Timestamp,
};
use turnstone_rules_core::{self as rules, Color, Move, Position};

use crate::{
    game_time::{GameTime, Now},
    referee,
};

pub use clocks::{REMINDER_GRACE, warning_time};
pub use move_times::MoveTimes;
pub use offers::Offers;
pub use plan::Plan;
pub use progress::{Progress, Unreplayed};
pub use weekends::Calendar;

/// What is settled when two players are paired.
#[derive(Debug, Clone, Copy)]
pub struct Terms {
    pub players: [PlayerId; 2],
    pub time_control: TimeControl,
    pub rated: bool,
    pub origin: Origin,
    pub abortable: bool,
    /// Whether a first move may be due before the clock is empty.
    pub limits_first_moves: bool,
    /// The side that a draw sends through, in a knockout.
    pub draw_favors: Option<Color>,
}

#[derive(Debug, Clone)]
pub struct Game<P = rules::Game> {
    pub id: GameId,
    pub terms: Terms,
    /// Its ladder or tournament, or empty.
    pub origin_id: String,
    /// An integration's id for it, or empty.
    pub reference: String,
    pub created_at: Timestamp,
    /// Rises with every write, and `version` with those that everyone may see.
    pub revision: i32,
    pub version: i32,
    pub play: P,
    /// What each clock held when the turn began, or when the game ended.
    pub clocks: [Duration; 2],
    pub turn_began_at: GameTime,
    /// Of the present turn, if the game pauses on weekends.
    pub calendar: Option<Calendar>,
    pub move_times: MoveTimes,
    /// A side's clock stands still until then.
    pub away_until: [Option<GameTime>; 2],
    pub offers: Offers,
    /// Of the side that is not to move.
    pub plan: Plan,
    pub end: Option<End>,
    pub is_annulled: bool,
}

#[derive(Debug, Clone)]
pub struct End {
    pub at: Timestamp,
    pub reason: EndReason,
    pub winner: Option<Color>,
    /// The side that left, or ran out of time.
    pub by: Option<Color>,
    pub timed_out: bool,
    /// The server resigned for the player. It is not stored, since only the event of the end needs it.
    pub is_imposed: bool,
    /// Of the resignation or abort, so that it can be repeated.
    pub request_id: Option<RequestId>,
}

/// Whether a request changed the game, or had been carried out before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Changed,
    /// In a way that only the caller may see.
    Hidden,
    Repeated,
}

/// How an admin or an integration ends a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// With the winner, or `None` for a draw.
    Result(Option<Color>),
    Abort,
}

/// A move, and what its sender knew of the game.
#[derive(Debug, Clone, Copy)]
pub struct Attempt {
    pub wanted: Move,
    pub ply: Option<usize>,
    pub takebacks: Option<i32>,
    pub think_time: Option<Duration>,
}

impl<P: Progress> Game<P> {
    pub fn player(&self, color: Color) -> PlayerId {
        self.terms.players[color.index()]
    }

    pub fn color_of(&self, player: PlayerId) -> Result<Color> {
        let color = Color::ALL
            .into_iter()
            .find(|&color| self.player(color) == player);
        color.or_refuse(
            ErrorReason::NotYourGame,
            "You are not a player in this game.",
        )
    }

    /// The side to move, while the game runs.
    pub fn turn(&self) -> Option<Color> {
        self.end.is_none().then(|| self.play.next_mover())
    }

    pub fn waiting_on(&self) -> Option<PlayerId> {
        self.turn().map(|turn| self.player(turn))
    }

    /// The side to move, or the refusal for a game that has ended.
    fn running_turn(&self) -> Result<Color> {
        self.turn()
            .or_refuse(ErrorReason::GameOver, "The game is over.")
    }

    pub fn have_both_moved(&self) -> bool {
        self.play.plies() >= 2
    }

    /// Ends the game if its deadline lies before `judged_at`, and tells whether it did.
    pub fn end_if_overdue(&mut self, judged_at: GameTime, now: Now) -> bool {
        let due = self.turn().zip(self.deadline());
        let Some((loser, deadline)) = due.filter(|_| self.is_overdue(judged_at)) else {
            return false;
        };
        let reason = match self.offers.claim_due() {
            Some(_) => EndReason::Abandonment,
            None => EndReason::Timeout,
        };
        let mut end = self.loss(loser, reason, now);
        end.timed_out = true;
        self.finish(end, deadline);
        true
    }

    fn loss(&self, loser: Color, reason: EndReason, now: Now) -> End {
        let (reason, winner) = match (self.have_both_moved(), self.terms.abortable) {
            (true, _) => (reason, Some(!loser)),
            (false, true) => (EndReason::Aborted, None),
            (false, false) => (EndReason::Forfeit, Some(!loser)),
        };
        End {
            by: Some(loser),
            ..End::new(reason, winner, now)
        }
    }

    fn finish(&mut self, end: End, clocks_stop_at: GameTime) {
        self.charge_clock(clocks_stop_at);
        self.away_until = [None; 2];
        self.offers.lapse_all();
        self.plan = Plan::default();
        self.end = Some(end);
    }
}

impl Game {
    pub fn new(id: GameId, terms: Terms, start: Position, now: Now) -> Self {
        let mut play = rules::Game::new(start);
        play.pass_if_forced();
        Self {
            id,
            terms,
            origin_id: String::new(),
            reference: String::new(),
            created_at: now.real,
            revision: 1,
            version: 1,
            move_times: MoveTimes::new(play.moves().len()),
            play,
            clocks: [terms.time_control.initial(); 2],
            turn_began_at: now.game,
            calendar: terms
                .time_control
                .pauses_on_weekends
                .then(|| Calendar::at(now)),
            away_until: [None; 2],
            offers: Offers::default(),
            plan: Plan::default(),
            end: None,
            is_annulled: false,
        }
    }

    pub fn changes_ratings(&self) -> bool {
        let counts = |end: &End| end.reason != EndReason::Aborted;
        self.terms.rated && self.end.as_ref().is_some_and(counts) && self.have_both_moved()
    }

    fn refuse_other_ply(&self, ply: Option<usize>) -> Result<()> {
        let present = self.play.moves().len();
        match ply.filter(|&ply| ply != present) {
            Some(_) => ErrorReason::StalePly.refuse(format!(
                "The game has changed since you last saw it. Its count of moves is now {present}."
            )),
            None => Ok(()),
        }
    }

    /// The mover is charged until the move `arrived`, and the opponent only from `now`, so neither
    /// pays for the server's slowness.
    pub fn make_move(
        &mut self,
        mover: Color,
        attempt: Attempt,
        arrived: GameTime,
        now: Now,
    ) -> Result<Effect> {
        let is_there = |ply| {
            self.play.mover_at(ply) == mover && self.play.moves().get(ply) == Some(&attempt.wanted)
        };
        if attempt.ply.is_some_and(is_there) {
            return Ok(Effect::Repeated);
        }
        let turn = self.running_turn()?;
        self.refuse_other_ply(attempt.ply)?;
        self.offers.refuse_from_before_a_takeback(attempt)?;
        if turn != mover {
            return ErrorReason::NotYourTurn.refuse("It is your opponent's turn.");
        }
        let plan = std::mem::take(&mut self.plan);
        let sent = GameTime(arrived.0 - self.lag_credit(attempt.think_time, arrived));
        self.advance(mover, attempt.wanted, sent, now)?;
        self.play_replies(!mover, plan, attempt.wanted, now)
            .map_err(Error::fault)?;
        Ok(Effect::Changed)
    }

    /// Plays the moves after `last` that nobody has to send: the planned replies, and forced passes.
    fn play_replies(
        &mut self,
        planner: Color,
        mut plan: Plan,
        mut last: Move,
        now: Now,
    ) -> Result<()> {
        while let Some(turn) = self.turn() {
            let mut next = self.play.must_pass().then_some(Move::Pass);
            if turn == planner {
                let (reply, rest) = plan.answer(last).unzip();
                (next, plan) = (reply.or(next), rest.unwrap_or_default());
            }
            let Some(next) = next else {
                self.plan = plan;
                break;
            };
            self.advance(turn, next, now.game, now)?;
            last = next;
        }
        Ok(())
    }

    fn advance(&mut self, mover: Color, wanted: Move, arrived: GameTime, now: Now) -> Result<()> {
        let left = self.remaining(mover, arrived);
        referee::play(&mut self.play, wanted, "The move")?;
        self.move_times
            .book(self.clocks[mover.index()].saturating_sub(left));
        self.move_times.start_turn(self.play.moves().len());
        self.clocks[mover.index()] = self.terms.time_control.after_move(left);
        self.note_gain(self.clocks[mover.index()].saturating_sub(left));
        self.turn_began_at = now.game;
        self.calendar = self.calendar.map(|_| Calendar::at(now));
        // A side that had to pass has had no time to answer an offer.
        if wanted != Move::Pass {
            self.offers.lapse_on_move_by(mover);
        }
        if let Some(outcome) = self.play.outcome() {
            let end = End::new(referee::end_reason(outcome), outcome.winner(), now);
            self.finish(end, now.game);
        }
        Ok(())
    }

    pub fn resign(
        &mut self,
        loser: Color,
        request_id: Option<RequestId>,
        now: Now,
    ) -> Result<Effect> {
        let is_repeat = |end: &End| {
            request_id.is_some() && end.request_id == request_id && end.by == Some(loser)
        };
        if self.end.as_ref().is_some_and(is_repeat) {
            return Ok(Effect::Repeated);
        }
        self.running_turn()?;
        let loss = self.loss(loser, EndReason::Resignation, now);
        self.finish(End { request_id, ..loss }, now.game);
        Ok(Effect::Changed)
    }

    /// Resigns for a player who has left a tournament or the site, unless the game is over.
    pub fn forfeit(&mut self, loser: Color, now: Now) -> Effect {
        if self.end.is_some() {
            return Effect::Repeated;
        }
        self.finish(
            End {
                is_imposed: true,
                ..self.loss(loser, EndReason::Resignation, now)
            },
            now.game,
        );
        Effect::Changed
    }

    pub fn adjudicate(&mut self, verdict: Verdict, now: Now) -> Result<Effect> {
        let end = match verdict {
            Verdict::Result(winner) => End::new(EndReason::Adjudication, winner, now),
            Verdict::Abort => End::new(EndReason::Aborted, None, now),
        };
        if self
            .end
            .as_ref()
            .is_some_and(|own| (own.reason, own.winner) == (end.reason, end.winner))
        {
            return Ok(Effect::Repeated);
        }
        self.running_turn()?;
        if verdict == Verdict::Abort
            && matches!(self.terms.origin, Origin::Ladder | Origin::Tournament)
        {
            let sentence = "A ladder's or a tournament's game needs a result.";
            return ErrorReason::CannotAbort.refuse(sentence);
        }
        self.finish(end, now.game);
        Ok(Effect::Changed)
    }

    /// A resignation that is refused unless it would count for nothing.
    pub fn abort(
        &mut self,
        leaver: Color,
        request_id: Option<RequestId>,
        now: Now,
    ) -> Result<Effect> {
        let sentence = match (self.terms.abortable, self.have_both_moved()) {
            (false, _) if self.end.is_none() => {
                "This game cannot be aborted. Resigning would lose it."
            }
            (_, true) if self.end.is_none() => "Both sides have moved, so it is too late to abort.",
            _ => return self.resign(leaver, request_id, now),
        };
        ErrorReason::CannotAbort.refuse(sentence)
    }
}

impl End {
    fn new(reason: EndReason, winner: Option<Color>, now: Now) -> Self {
        Self {
            at: now.real,
            reason,
            winner,
            by: None,
            timed_out: false,
            is_imposed: false,
            request_id: None,
        }
    }
}

#[cfg(test)]
pub mod tests;
