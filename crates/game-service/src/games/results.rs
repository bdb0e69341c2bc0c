//! What other services learn of a result, and what an admin or a tournament changes about it.

use std::sync::Arc;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{GameId, OrRefuse, PlayerId, Result};
use turnstone_peers::events::{GameAnnulled, GameEnded};
use turnstone_rules_core::Color;

use super::{Games, store};
use crate::game::Game;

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
        plies: game.play.moves().len() as i32,
        changes_ratings: game.changes_ratings(),
    })
}

impl Games {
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

    pub async fn annul(
        self: &Arc<Self>,
        admin: PlayerId,
        id: GameId,
        reason: String,
    ) -> Result<()> {
        let games = self.clone();
        let annul = move |tx| async move {
            let game = store::locked_game(&tx, id).await?;
            let rated = ended(&game)
                .filter(|ended| ended.changes_ratings)
                .or_refuse(ErrorReason::NotRated, "This game has changed no rating.")?;
            if game.is_annulled {
                return Ok(());
            }
            store::mark_annulled(&tx, id).await?;
            tx.after_commit(games.announcement(&game));
            games.outbox.publish(&tx, GameAnnulled(rated)).await?;
            games
                .outbox
                .audit(&tx, admin, "AnnulGame", id, &reason)
                .await
        };
        self.database.transaction(&[], annul).await
    }
}
