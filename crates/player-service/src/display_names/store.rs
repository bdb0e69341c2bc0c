use turnstone_domain::{PlayerId, Result};
use turnstone_storage::{Read, Transaction, params};

/// As the index `players_by_look` has it.
pub const LOOK_OF_NAME: &str = "REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(folded_name, '_', ''), '-', ''), '1', 'l'), 'i', 'l'), '0', 'o'), 'm', 'rn')";

pub async fn is_name_of_another(tx: &Transaction, look: &str, player: PlayerId) -> Result<bool> {
    let sql = format!("SELECT id FROM players WHERE {LOOK_OF_NAME} = $1 AND id <> $2 LIMIT 1");
    // Not even the player's own, which an admin has taken away.
    let former = "SELECT look FROM player_former_names WHERE look = $1 LIMIT 1";
    Ok(tx.exists(&sql, params![look, player]).await? || tx.exists(former, params![look]).await?)
}

pub async fn is_displayed(tx: &Transaction, look: String, except: PlayerId) -> Result<bool> {
    let sql = "SELECT id FROM players WHERE display_look = $1 AND id <> $2 LIMIT 1";
    tx.exists(sql, params![look, except]).await
}

pub async fn get(tx: &Transaction, player: PlayerId) -> Result<String> {
    let sql = "SELECT display_name FROM players WHERE id = $1";
    tx.value(sql, params![player]).await
}

pub async fn set(tx: &Transaction, id: PlayerId, name: String, look: Option<String>) -> Result<()> {
    let sql = "UPDATE players SET display_name = $2, display_look = $3 WHERE id = $1 AND closed_at IS NULL";
    tx.run(sql, params![id, name, look]).await
}
