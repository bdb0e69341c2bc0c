//! What a move, a resignation and a deadline do to a game.

use std::time::Duration;

use turnstone_api::v1::{EndReason, ErrorReason, Origin};
use turnstone_rules_core::{self as rules, Color, Move, Position};
use turnstone_service_kit::{
    Error, GameId, OrRefuse, PlayerId, RequestId, Result, Speed, TimeControl, Timestamp,
};

use crate::{
    game_time::{GameTime, Now},
    referee,
};

const LIVE_FIRST_MOVE: Duration = Duration::from_secs(30);

/// What is settled when two players are paired.
#[derive(Debug, Clone, Copy)]
pub struct Terms {
    pub players: [PlayerId; 2],
    pub time_control: TimeControl,
    pub rated: bool,
    pub origin: Origin,
    pub abortable: bool,
}

#[derive(Debug, Clone)]
pub struct Game {
    pub id: GameId,
    pub terms: Terms,
    pub created_at: Timestamp,
    pub version: i32,
    pub play: rules::Game,
    /// What each clock held when the turn began, or when the game ended.
    pub clocks: [Duration; 2],
    pub turn_began_at: GameTime,
    pub end: Option<End>,
}

#[derive(Debug, Clone)]
pub struct End {
    pub at: Timestamp,
    pub reason: EndReason,
    pub winner: Option<Color>,
    /// Of the resignation, so that it can be repeated.
    pub request_id: Option<RequestId>,
}

/// Whether a request changed the game, or had been carried out before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Changed,
    Repeated,
}

impl Game {
    pub fn new(id: GameId, terms: Terms, start: Position, now: Now) -> Self {
        Self {
            id,
            terms,
            created_at: now.real,
            version: 1,
            play: rules::Game::new(start),
            clocks: [terms.time_control.initial(); 2],
            turn_began_at: now.game,
            end: None,
        }
    }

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
        self.end.is_none().then(|| self.play.position().turn())
    }

    fn have_both_moved(&self) -> bool {
        self.play.moves().len() >= 2
    }

    pub fn deadline(&self) -> Option<GameTime> {
        let clock = self.clocks[self.turn()?.index()];
        let is_hurried = self.terms.time_control.speed() == Speed::Live && !self.have_both_moved();
        Some(
            self.turn_began_at
                + if is_hurried {
                    clock.min(LIVE_FIRST_MOVE)
                } else {
                    clock
                },
        )
    }

    pub fn remaining(&self, color: Color, now: GameTime) -> Duration {
        let running = if self.turn() == Some(color) {
            now.since(self.turn_began_at)
        } else {
            Duration::ZERO
        };
        self.clocks[color.index()].saturating_sub(running)
    }

    pub fn changes_ratings(&self) -> bool {
        let counts = |end: &End| !matches!(end.reason, EndReason::Aborted | EndReason::Forfeit);
        self.terms.rated && self.end.as_ref().is_some_and(counts)
    }

    /// The mover is charged until the move `arrived`, and the opponent only from `now`, so neither
    /// pays for the server's slowness.
    pub fn make_move(
        &mut self,
        mover: Color,
        attempt: Move,
        ply: Option<usize>,
        arrived: GameTime,
        now: Now,
    ) -> Result<Effect> {
        let moves = self.play.moves();
        if let Some(ply) = ply {
            let first = self.play.start().turn();
            let owner = if ply.is_multiple_of(2) { first } else { !first };
            if owner == mover && moves.get(ply) == Some(&attempt) {
                return Ok(Effect::Repeated);
            }
        }
        let turn = self.turn().ok_or_else(game_over)?;
        if let Some(ply) = ply.filter(|&ply| ply != moves.len()) {
            let sentence = format!(
                "The game is at ply {}, not {ply}. Read it again.",
                moves.len()
            );
            return Err(Error::new(ErrorReason::StalePly, sentence));
        }
        if turn != mover {
            return Err(Error::new(
                ErrorReason::NotYourTurn,
                "It is your opponent's turn.",
            ));
        }
        let left = self.remaining(mover, arrived);
        referee::play(&mut self.play, attempt, "The move")?;
        self.clocks[mover.index()] = self.terms.time_control.after_move(left);
        self.turn_began_at = now.game;
        self.end = self.play.outcome().map(|outcome| End {
            at: now.real,
            reason: referee::end_reason(outcome),
            winner: outcome.winner(),
            request_id: None,
        });
        Ok(Effect::Changed)
    }

    pub fn resign(
        &mut self,
        loser: Color,
        request_id: Option<RequestId>,
        now: Now,
    ) -> Result<Effect> {
        if let Some(end) = &self.end {
            let is_repeat =
                request_id.is_some() && end.request_id == request_id && end.winner != Some(loser);
            return if is_repeat {
                Ok(Effect::Repeated)
            } else {
                Err(game_over())
            };
        }
        self.clocks = Color::ALL.map(|color| self.remaining(color, now.game));
        self.end = Some(End {
            request_id,
            ..self.loss(loser, EndReason::Resignation, now)
        });
        Ok(Effect::Changed)
    }

    /// Ends the game if its deadline lies before `judged_at`, and tells whether it did.
    pub fn end_if_overdue(&mut self, judged_at: GameTime, now: Now) -> bool {
        let (Some(loser), Some(deadline)) = (self.turn(), self.deadline()) else {
            return false;
        };
        if deadline > judged_at {
            return false;
        }
        self.clocks[loser.index()] = self.remaining(loser, deadline);
        self.end = Some(self.loss(loser, EndReason::Timeout, now));
        true
    }

    fn loss(&self, loser: Color, reason: EndReason, now: Now) -> End {
        let (reason, winner) = match (self.have_both_moved(), self.terms.abortable) {
            (true, _) => (reason, Some(!loser)),
            (false, true) => (EndReason::Aborted, None),
            (false, false) => (EndReason::Forfeit, Some(!loser)),
        };
        End {
            at: now.real,
            reason,
            winner,
            request_id: None,
        }
    }
}

fn game_over() -> Error {
    Error::new(ErrorReason::GameOver, "The game is over.")
}

#[cfg(test)]
mod tests;
