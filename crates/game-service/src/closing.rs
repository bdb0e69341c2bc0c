//! Giving games up for a player: on withdrawal from a tournament, or when the account closes.

use std::{sync::Arc, time::Duration};

use turnstone_domain::{GameId, PlayerId, Result};
use turnstone_storage::params;

use crate::{
    Games,
    game::{Effect, Game},
    play::Requester,
    store,
};

impl Games {
    pub async fn forfeit(&self, id: GameId, player: PlayerId) -> Result<()> {
        let resign = |game: &mut Game, requester: Requester| match game.end {
            Some(_) => Ok(Effect::Repeated),
            None => game.resign(requester.by, None, requester.now),
        };
        self.change(id, player, Duration::ZERO, Arc::new(resign))
            .await
            .map(drop)
    }

    /// A try that is cut short leaves less for the next.
    pub async fn close_account(&self, player: PlayerId) -> Result<()> {
        let database = &self.context.database;
        for game in store::running(database, player).await? {
            self.forfeit(game.id, player).await?;
        }
        database
            .write(
                "DELETE FROM game_notes WHERE player_id = $1",
                params![player],
            )
            .await?;
        // The rows stay, since a chat's numbers have no gaps.
        database
            .write(
                "UPDATE chat_messages SET text = '' WHERE sender_id = $1 AND text <> ''",
                params![player],
            )
            .await?;
        database.erase_deleted();
        Ok(())
    }
}
