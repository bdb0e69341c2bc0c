//! Codes that are sent to a player, to verify an address or to reset a password. They are stored hashed.

mod store;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{OrRefuse, PlayerId, Result, Timestamp, TokenHash};
use turnstone_storage::{Database, Read, Transaction};

pub use store::{revoke, revoke_all, tables};

pub const VERIFY: &str = "verify";
pub const RESET: &str = "reset";
/// Stands for a provider's login while the player gives their second factor.
pub const TICKET: &str = "ticket";

/// Hex, which no mail program takes for punctuation at the end of a link.
pub fn generate() -> String {
    format!("{:032x}", rand::random::<u128>())
}

/// What was typed or pasted, without what no code holds.
pub fn tidy(text: &str) -> String {
    let kept = text.chars().filter(char::is_ascii_alphanumeric).take(64);
    kept.collect::<String>().to_ascii_lowercase()
}

fn hash(code: &str) -> Vec<u8> {
    TokenHash::of(tidy(code).as_bytes()).0.into()
}

pub fn reset_url(public_url: &str, code: &str) -> String {
    format!("{public_url}/reset-password?code={code}")
}

pub async fn issue(
    tx: &Transaction,
    player_id: PlayerId,
    purpose: &str,
    expires_at: Timestamp,
) -> Result<String> {
    let code = generate();
    let row = store::Code {
        id: hash(&code),
        player_id,
        purpose: purpose.into(),
        expires_at,
    };
    row.insert(tx, "").await?;
    Ok(code)
}

/// For a code that reached nobody, or has done its work.
pub async fn discard(database: &Database, code: &str) -> Result<()> {
    store::delete(database, hash(code)).await
}

pub async fn owner(
    source: &impl Read,
    code: &str,
    purpose: &str,
    now: Timestamp,
) -> Result<PlayerId> {
    let owner = store::owner(source, hash(code), purpose, now).await?;
    let sentence = "This link is unknown, used or expired. Ask for a new one.";
    owner.or_refuse(ErrorReason::CodeNotFound, sentence)
}
