use turnstone_domain::{IntegrationId, RequestId, Result, Timestamp, WebhookId};
use turnstone_peers::Table;
use turnstone_storage::{Database, DueRows, FromValue, Read, Transaction, Value, params, row};

use crate::event_types::{GAME_MOVED, GAME_TAKEBACK, Types};

row! {
    #[derive(Clone)]
    pub struct Webhook from "webhooks" {
        pub id: WebhookId,
        pub integration_id: IntegrationId,
        pub request_id: Option<RequestId>,
        pub requested_url: String,
        pub url: String,
        pub types: Types,
        pub secret: Vec<u8>,
        pub created_at: Timestamp,
        pub is_enabled: bool,
        pub disabled_reason: String,
        pub tried_through: i64,
        pub replays: i64,
        pub failures: i32,
        pub failing_since: Option<Timestamp>,
        pub retry_at: Option<Timestamp>,
        pub due_at: Timestamp,
    }
}

impl From<Types> for Value {
    fn from(types: Types) -> Self {
        types.named().join(" ").into()
    }
}

impl FromValue for Types {
    fn from_value(value: &Value) -> Option<Self> {
        Some(Self::known(String::from_value(value)?.split(' ')))
    }
}

pub async fn get(source: &impl Read, id: WebhookId) -> Result<Webhook> {
    source
        .one(&format!("{} WHERE id = $1", Webhook::SELECT), id)
        .await
}

/// For [`save`]. A claim takes no other lock than the row's.
pub async fn locked(tx: &Transaction, id: WebhookId) -> Result<Webhook> {
    tx.one(&format!("{} WHERE id = $1 FOR UPDATE", Webhook::SELECT), id)
        .await
}

pub async fn of(source: &impl Read, integration: IntegrationId) -> Result<Vec<Webhook>> {
    let sql = format!(
        "{} WHERE integration_id = $1 ORDER BY id || ''",
        Webhook::SELECT
    );
    source.few(&sql, params![integration]).await
}

pub async fn save(tx: &Transaction, webhook: Webhook) -> Result<()> {
    let sql = format!(
        "UPDATE webhooks SET {} WHERE id = $1",
        Webhook::assignments(1)
    );
    tx.run(&sql, webhook.into_values().into()).await
}

pub async fn delete(tx: &Transaction, id: WebhookId) -> Result<()> {
    tx.run("DELETE FROM webhooks WHERE id = $1", params![id])
        .await
}

pub async fn any_wants_moves(database: &Database) -> Result<bool> {
    let sql = format!(
        "SELECT id FROM webhooks WHERE is_enabled = 1 AND (types LIKE '%{GAME_MOVED}%' OR types LIKE '%{GAME_TAKEBACK}%') LIMIT 1"
    );
    database.exists(&sql, params![]).await
}

/// Takes those that have something to post.
pub async fn claim_due(
    database: &Database,
    now: Timestamp,
    lease_millis: u128,
    limit: i64,
) -> Result<Vec<WebhookId>> {
    let condition = "is_enabled = 1 AND due_at <= $1
        AND (retry_at <= $1 OR tried_through < (SELECT last_number FROM event_feed WHERE event_feed.id = 1))";
    let claim = format!("due_at = CAST($1 AS BIGINT) + {lease_millis}");
    DueRows::new("webhooks", condition, now, limit)
        .update(database, &claim, "id")
        .await
}

pub async fn put_off(database: &Database, id: WebhookId, until: Timestamp) -> Result<()> {
    database
        .run(
            "UPDATE webhooks SET due_at = $2 WHERE id = $1",
            params![id, until],
        )
        .await
}

pub fn tables() -> Vec<Table> {
    vec![Table::impersonal("webhooks")]
}
