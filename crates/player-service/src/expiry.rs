//! Deletes the rows that were only kept for a while.

use turnstone_background::Backlog;
use turnstone_domain::Result;
use turnstone_peers::Context;
use turnstone_storage::DueRows;

use crate::{presence, store::LOGIN_KEPT_UNUSED};

const BATCH: i64 = 1000;

pub async fn delete_expired(context: Context) -> Result<Backlog> {
    let now = context.clock.now();
    let uncounted = "api_name IS NULL AND used_at >= 0 AND used_at < 1 AND used_at < $1";
    let mut most = DueRows::new("player_tokens", uncounted, now, BATCH)
        .set(&context.database, "used_at = $1")
        .await?;
    let expired = |table| DueRows::new(table, "expires_at <= $1", now, BATCH);
    for rows in [
        expired("player_codes"),
        expired("player_invitations"),
        expired("player_quotas"),
        // A guest's only token ends with the account.
        DueRows::new(
            "player_tokens",
            "api_name IS NULL AND used_at >= 0 AND used_at BETWEEN 1 AND $1
                 AND (SELECT kind FROM players WHERE players.id = player_id) <> 'guest'",
            now - LOGIN_KEPT_UNUSED,
            BATCH,
        ),
        expired("player_wrong_passwords").with_key("player_id, address"),
        DueRows::new(
            "player_presence",
            "seen_at <= $1",
            now - presence::HERE_FOR,
            BATCH,
        ),
    ] {
        most = most.max(rows.delete(&context.database).await?);
    }
    Ok(Backlog::after(most, BATCH))
}
