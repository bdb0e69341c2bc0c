use turnstone_domain::{PlayerId, Result};
use turnstone_storage::{Read, Transaction, params};

use crate::players::Name;

pub async fn is_admin(tx: &Transaction, player: PlayerId) -> Result<bool> {
    let sql = "SELECT is_admin FROM players WHERE id = $1";
    tx.value(sql, params![player]).await
}

pub async fn set_admin(tx: &Transaction, name: &Name, is_admin: bool) -> Result<PlayerId> {
    let sql =
        "UPDATE players SET is_admin = $2 WHERE folded_name = $1 AND kind <> 'guest' RETURNING id";
    let mut changed = tx.all(sql, params![name.folded(), is_admin]).await?;
    changed.pop().ok_or_else(PlayerId::not_found)
}
