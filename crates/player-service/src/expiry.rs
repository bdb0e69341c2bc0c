//! Deletes the rows that were only kept for a while.

use turnstone_service_kit::{Backlog, Context, Result};
use turnstone_storage::DueRows;

use crate::presence;

const BATCH: i64 = 1000;

pub async fn delete_expired(context: Context) -> Result<Backlog> {
    let (now, mut most) = (context.clock.now(), 0);
    let expired = |table| DueRows::new(table, "expires_at <= $1", now, BATCH);
    for rows in [
        expired("player_codes"),
        expired("player_invitations"),
        expired("player_quotas"),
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
