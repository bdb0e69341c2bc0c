//! Codes that are sent to a player, to verify an address or to reset a password. They are stored hashed.

use std::time::Duration;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{OrRefuse, PlayerId, Result, Timestamp, TokenHash};
use turnstone_storage::{Database, Read, Transaction, params};

pub const VERIFY: &str = "verify";
pub const RESET: &str = "reset";

/// Hex, which no mail program takes for punctuation at the end of a link.
pub fn generate() -> String {
    format!("{:032x}", rand::random::<u128>())
}

/// What was typed or pasted, without what no code holds.
pub fn tidy(text: &str) -> String {
    text.chars()
        .filter(char::is_ascii_alphanumeric)
        .take(64)
        .collect::<String>()
        .to_ascii_lowercase()
}

fn hash(code: &str) -> Vec<u8> {
    TokenHash::of(tidy(code).as_bytes()).0.into()
}

pub async fn revoke(tx: &Transaction, player: PlayerId, purpose: &str) -> Result<()> {
    tx.execute(
        "DELETE FROM player_codes WHERE player_id = $1 AND purpose = $2",
        params![player, purpose],
    )
    .await?;
    Ok(())
}

/// For a code that reached nobody.
pub async fn discard(database: &Database, code: &str) -> Result<()> {
    database
        .write(
            "DELETE FROM player_codes WHERE id = $1",
            params![hash(code)],
        )
        .await?;
    Ok(())
}

pub async fn issue(
    tx: &Transaction,
    player: PlayerId,
    purpose: &str,
    now: Timestamp,
    lifetime: Duration,
) -> Result<String> {
    let code = generate();
    let sql =
        "INSERT INTO player_codes (id, player_id, purpose, expires_at) VALUES ($1, $2, $3, $4)";
    tx.execute(sql, params![hash(&code), player, purpose, now + lifetime])
        .await?;
    Ok(code)
}

pub async fn owner(
    source: &impl Read,
    code: &str,
    purpose: &str,
    now: Timestamp,
) -> Result<PlayerId> {
    let sql =
        "SELECT player_id FROM player_codes WHERE id = $1 AND purpose = $2 AND expires_at > $3";
    let owner = source
        .column(sql, params![hash(code), purpose, now])
        .await?
        .pop();
    owner.or_refuse(
        ErrorReason::CodeNotFound,
        "This link is unknown, used or expired. Ask for a new one.",
    )
}
