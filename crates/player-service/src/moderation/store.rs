use turnstone_api::v1::ErrorReason;
use turnstone_domain::{OrRefuse, PlayerId, Result};
use turnstone_storage::{Read, Transaction, params};

use crate::players::Name;

/// Tells whether there was anything to clear.
pub async fn clear_profile(tx: &Transaction, player: PlayerId) -> Result<bool> {
    let sql = "UPDATE players SET about = '', display_name = '', display_look = NULL WHERE id = $1 AND about || display_name <> ''";
    Ok(tx.execute(sql, params![player]).await? > 0)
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
