//! What other services learn of a result, and what a tournament changes about it.

use std::sync::Arc;

use turnstone_api::v1;
use turnstone_domain::{GameId, Result, Timestamp, variant};
use turnstone_peers::{
    Names,
    events::{GameChanged, GameEnded},
};
use turnstone_rules_core::Color;
use turnstone_storage::Transaction;

use super::{Games, store};
use crate::{game::Game, present};

pub fn ended(game: &Game) -> Option<GameEnded> {
    let end = game.end.as_ref()?;
    Some(GameEnded {
        id: game.id,
        variant: game.play.position().variant(),
        speed: game.terms.time_control.speed(),
        players: game.terms.players,
        origin: game.terms.origin,
        at: end.at,
        reason: end.reason,
        winner: end.winner,
        by: end.by,
        timed_out: end.timed_out,
        is_imposed: end.is_imposed,
        plies: game.play.moves().len() as i32,
        changes_ratings: game.changes_ratings(),
    })
}

impl Games {
    /// Publishes a game's state for the event feed, if anyone could read it.
    pub async fn report(&self, tx: &Transaction, game: &Game, at: Timestamp) -> Result<()> {
        if !self.feed_demand.wants_events() {
            return Ok(());
        }
        let [black, white] = game
            .terms
            .players
            .map(|id| Some(Names::default().player(id)));
        let summary = v1::GameSummary {
            id: game.id.to_string(),
            variant: variant::to_proto(game.play.start().variant()),
            black,
            white,
            rated: game.terms.rated,
            time_control: Some(game.terms.time_control.into()),
            origin: game.terms.origin.into(),
            origin_id: game.origin_id.clone(),
            reference: game.reference.clone(),
            start_position: game.play.start().to_string(),
            moves: game
                .play
                .moves()
                .iter()
                .map(|&played| played.into())
                .collect(),
            outcome: present::outcome_of(game),
        };
        let event = GameChanged {
            game: summary,
            version: game.version,
            created_at: game.created_at,
            at,
            with_moves: self.feed_demand.wants_moves(),
            is_annulled: game.is_annulled,
        };
        self.outbox.publish(tx, event).await
    }

    /// A game that has ended stays as it was played.
    pub async fn mark_deciding(
        self: &Arc<Self>,
        id: GameId,
        draw_favors: Option<Color>,
    ) -> Result<()> {
        let games = self.clone();
        let mark = move |tx| async move {
            let game = store::locked_game(&tx, id).await?;
            if game.end.is_none() && game.terms.draw_favors != draw_favors {
                store::set_draw_favors(&tx, id, draw_favors).await?;
                let marked = store::locked_game(&tx, id).await?;
                tx.after_commit(games.announcement(&marked));
            }
            Ok(())
        };
        self.database.transaction(&[], mark).await
    }
}
