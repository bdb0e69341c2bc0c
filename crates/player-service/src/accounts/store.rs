use turnstone_domain::{PlayerId, PlayerKind, Result, Timestamp};
use turnstone_storage::{Transaction, params};

use crate::players::{Account, Name};
use crate::profiles::index_name;

/// False if the name is taken.
pub async fn insert(tx: &Transaction, account: &Account, now: Timestamp) -> Result<bool> {
    let folded_name = account.name.to_ascii_lowercase();
    let columns = ["folded_name", "created_at"];
    let values = params![&*folded_name, now];
    let unless_taken = "ON CONFLICT (folded_name) DO NOTHING";
    let row = account.clone();
    let is_new = row.insert_with(tx, &columns, values, unless_taken).await?;
    if is_new && account.kind != PlayerKind::Guest {
        index_name(tx, &folded_name, "").await?;
    }
    Ok(is_new)
}

pub async fn make_human(tx: &Transaction, id: PlayerId, name: &Name, hash: String) -> Result<()> {
    let sql = "UPDATE players SET kind = 'human', name = $2, folded_name = $3, password_hash = $4 WHERE id = $1 AND closed_at IS NULL";
    let values = params![id, name.as_str(), name.folded(), hash];
    match tx.execute(sql, values).await? {
        0 => Err(PlayerId::not_found()),
        _ => index_name(tx, &name.folded(), "").await,
    }
}
