use turnstone_api::v1::UpdateEmailSettingsRequest;
use turnstone_domain::{PlayerId, Result};
use turnstone_peers::Table;
use turnstone_storage::{Database, Read, Transaction, params, row};

use crate::codes;

row! {
    pub struct Settings from "players" {
        pub email: String,
        pub is_email_verified: bool,
        pub wants_digests: bool,
        pub wants_warnings: bool,
        pub pending_email: String,
    }
}

pub async fn settings(source: &impl Read, player: PlayerId) -> Result<Settings> {
    let sql = format!("{} WHERE id = $1", Settings::SELECT);
    source.one(&sql, player).await
}

/// A family may share one.
pub async fn owners_of(database: &Database, address: &str) -> Result<Vec<PlayerId>> {
    let sql = "SELECT id FROM players WHERE LOWER(email) = $1 AND LOWER(email) <> '' AND is_email_verified = 1 LIMIT 5";
    database
        .all(sql, params![address.to_ascii_lowercase()])
        .await
}

pub async fn unsubscribe_code(tx: &Transaction, player: PlayerId) -> Result<String> {
    let sql = "SELECT unsubscribe_code FROM players WHERE id = $1";
    tx.value(sql, params![player]).await
}

pub async fn set_reminders(
    tx: &Transaction,
    player: PlayerId,
    wanted: &UpdateEmailSettingsRequest,
) -> Result<()> {
    let sql = "UPDATE players SET wants_digests = COALESCE($2, wants_digests), wants_warnings = COALESCE($3, wants_warnings) WHERE id = $1";
    let values = params![player, wanted.digests, wanted.warnings];
    tx.run(sql, values).await
}

pub async fn set_address(tx: &Transaction, player: PlayerId, address: &str) -> Result<()> {
    let sql = "UPDATE players SET email = $2, pending_email = '', is_email_verified = 0, unsubscribe_code = $3 WHERE id = $1";
    let values = params![player, address, codes::generate()];
    tx.run(sql, values).await
}

pub async fn set_pending(tx: &Transaction, player: PlayerId, address: &str) -> Result<()> {
    let sql = "UPDATE players SET pending_email = $2 WHERE id = $1";
    tx.run(sql, params![player, address]).await
}

pub async fn set_verified(tx: &Transaction, player: PlayerId) -> Result<()> {
    let sql = "UPDATE players SET is_email_verified = 1 WHERE id = $1";
    tx.run(sql, params![player]).await
}

/// Returns whether the code is anyone's.
pub async fn unsubscribe(database: &Database, code: String) -> Result<bool> {
    let sql = "UPDATE players SET wants_digests = 0, wants_warnings = 0 WHERE unsubscribe_code = $1 RETURNING id";
    Ok(!database.write(sql, params![code]).await?.is_empty())
}

pub fn tables() -> Vec<Table> {
    // A mail that was set aside holds an address, and is of no use by then.
    let stale = "due_at = 9223372036854775807 AND created_at < $1";
    vec![Table::outbox("mail_outbox").expiring("id", stale, 30 * crate::quota::DAY)]
}
