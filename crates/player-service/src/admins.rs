use turnstone_service_kit::{PlayerId, Result};
use turnstone_storage::{Database, params};

use crate::name::Name;

/// For the command line, which works on the database so that a site can get its first admin.
pub async fn set_admin(database: &Database, name: &str, is_admin: bool) -> Result<()> {
    let name = Name::parse(name)?;
    let sql = "UPDATE players SET is_admin = $2 WHERE folded_name = $1 RETURNING id";
    let changed = database
        .write(sql, params![name.folded(), is_admin])
        .await?;
    changed.first().map(drop).ok_or_else(PlayerId::not_found)
}
