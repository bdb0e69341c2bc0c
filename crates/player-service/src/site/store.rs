use prost::Message;
use turnstone_api::v1;
use turnstone_domain::{Error, Result, SiteSettings};
use turnstone_peers::Table;
use turnstone_storage::{Database, Read, Transaction, params};

/// Only what the admins have set.
pub async fn stored(source: &impl Read) -> Result<v1::SiteSettings> {
    let bytes: Vec<u8> = source
        .value("SELECT settings FROM site_settings WHERE id = 1", params![])
        .await?;
    v1::SiteSettings::decode(&*bytes).map_err(Error::fault)
}

pub async fn settings(source: &impl Read) -> Result<SiteSettings> {
    stored(source).await.map(Into::into)
}

pub async fn save(tx: &Transaction, settings: &v1::SiteSettings) -> Result<()> {
    let sql = "INSERT INTO site_settings (id, settings, logo) VALUES (1, $1, $2) ON CONFLICT (id) DO UPDATE SET settings = $1";
    tx.run(sql, params![settings.encode_to_vec(), Vec::<u8>::new()])
        .await
}

/// After [`save`].
pub async fn set_logo(tx: &Transaction, image: Vec<u8>) -> Result<()> {
    tx.run(
        "UPDATE site_settings SET logo = $1 WHERE id = 1",
        params![image],
    )
    .await
}

/// Empty if there is none.
pub async fn logo(database: &Database) -> Result<Vec<u8>> {
    let sql = "SELECT logo FROM site_settings WHERE id = 1";
    Ok(database
        .all(sql, params![])
        .await?
        .pop()
        .unwrap_or_default())
}

pub async fn has_admin(database: &Database) -> Result<bool> {
    database
        .exists(
            "SELECT id FROM players WHERE is_admin > 0 LIMIT 1",
            params![],
        )
        .await
}

pub fn tables() -> Vec<Table> {
    vec![Table::impersonal("site_settings")]
}
