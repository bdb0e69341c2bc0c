use std::time::Duration;

use turnstone_api::v1::NoticeKind;
use turnstone_domain::{BUILT_IN_BOT_PREFIX, PlayerId, PlayerKind, Result, Timestamp};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_rpc::PageRequest;
use turnstone_storage::{Database, Read, Transaction, params, row};

use super::Notice;

const KEPT_FOR: Duration = Duration::from_hours(365 * 24);

row! {
    pub struct StoredNotice from "player_notices" {
        player_id: PlayerId,
        pub number: i32,
        pub kind: NoticeKind,
        cause: Option<String>,
        pub subject: String,
        pub detail: String,
        pub reason: String,
        pub ends_at: Option<Timestamp>,
        pub created_at: Timestamp,
    }
}

/// Whether it is no repeat, and the account can read it.
pub async fn is_wanted(tx: &Transaction, player: PlayerId, notice: &Notice) -> Result<bool> {
    let sql = "SELECT kind, name FROM players WHERE id = $1 AND closed_at IS NULL
               AND NOT EXISTS (SELECT number FROM player_notices AS own WHERE player_id = $1 AND own.kind = $2 AND cause = $3)";
    let found: Option<(PlayerKind, String)> = tx
        .first(sql, params![player, notice.kind, notice.cause.clone()])
        .await?;
    Ok(found.is_some_and(|(kind, name)| {
        kind != PlayerKind::Guest && !name.starts_with(BUILT_IN_BOT_PREFIX)
    }))
}

pub async fn insert(
    tx: &Transaction,
    player_id: PlayerId,
    notice: Notice,
    now: Timestamp,
) -> Result<()> {
    let count = "INSERT INTO player_inboxes AS old (player_id, unread, version, notices_sent) VALUES ($1, 0, 1, 1)
                 ON CONFLICT (player_id) DO UPDATE SET notices_sent = old.notices_sent + 1, version = old.version + 1
                 RETURNING notices_sent";
    let row = StoredNotice {
        player_id,
        number: tx.value(count, params![player_id]).await?,
        kind: notice.kind,
        cause: notice.cause,
        subject: notice.subject,
        detail: notice.detail,
        reason: notice.reason,
        ends_at: notice.ends_at,
        created_at: now,
    };
    row.insert(tx, "").await.map(drop)
}

/// The number of the last notice that the player has read, and their time zone.
pub async fn reader(database: &Database, player: PlayerId) -> Result<(i32, String)> {
    let sql = "SELECT COALESCE(notices_read, 0), time_zone FROM players LEFT JOIN player_inboxes ON player_id = id WHERE id = $1";
    database.one(sql, player).await
}

pub async fn list(
    database: &Database,
    player: PlayerId,
    page: &PageRequest,
) -> Result<Vec<StoredNotice>> {
    let sql = format!(
        "{} WHERE player_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3",
        StoredNotice::SELECT
    );
    database
        .all(&sql, params![player, page.before_key(), page.limit()])
        .await
}

/// Tells whether any was unread.
pub async fn mark_read(tx: &Transaction, player: PlayerId, up_to: i32) -> Result<bool> {
    let sql = "UPDATE player_inboxes SET version = version + 1, notices_read = CASE WHEN notices_sent < $2 THEN notices_sent ELSE $2 END
               WHERE player_id = $1 AND notices_read < notices_sent AND notices_read < $2";
    Ok(tx.execute(sql, params![player, up_to]).await? > 0)
}

pub fn tables() -> Vec<Table> {
    let export = Part::new("notice", "player_notices WHERE player_id = $1")
        .by_number("number")
        .columns("number, kind, subject, detail, reason")
        .times("ends_at AS end_time, created_at AS create_time");
    let on_closing = OnClosing::Run(&["DELETE FROM player_notices WHERE player_id = $1"]);
    vec![
        Table::personal("player_notices", export, on_closing).expiring(
            "player_id, number",
            "created_at <= $1",
            KEPT_FOR,
        ),
    ]
}
