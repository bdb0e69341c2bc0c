//! The frame around a change of a player.

use turnstone_background::{Hint, Topic};
use turnstone_domain::{PlayerId, Result};
use turnstone_storage::{Lockable, Transaction};

use crate::{Players, store};

impl Players {
    /// Once `tx` commits, has every service forget what it knows of a player, or of `EVERYONE`.
    pub fn announce_change(&self, tx: &Transaction, key: u128) {
        let hints = self.context.hints.clone();
        tx.after_commit(move || hints.publish(Topic::Player, Hint { key, item: key }));
    }

    /// Runs `body` under a player's lock, and announces that the player has changed.
    pub async fn change<T, F>(
        &self,
        player: PlayerId,
        body: impl FnOnce(Self, Transaction) -> F + Send + 'static,
    ) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let players = self.clone();
        let change = move |tx: Transaction| async move {
            store::require_open(&tx, player).await?;
            players.announce_change(&tx, player.bits());
            body(players, tx).await
        };
        self.context
            .database
            .transaction(&[player.lock_key()], change)
            .await
    }
}
