use turnstone_domain::{PlayerId, PlayerKind, RequestId, Result, Timestamp};
use turnstone_storage::{Transaction, params, row};

use crate::players::{Account, Name};
use crate::profiles::index_name;

row! {
    struct NewAccount from "players" {
        id: PlayerId,
        name: String,
        folded_name: String,
        kind: PlayerKind,
        password_hash: String,
        request_id: Option<RequestId>,
        created_at: Timestamp,
    }
}

/// False if the name is taken.
pub async fn insert(tx: &Transaction, account: &Account, now: Timestamp) -> Result<bool> {
    let folded_name = account.name.to_ascii_lowercase();
    let row = NewAccount {
        id: account.id,
        name: account.name.clone(),
        folded_name: folded_name.clone(),
        kind: account.kind,
        password_hash: account.password_hash.clone(),
        request_id: account.request_id.clone(),
        created_at: now,
    };
    let unless_taken = "ON CONFLICT (folded_name) DO NOTHING";
    let is_new = row.insert(tx, unless_taken).await?;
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
