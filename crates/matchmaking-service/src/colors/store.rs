use turnstone_domain::{PlayerId, Result};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_storage::{Read, Transaction, params};

pub fn tables() -> Vec<Table> {
    let export = Part::new("color_balance", "color_balances WHERE player_id = $1")
        .by_text("player_id")
        .columns("balance");
    let erase = OnClosing::Run(&["DELETE FROM color_balances WHERE player_id = $1"]);
    vec![Table::personal("color_balances", export, erase)]
}

pub async fn balances(tx: &Transaction, players: &[PlayerId]) -> Result<Vec<(PlayerId, i64)>> {
    let sql = "SELECT player_id, balance FROM color_balances WHERE player_id = ANY($1)";
    tx.all(sql, params![players]).await
}

pub async fn count(tx: &Transaction, black: PlayerId, white: PlayerId) -> Result<()> {
    let sql = "INSERT INTO color_balances AS old (player_id, balance) VALUES ($1, 1), ($2, -1)
               ON CONFLICT (player_id) DO UPDATE SET balance = old.balance + excluded.balance";
    tx.run(sql, params![black, white]).await
}
