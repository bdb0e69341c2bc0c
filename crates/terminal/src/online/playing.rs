//! What a player does in the open game.

use std::path::Path;

use anyhow::{Context, ensure};
use turnstone_client::{
    new_request_id,
    v1::{self, OfferKind},
};
use turnstone_rules_core::{Move, Square};

use super::{
    Online,
    table::{Table, offer_name},
};
use crate::{record_file, wording};

const NO_TABLE: &str = "No game is open. Type games, match or challenge NAME.";

impl Online {
    pub(super) fn table(&self) -> anyhow::Result<&Table> {
        self.table.as_ref().context(NO_TABLE)
    }

    pub(super) fn running(&self) -> anyhow::Result<&Table> {
        let table = self.table()?;
        ensure!(table.is_running(), "The game is over.");
        Ok(table)
    }

    pub(super) fn show(&mut self) -> anyhow::Result<()> {
        let table = self.table.as_ref().context(NO_TABLE)?;
        Ok(table.show(&mut self.console)?)
    }

    pub(super) fn show_reach(&mut self, square: Square) -> anyhow::Result<()> {
        let reach = wording::reach(&self.running()?.replay, square)?;
        let table = self.table.as_ref().context(NO_TABLE)?;
        table.draw(&mut self.console, Some(square))?;
        Ok(self.console.say(reach)?)
    }

    pub(super) fn flip(&mut self) -> anyhow::Result<()> {
        let table = self.table.as_mut().context(NO_TABLE)?;
        table.viewer = !table.viewer;
        self.show()
    }

    pub(super) async fn play(&mut self, attempt: Move) -> anyhow::Result<()> {
        let table = self.running()?;
        ensure!(
            table.is_my_turn(),
            "Cannot play {attempt}: it is not your turn."
        );
        let mut trial = *table.replay.position();
        let tried = trial.play(attempt);
        tried.map_err(|cause| wording::refusal(attempt, cause))?;
        let seen = table.game.clone();
        let text = attempt.to_string();
        // However long an outage lasts, the clock runs again the moment that it ends.
        loop {
            match self.client.make_move(&seen, &text).await {
                Err(failure) if turnstone_client::will_pass(&failure) => self.console.say(
                    format!("The server has not answered. Still sending {text}."),
                )?,
                answer => return self.hear_game(answer?),
            }
        }
    }

    pub(super) async fn resign(&mut self) -> anyhow::Result<()> {
        let game = self.client.resign(&self.running_id()?).await?;
        self.hear_game(game)
    }

    pub(super) async fn offer_draw(&mut self) -> anyhow::Result<()> {
        let reply = call!(
            self.client,
            games.offer_draw(OfferDrawRequest {
                game_id: self.running_id()?,
                request_id: new_request_id(),
            })
        );
        self.hear_reply(reply.await?.game)
    }

    pub(super) async fn offer_takeback(&mut self) -> anyhow::Result<()> {
        let reply = call!(
            self.client,
            games.offer_takeback(OfferTakebackRequest {
                game_id: self.running_id()?,
                request_id: new_request_id(),
            })
        );
        self.hear_reply(reply.await?.game)
    }

    pub(super) async fn accept_offer(&mut self, kind: OfferKind) -> anyhow::Result<()> {
        let reply = call!(
            self.client,
            games.accept_offer(AcceptOfferRequest {
                game_id: self.running_id()?,
                offer_id: self.offer_id(kind)?,
            })
        );
        self.hear_reply(reply.await?.game)
    }

    pub(super) async fn decline_offer(&mut self, kind: OfferKind) -> anyhow::Result<()> {
        let reply = call!(
            self.client,
            games.decline_offer(DeclineOfferRequest {
                game_id: self.running_id()?,
                offer_id: self.offer_id(kind)?,
            })
        );
        self.hear_reply(reply.await?.game)
    }

    pub(super) async fn save(&mut self, path: &Path) -> anyhow::Result<()> {
        let reply = call!(
            self.client,
            records.export_game(ExportGameRequest {
                game_id: self.table()?.game.id.clone(),
            })
        );
        let record = reply.await?.document;
        let record = record.context("The server sent no record.")?;
        Ok(self.console.say(record_file::save(path, &record.text)?)?)
    }

    fn hear_reply(&mut self, game: Option<v1::Game>) -> anyhow::Result<()> {
        self.hear_game(game.context("The server sent no game.")?)
    }

    fn running_id(&self) -> anyhow::Result<String> {
        Ok(self.running()?.game.id.clone())
    }

    fn offer_id(&self, kind: OfferKind) -> anyhow::Result<String> {
        let offers = &self.running()?.game.offers;
        let offer = offers.iter().find(|offer| offer.kind() == kind);
        let offer = offer.with_context(|| format!("No {} is on offer.", offer_name(kind)))?;
        Ok(offer.id.clone())
    }
}
