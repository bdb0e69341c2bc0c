//! How a game's clocks run, and stand still for a vacation or a weekend.

use std::time::Duration;

use turnstone_domain::{PlayerId, Speed, TimeControl};
use turnstone_rules_core::Color;

use super::Game;
use crate::game_time::GameTime;

const SHORTEST_FIRST_MOVE: Duration = Duration::from_secs(30);

/// A client may say anything of its lag, so this is also the most that lying gains.
const MOST_LAG_CREDIT: Duration = Duration::from_millis(500);

/// Someone who is at the board needs no mail.
pub const REMINDER_GRACE: Duration = Duration::from_mins(15);
const WARNING: Duration = Duration::from_hours(12);

/// When a player is mailed that `deadline` is near.
pub fn warning_time(deadline: GameTime, control: TimeControl) -> GameTime {
    GameTime(deadline.0 - WARNING.min(control.initial() / 2))
}

impl<P: super::Progress> Game<P> {
    pub fn is_slow(&self) -> bool {
        self.terms.time_control.speed() == Speed::Slow
    }

    fn clock_runs_from(&self, color: Color) -> GameTime {
        self.away_until[color.index()]
            .map_or(self.turn_began_at, |until| until.max(self.turn_began_at))
    }

    pub fn deadline(&self) -> Option<GameTime> {
        self.offers.claim_due().or_else(|| self.clock_deadline())
    }

    fn clock_deadline(&self) -> Option<GameTime> {
        let turn = self.turn()?;
        let from = self.clock_runs_from(turn);
        let clock = self.clocks[turn.index()];
        let left = clock.min(self.first_move_limit().unwrap_or(clock));
        Some(
            self.calendar
                .map_or(from + left, |calendar| calendar.after_weekdays(from, left)),
        )
    }

    /// What the server has counted of this turn, and the mover's client has not.
    pub(super) fn lag_credit(&self, think_time: Option<Duration>, arrived: GameTime) -> Duration {
        let lag =
            think_time.map(|thought| arrived.since(self.turn_began_at).saturating_sub(thought));
        lag.unwrap_or_default()
            .min(MOST_LAG_CREDIT)
            .min(self.terms.time_control.pace() / 10)
    }

    /// Spares a player the wait for a whole game's time, when the other never comes. A per-move clock
    /// is its own limit, and a takeback shows that both have come.
    fn first_move_limit(&self) -> Option<Duration> {
        let applies = self.terms.limits_first_moves
            && !self.is_slow()
            && !self.have_both_moved()
            && self.offers.takeback_count() == 0;
        applies.then(|| self.terms.time_control.pace().max(SHORTEST_FIRST_MOVE))
    }

    /// When the reminders' sweep should next look at a game that has just changed.
    pub fn first_reminder_check(&self) -> Option<GameTime> {
        let deadline = self.deadline().filter(|_| self.is_slow())?;
        let warning = warning_time(deadline, self.terms.time_control);
        Some((self.turn_began_at + REMINDER_GRACE).min(warning))
    }

    pub fn is_overdue(&self, judged_at: GameTime) -> bool {
        self.deadline()
            .is_some_and(|deadline| deadline <= judged_at)
    }

    pub fn remaining(&self, color: Color, now: GameTime) -> Duration {
        let clock = self.clocks[color.index()];
        if self.turn() != Some(color) {
            return clock;
        }
        let from = self.clock_runs_from(color);
        clock.saturating_sub(self.calendar.map_or(now.since(from), |calendar| {
            calendar.weekdays_between(from, now)
        }))
    }

    /// Gives the side to move a full clock from `time` on.
    pub fn restart_turn(&mut self, time: GameTime) {
        self.charge_clock(time);
        self.clocks[self.play.next_mover().index()] = self.terms.time_control.initial();
    }

    /// Books the time that the side to move has used until `time`. What remains is unchanged.
    pub(super) fn charge_clock(&mut self, time: GameTime) {
        if let Some(turn) = self.turn() {
            let left = self.remaining(turn, time);
            self.move_times
                .book(self.clocks[turn.index()].saturating_sub(left));
            self.clocks[turn.index()] = left;
            self.turn_began_at = self.turn_began_at.max(time);
        }
    }

    /// From `time` on, the player's clock stands still until `until`, or runs if that is `None`.
    pub fn set_vacation(&mut self, player: PlayerId, until: Option<GameTime>, time: GameTime) {
        for color in Color::ALL {
            if self.player(color) == player {
                if self.turn() == Some(color) {
                    self.charge_clock(time);
                }
                self.away_until[color.index()] = until;
            }
        }
    }

    /// The player to move, if nothing but their vacation keeps them from losing on time.
    pub fn saved_by_vacation(&self) -> Option<PlayerId> {
        let turn = self.turn()?;
        (self.away_until[turn.index()].is_some() && self.clocks[turn.index()].is_zero())
            .then(|| self.player(turn))
    }
}
