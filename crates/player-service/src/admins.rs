use turnstone_domain::{Clock, PlayerId, Result};
use turnstone_storage::{Database, Read, Transaction, params};

use crate::{audit, name::Name};

/// For the command line, which works on the database so that a site can get its first admin.
pub async fn set_admin(database: &Database, name: &str, is_admin: bool) -> Result<()> {
    let name = Name::parse(name)?;
    let set = move |tx: Transaction| async move {
        let sql = "UPDATE players SET is_admin = $2 WHERE folded_name = $1 AND kind <> 'guest' RETURNING id";
        let player: PlayerId = tx
            .column(sql, params![name.folded(), is_admin])
            .await?
            .pop()
            .ok_or_else(PlayerId::not_found)?;
        audit::record(
            &tx,
            None,
            if is_admin {
                "admin grant"
            } else {
                "admin revoke"
            },
            player,
            "",
            Clock::system_time(),
        )
        .await
    };
    database.transaction(&[], set).await
}
