use turnstone_domain::{EntryId, Result};
use turnstone_peers::Table;
use turnstone_storage::{Database, Read, params};

/// The same for every replica of a site.
pub async fn name(database: &Database) -> Result<String> {
    let sql = "INSERT INTO queue_name (id, name) VALUES (1, $1) ON CONFLICT (id) DO NOTHING";
    database.run(sql, params![EntryId::generate()]).await?;
    database
        .value("SELECT name FROM queue_name WHERE id = 1", params![])
        .await
}

pub fn tables() -> Vec<Table> {
    vec![Table::impersonal("queue_name")]
}
