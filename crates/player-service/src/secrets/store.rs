use turnstone_domain::Result;
use turnstone_peers::Table;
use turnstone_storage::{Database, Read, params};

/// `new` becomes the secret if there is none, so the first replica to ask decides.
pub async fn secret(database: &Database, name: &str, new: Vec<u8>) -> Result<Vec<u8>> {
    let insert =
        "INSERT INTO site_secrets (id, secret) VALUES ($1, $2) ON CONFLICT (id) DO NOTHING";
    database.run(insert, params![name, new]).await?;
    database
        .value(
            "SELECT secret FROM site_secrets WHERE id = $1",
            params![name],
        )
        .await
}

pub fn tables() -> Vec<Table> {
    vec![Table::impersonal("site_secrets")]
}
