use turnstone_api::v1::ErrorReason;
use turnstone_domain::{OrRefuse, PlayerId, Result};
use turnstone_storage::{Read, Transaction, params};

use crate::players::Name;

pub async fn is_admin(tx: &Transaction, player: PlayerId) -> Result<bool> {
    let sql = "SELECT is_admin FROM players WHERE id = $1";
    tx.value(sql, params![player]).await
}

/// Not for a guest, nor for an integration's player.
pub async fn set_admin(tx: &Transaction, name: &Name, is_admin: bool) -> Result<PlayerId> {
    let sql =
        "UPDATE players SET is_admin = $2 WHERE folded_name = $1 AND kind <> 'guest'
         AND NOT EXISTS (SELECT issuer FROM player_identities JOIN integrations ON integrations.id = issuer WHERE player_id = players.id)
         RETURNING id";
    let mut changed = tx.all(sql, params![name.folded(), is_admin]).await?;
    let sentence = "There is no such player, or it is a guest or an integration's player.";
    changed
        .pop()
        .or_refuse(ErrorReason::PlayerNotFound, sentence)
}
