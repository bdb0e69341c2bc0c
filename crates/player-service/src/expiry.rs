//! Deletes the rows that were only kept for a while.

use turnstone_background::Backlog;
use turnstone_domain::{Clock, Result};
use turnstone_storage::Database;

use crate::{codes, invitations, passwords, presence, quota, tokens};

const BATCH: i64 = 1000;

pub async fn delete_expired((database, clock): (Database, Clock)) -> Result<Backlog> {
    let now = clock.now();
    let mut most = tokens::start_counts(&database, now, BATCH).await?;
    for rows in [
        codes::expired(now, BATCH),
        invitations::expired(now, BATCH),
        quota::expired(now, BATCH),
        tokens::expired(now, BATCH),
        passwords::expired(now, BATCH),
        presence::expired(now, BATCH),
    ] {
        most = most.max(rows.delete(&database).await?);
    }
    Ok(Backlog::after(most, BATCH))
}
