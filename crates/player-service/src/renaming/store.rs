use turnstone_domain::{PlayerId, Result};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_storage::{Database, Read, Transaction, params};

use crate::{display_names, players::Name};

/// Returns the player's country.
pub async fn rename(
    tx: &Transaction,
    player: PlayerId,
    former: &str,
    name: &Name,
) -> Result<String> {
    let keep = "INSERT INTO player_former_names (folded_name, player_id, look) VALUES ($1, $2, $3) ON CONFLICT (folded_name) DO NOTHING";
    tx.run(keep, params![former, player, display_names::look(former)])
        .await?;
    tx.run(
        "DELETE FROM player_former_names WHERE folded_name = $1",
        params![name.folded()],
    )
    .await?;
    let sql = "UPDATE players SET name = $2, folded_name = $3 WHERE id = $1 RETURNING country";
    tx.value(sql, params![player, name.as_str(), name.folded()])
        .await
}

/// Up to 100.
pub async fn former_names(database: &Database, player: PlayerId) -> Result<Vec<String>> {
    let sql = "SELECT folded_name FROM player_former_names WHERE player_id = $1 ORDER BY folded_name LIMIT 100";
    database.few(sql, params![player]).await
}

pub fn tables() -> Vec<Table> {
    let export = Part::new("former_name", "player_former_names WHERE player_id = $1")
        .by_text("folded_name")
        .columns("folded_name AS name");
    let on_closing = OnClosing::Run(&["DELETE FROM player_former_names WHERE player_id = $1"]);
    vec![Table::personal("player_former_names", export, on_closing)]
}
