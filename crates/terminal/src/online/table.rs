//! The open game, and how it is shown.

use std::{
    io,
    time::{Duration, Instant},
};

use anyhow::Context;
use turnstone_client::v1::{self, OfferKind};
use turnstone_rules_core::{Color, Diagram, Game, Square};

use super::convert;
use crate::{console::Console, pace, wording};

pub struct Table {
    pub game: v1::Game,
    pub replay: Game,
    pub me: Color,
    pub viewer: Color,
    /// Clocks count down from here, since our time of day may differ from the server's.
    received: Instant,
}

impl Table {
    pub fn new(game: v1::Game, player: &v1::Player) -> anyhow::Result<Self> {
        let replay = convert::replay(&game).context("This version cannot show that game.")?;
        let me = convert::side_of(player, &game);
        Ok(Self {
            game,
            replay,
            me,
            viewer: me,
            received: Instant::now(),
        })
    }

    /// Takes a newer state of the same game, and tells what has changed.
    pub fn update(&mut self, mut newer: Self, console: &mut Console) -> io::Result<()> {
        newer.viewer = self.viewer;
        let old = std::mem::replace(self, newer).game;
        if self.game.takeback_count != old.takeback_count {
            console.say("The takeback was accepted.")?;
            return self.show(console);
        }
        if self.game.moves != old.moves {
            return self.show(console);
        }
        if self.game.outcome != old.outcome {
            return console.say(self.status());
        }
        for gone in old.offers.iter().filter(|o| !self.game.offers.contains(o)) {
            console.say(format!("The {} offer is off.", offer_name(gone.kind())))?;
        }
        let mut new_offers = self.game.offers.iter().filter(|o| !old.offers.contains(o));
        new_offers.try_for_each(|offer| console.say(self.describe(offer)))
    }

    pub fn is_running(&self) -> bool {
        self.game.outcome.is_none()
    }

    pub fn is_my_turn(&self) -> bool {
        self.game.turn().to_rules() == Some(self.me)
    }

    pub fn awaits_opponent(&self) -> bool {
        let must_answer = self.game.offers.iter().any(|offer| !self.is_mine(offer));
        self.is_running() && !self.is_my_turn() && !must_answer
    }

    pub fn name(&self, side: Color) -> String {
        wording::player(convert::player(&self.game, side))
    }

    /// Its width stays the same, so that it can tick in place.
    pub fn prompt(&self) -> String {
        let Some(turn) = self.game.turn().to_rules() else {
            return "> ".to_owned();
        };
        let whose = if turn == self.me { "your" } else { "their" };
        format!(
            "{whose} move {:>7} > ",
            pace::clock(self.time_to_move(turn))
        )
    }

    pub fn show(&self, console: &mut Console) -> io::Result<()> {
        self.draw(console, None)?;
        if let Some(last_move) = wording::last_move(&self.replay) {
            console.say(last_move)?;
        }
        console.say(self.status())?;
        let mut offers = self.game.offers.iter();
        offers.try_for_each(|offer| console.say(self.describe(offer)))
    }

    pub fn draw(&self, console: &mut Console, chosen: Option<Square>) -> io::Result<()> {
        let diagram = Diagram::of_game(&self.replay, self.viewer, chosen);
        console.draw(&diagram, |side| self.caption(side))
    }

    fn caption(&self, side: Color) -> String {
        let clocks = self.game.clocks.unwrap_or_default();
        let vacation = match side {
            Color::Black => clocks.black_vacation_end_time,
            Color::White => clocks.white_vacation_end_time,
        };
        let note = vacation.map_or("", |_| ", on vacation");
        let clock = pace::clock(self.time_left(side));
        format!("{:<16} {clock:>7}{note}", self.name(side))
    }

    fn time_left(&self, side: Color) -> Duration {
        let clocks = self.game.clocks.unwrap_or_default();
        let left = pace::duration(match side {
            Color::Black => clocks.black_remaining,
            Color::White => clocks.white_remaining,
        });
        match self.game.turn().to_rules() == Some(side) && !clocks.paused {
            true => left.saturating_sub(self.received.elapsed()),
            false => left,
        }
    }

    /// A first move may be due long before the clock is empty.
    fn time_to_move(&self, turn: Color) -> Duration {
        let clocks = self.game.clocks.unwrap_or_default();
        let left = self.time_left(turn);
        match (clocks.deadline, clocks.as_of) {
            (Some(deadline), Some(now)) if !clocks.paused && self.game.moves.len() < 2 => {
                let due = deadline.seconds.saturating_sub(now.seconds);
                let due = Duration::from_secs(due.try_into().unwrap_or_default());
                left.min(due.saturating_sub(self.received.elapsed()))
            }
            _ => left,
        }
    }

    fn status(&self) -> String {
        let is_hurried = self.game.speed() == v1::Speed::Live && self.game.moves.len() < 2;
        let stakes = match self.game.draw_favors().to_rules() {
            Some(side) if side == self.me => " A draw sends you through.",
            Some(_) => " A draw puts you out of the tournament.",
            None => "",
        };
        match convert::ending(&self.game) {
            Some(ending) => wording::ending(ending, self.me),
            None if !self.is_my_turn() => format!("Waiting for {}.{stakes}", self.name(!self.me)),
            None if is_hurried => {
                let due = pace::clock(self.time_to_move(self.me));
                format!("Your move. The first is due within {due}.{stakes}")
            }
            None => format!("Your move.{stakes}"),
        }
    }

    fn is_mine(&self, offer: &v1::Offer) -> bool {
        offer.offered_by().to_rules() == Some(self.me)
    }

    fn describe(&self, offer: &v1::Offer) -> String {
        let what = offer_name(offer.kind());
        let opponent = self.name(!self.me);
        let verb = match offer.kind() {
            OfferKind::Takeback => "asked for",
            _ => "offered",
        };
        match self.is_mine(offer) {
            true => format!("You {verb} a {what}."),
            false => format!("{opponent} {verb} a {what}. Type accept {what} or decline {what}."),
        }
    }
}

pub fn offer_name(kind: OfferKind) -> &'static str {
    match kind {
        OfferKind::Draw => "draw",
        OfferKind::Takeback => "takeback",
        OfferKind::Unspecified => "change",
    }
}
