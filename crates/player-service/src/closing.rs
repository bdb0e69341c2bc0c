//! Closing an account. Its row stays, without anything that tells who it was.

use turnstone_domain::{PlayerId, Result};
use turnstone_storage::{Lockable, Transaction, params};

use crate::{Players, search, store};

impl Players {
    /// It does nothing if the password has changed since it was checked, or the account is closed.
    pub async fn close_account(&self, player: PlayerId, password_hash: String) -> Result<()> {
        let players = self.clone();
        let now = self.context.clock.now();
        let close = move |tx: Transaction| async move {
            let name = store::account(&tx, player).await?.name.to_ascii_lowercase();
            let sql = "UPDATE players SET closed_at = $2, name = '(closed)', folded_name = '#' || id, request_id = NULL,
                           is_admin = 0, about = '', country = '', time_zone = '', board_theme = '', piece_set = '',
                           hides_ratings = 1, email = '', is_email_verified = 0, unsubscribe_code = NULL
                       WHERE id = $1 AND password_hash = $3 AND closed_at IS NULL";
            if tx.execute(sql, params![player, now, password_hash]).await? == 0 {
                return Ok(());
            }
            players
                .replace_credentials(&tx, player, String::new())
                .await?;
            search::forget(&tx, &name).await?;
            tx.execute("DELETE FROM player_presence WHERE id = $1", params![name])
                .await?;
            for rows in [
                "player_relations WHERE owner_id",
                "player_relations WHERE other_id",
                "player_invitations WHERE inviter_id",
                "site_reports WHERE author_id",
            ] {
                tx.execute(&format!("DELETE FROM {rows} = $1"), params![player])
                    .await?;
            }
            players.announce_change(&tx, player.bits());
            players.apply_status(&tx, player).await
        };
        self.context
            .database
            .transaction(&[player.lock_key()], close)
            .await
    }
}
