use std::time::Duration;

use turnstone_domain::{PlayerId, Result, Timestamp, TokenId};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_storage::{Database, Read, Transaction, params, row};

const KEPT_UNRENEWED: Duration = Duration::from_hours(90 * 24);

row! {
    #[derive(Clone)]
    pub struct Subscription from "push_subscriptions" {
        pub token_id: TokenId,
        pub player_id: PlayerId,
        pub endpoint: String,
        pub public_key: Vec<u8>,
        pub auth_secret: Vec<u8>,
        pub renewed_at: Timestamp,
    }
}

/// Empty if there is none.
pub async fn endpoint(database: &Database, token: TokenId) -> Result<String> {
    let sql = "SELECT endpoint FROM push_subscriptions WHERE token_id = $1";
    database.value(sql, params![token]).await
}

/// Leaves the player their `kept` newest.
pub async fn replace(tx: &Transaction, new: Subscription, kept: i64) -> Result<()> {
    delete(tx, new.token_id).await?;
    tx.run(
        "DELETE FROM push_subscriptions WHERE endpoint = $1",
        params![&*new.endpoint],
    )
    .await?;
    let sql = "DELETE FROM push_subscriptions WHERE player_id = $1 AND token_id NOT IN
                   (SELECT token_id FROM push_subscriptions WHERE player_id = $1 ORDER BY renewed_at + 0 DESC LIMIT $2)";
    tx.run(sql, params![new.player_id, kept - 1]).await?;
    new.insert(tx, "").await.map(drop)
}

pub async fn delete(tx: &Transaction, token: TokenId) -> Result<()> {
    tx.run(
        "DELETE FROM push_subscriptions WHERE token_id = $1",
        params![token],
    )
    .await
}

pub async fn delete_endpoint(database: &Database, endpoint: &str) -> Result<()> {
    database
        .run(
            "DELETE FROM push_subscriptions WHERE endpoint = $1",
            params![endpoint],
        )
        .await
}

/// Without those whose token is gone.
pub async fn with_token_hashes(
    database: &Database,
    player: PlayerId,
) -> Result<Vec<(Subscription, Vec<u8>)>> {
    let sql = format!(
        "SELECT {}, (SELECT hash FROM player_tokens WHERE id = token_id) FROM push_subscriptions WHERE player_id = $1",
        Subscription::COLUMNS
    );
    let rows: Vec<(Subscription, Option<Vec<u8>>)> = database.all(&sql, params![player]).await?;
    Ok(rows
        .into_iter()
        .filter_map(|(row, hash)| Some((row, hash?)))
        .collect())
}

pub fn tables() -> Vec<Table> {
    let export = Part::new(
        "push_subscription",
        "push_subscriptions WHERE player_id = $1",
    )
    .by_text("token_id")
    .columns("endpoint")
    .times("renewed_at AS update_time");
    let on_closing = OnClosing::Run(&["DELETE FROM push_subscriptions WHERE player_id = $1"]);
    let table = Table::personal("push_subscriptions", export, on_closing);
    vec![table.expiring("token_id", "renewed_at <= $1", KEPT_UNRENEWED)]
}
