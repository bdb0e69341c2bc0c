//! Evens out how often auto-match gives a player each colour.

use turnstone_service_kit::{PlayerId, Result};
use turnstone_storage::{Read, Transaction, params};

/// Black goes to whoever has had it less, and between equals by lot.
pub async fn choose(tx: &Transaction, [first, second]: [PlayerId; 2]) -> Result<[PlayerId; 2]> {
    let sql = "SELECT COALESCE((SELECT balance FROM color_balances WHERE player_id = $1), 0)
                    - COALESCE((SELECT balance FROM color_balances WHERE player_id = $2), 0)";
    let lead: i64 = tx.value(sql, params![first, second]).await?;
    Ok(if lead < 0 || lead == 0 && rand::random() {
        [first, second]
    } else {
        [second, first]
    })
}

pub async fn count(tx: &Transaction, black: PlayerId, white: PlayerId) -> Result<()> {
    let sql = "INSERT INTO color_balances AS old (player_id, balance) VALUES ($1, 1), ($2, -1)
               ON CONFLICT (player_id) DO UPDATE SET balance = old.balance + excluded.balance";
    tx.execute(sql, params![black, white]).await?;
    Ok(())
}
