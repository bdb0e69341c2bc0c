use turnstone_domain::{PlayerId, PlayerKind, Result, Timestamp};
use turnstone_storage::{Database, DueRows, Read, Transaction, params, row};

row! {
    pub struct Status from "players" {
        pub id: PlayerId,
        pub kind: PlayerKind,
        pub closed_at: Option<Timestamp>,
        pub suspended_until: Timestamp,
    }
}

pub async fn status(tx: &Transaction, player: PlayerId) -> Result<Option<Status>> {
    let sql = format!("{} WHERE id = $1", Status::SELECT);
    tx.first(&sql, params![player]).await
}

/// False if it is closed already, or its password has another hash.
pub async fn close(tx: &Transaction, id: PlayerId, hash: String, now: Timestamp) -> Result<bool> {
    let sql = "UPDATE players SET closed_at = $2, name = '(closed)', folded_name = '#' || id, request_id = NULL,
                   display_name = '', display_look = NULL, is_admin = 0, about = '', country = '', time_zone = '', board_theme = '', piece_set = '',
                   challenge_variants = '', suspension_reason = '', mute_reason = '',
                   hides_ratings = 1, email = '', is_email_verified = 0, unsubscribe_code = NULL
               WHERE id = $1 AND password_hash = $3 AND closed_at IS NULL";
    Ok(tx.execute(sql, params![id, now, hash]).await? > 0)
}

pub async fn schedule_review(tx: &Transaction, id: PlayerId, at: Option<Timestamp>) -> Result<()> {
    let sql = "UPDATE players SET review_at = $2 WHERE id = $1";
    tx.run(sql, params![id, at]).await
}

/// If a review fails, it is due again 10 seconds later.
pub async fn claim_due(database: &Database, now: Timestamp, limit: i64) -> Result<Vec<Status>> {
    let rows = DueRows::new("players", "review_at <= $1", now, limit);
    let later = "review_at = CAST($1 AS BIGINT) + 10000";
    rows.update(database, later, Status::COLUMNS).await
}
