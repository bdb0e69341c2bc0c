//! What a vacation and some of a player's slow games do to each other.

use std::collections::BTreeSet;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{GameId, PlayerId, Refuse, Result};

use super::Vacation;
use crate::{
    game::{Game, Progress, Unreplayed},
    game_time::{GameTime, Now},
};

pub struct Agenda<P = Unreplayed> {
    player: PlayerId,
    pub vacation: Vacation,
    pub(super) games: Vec<Game<P>>,
    /// The built-in bots among the opponents. A game against one is not worth a vacation.
    pub(super) computers: Vec<PlayerId>,
    changed: BTreeSet<GameId>,
    pub(super) now: Now,
}

impl<P: Progress> Agenda<P> {
    pub fn new(player: PlayerId, vacation: Vacation, games: Vec<Game<P>>, now: Now) -> Self {
        Self {
            player,
            vacation,
            games,
            computers: Vec::new(),
            changed: BTreeSet::new(),
            now,
        }
    }

    pub fn into_changed_games(mut self) -> Vec<Game<P>> {
        self.games.retain(|game| self.changed.contains(&game.id));
        self.games
    }

    /// Lets each thing that was due happen at its own moment, however late it is noticed. It stops short, and
    /// returns false, once the vacation starts or ends: the player's other games must get that first.
    pub fn catch_up(&mut self, judged_at: GameTime) -> bool {
        let until = self.vacation.until();
        if self.vacation.enter_new_year(self.now) {
            self.show_in_games();
        }
        while self.vacation.until() == until {
            match self.vacation.absence {
                Some(absence) if absence.until <= judged_at => self.stop_at(absence.until),
                Some(absence) if absence.is_automatic && self.saved_game().is_none() => {
                    self.stop_at(self.now.game)
                }
                Some(_) => return true,
                None => match self.first_overdue(judged_at) {
                    Some((deadline, index)) => self.meet_deadline(deadline, index),
                    None => return true,
                },
            }
        }
        false
    }

    fn first_overdue(&self, judged_at: GameTime) -> Option<(GameTime, usize)> {
        let is_late =
            |game: &Game<P>| game.is_overdue(judged_at) && game.waiting_on() == Some(self.player);
        let games = self.games.iter().enumerate();
        let late = games.filter(|(_, game)| is_late(game));
        late.filter_map(|(index, game)| Some((game.deadline()?, index)))
            .min()
    }

    fn meet_deadline(&mut self, deadline: GameTime, index: usize) {
        let game = &mut self.games[index];
        let has_days = !self
            .vacation
            .remaining(deadline.max(self.vacation.changed_at), self.now)
            .is_zero();
        let is_against_computer = self
            .computers
            .iter()
            .any(|&computer| game.terms.players.contains(&computer));
        if self.vacation.starts_automatically
            && game.have_both_moved()
            && has_days
            && !is_against_computer
        {
            self.vacation.start(deadline, true, self.now);
            self.show_in_games();
        } else {
            game.end_if_overdue(deadline, self.now);
            self.changed.insert(game.id);
        }
    }

    fn saved_game(&self) -> Option<&Game<P>> {
        self.games
            .iter()
            .find(|game| game.saved_by_vacation() == Some(self.player))
    }

    pub fn start(&mut self) -> Result<()> {
        if let Some(absence) = &mut self.vacation.absence {
            absence.is_automatic = false;
            return Ok(());
        }
        if self.vacation.remaining(self.now.game, self.now).is_zero() {
            return ErrorReason::NoVacationLeft.refuse("You have no vacation left this year.");
        }
        self.vacation.start(self.now.game, false, self.now);
        self.show_in_games();
        Ok(())
    }

    pub fn stop(&mut self) -> Result<()> {
        if let Some(game) = self.saved_game() {
            let sentence = "Your clock is empty in a game. Move there first, or you would lose it.";
            let refusal = turnstone_domain::Error::new(ErrorReason::ClockEmpty, sentence);
            return Err(refusal.with_metadata([("game_id", game.id.to_string())]));
        }
        self.cut_short();
        Ok(())
    }

    /// Ends the vacation, whatever that costs.
    pub fn cut_short(&mut self) {
        if self.vacation.absence.is_some() {
            self.stop_at(self.now.game);
        }
    }

    fn stop_at(&mut self, time: GameTime) {
        self.vacation.stop(time, self.now);
        self.show_in_games();
    }

    /// Gives the last change to the games that lack it.
    pub fn show_in_games(&mut self) {
        let until = self.vacation.until();
        let is_behind = |game: &&mut Game<P>| {
            let shown = game
                .color_of(self.player)
                .map(|own| game.away_until[own.index()]);
            game.end.is_none() && shown.is_ok_and(|shown| shown != until)
        };
        for game in self.games.iter_mut().filter(is_behind) {
            game.set_vacation(self.player, until, self.vacation.changed_at);
            self.changed.insert(game.id);
        }
    }
}
