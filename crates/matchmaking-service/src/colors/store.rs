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

/// Each game's Black and White. No player may be in two.
pub async fn count(tx: &Transaction, games: &[[PlayerId; 2]]) -> Result<()> {
    let sql = "INSERT INTO color_balances AS old (player_id, balance) VALUES ($1, $2)
               ON CONFLICT (player_id) DO UPDATE SET balance = old.balance + excluded.balance";
    let sides = |&[black, white]: &[PlayerId; 2]| [params![black, 1], params![white, -1]];
    tx.run_each(sql, games.iter().flat_map(sides).collect())
        .await
}
