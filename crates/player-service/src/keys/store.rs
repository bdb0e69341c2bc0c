use turnstone_domain::{IntegrationId, KeyId, KeyScopes, RequestId, Result, Timestamp};
use turnstone_peers::Table;
use turnstone_storage::{Database, Read, Transaction, Value, params, row};

row! {
    #[derive(Clone)]
    pub struct Key from "service_keys" {
        pub id: KeyId,
        /// `None` once it is revoked.
        pub hash: Option<Vec<u8>>,
        pub integration_id: IntegrationId,
        pub name: String,
        pub scopes: KeyScopes,
        pub request_id: Option<RequestId>,
        pub created_at: Timestamp,
        pub used_at: Option<Timestamp>,
    }
}

/// Oldest first.
pub async fn all_live(source: &impl Read) -> Result<Vec<Key>> {
    let sql = format!("{} WHERE hash > $1", Key::SELECT);
    let mut keys: Vec<Key> = source.few(&sql, params![Vec::<u8>::new()]).await?;
    keys.sort_unstable_by_key(|key| key.id);
    Ok(keys)
}

pub async fn with_hashes(database: &Database, hashes: Vec<Vec<u8>>) -> Result<Vec<Key>> {
    let sql = format!("{} WHERE hash = ANY($1)", Key::SELECT);
    database.few(&sql, params![Value::list(hashes)]).await
}

pub async fn get(tx: &Transaction, id: KeyId) -> Result<Key> {
    tx.one(&format!("{} WHERE id = $1", Key::SELECT), id).await
}

pub async fn set_hash(tx: &Transaction, id: KeyId, hash: Vec<u8>) -> Result<()> {
    let sql = "UPDATE service_keys SET hash = $2 WHERE id = $1";
    tx.run(sql, params![id, hash]).await
}

pub async fn revoke(tx: &Transaction, id: KeyId, now: Timestamp) -> Result<()> {
    let sql = "UPDATE service_keys SET hash = NULL, revoked_at = $2 WHERE id = $1";
    tx.run(sql, params![id, now]).await
}

pub async fn any_revoked_since(database: &Database, time: Timestamp) -> Result<bool> {
    let sql = "SELECT id FROM service_keys WHERE revoked_at > $1 LIMIT 1";
    database.exists(sql, params![time]).await
}

pub async fn note_use(database: &Database, id: KeyId, now: Timestamp) -> Result<()> {
    let sql = "UPDATE service_keys SET used_at = $2 WHERE id = $1";
    database.run(sql, params![id, now]).await
}

/// Makes it if there is none.
pub async fn integration_named(tx: &Transaction, folded_name: String) -> Result<IntegrationId> {
    let sql = "INSERT INTO integrations (id, folded_name) VALUES ($1, $2)
               ON CONFLICT (folded_name) DO UPDATE SET folded_name = $2 RETURNING id";
    let found = tx
        .first(sql, params![IntegrationId::generate(), folded_name])
        .await?;
    found.ok_or_else(IntegrationId::not_found)
}

pub fn tables() -> Vec<Table> {
    ["integrations", "service_keys"]
        .map(Table::impersonal)
        .into()
}
