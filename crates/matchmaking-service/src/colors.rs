//! Evens out how often auto-match gives a player each colour.

use std::collections::HashMap;

use turnstone_domain::{PlayerId, Result};
use turnstone_storage::{Read, Transaction, Value, params};

/// How much more often some players have had Black than White.
pub struct Balances(HashMap<PlayerId, i64>);

impl Balances {
    pub async fn of(tx: &Transaction, players: &[PlayerId]) -> Result<Self> {
        let sql = "SELECT player_id, balance FROM color_balances WHERE player_id = ANY($1)";
        let values = params![Value::list(players.iter().copied())];
        Ok(Self(tx.pairs(sql, values).await?.into_iter().collect()))
    }

    /// Black, who comes first, is whoever has had it less, and between equals is drawn by lot.
    pub fn choose(&self, [first, second]: [PlayerId; 2]) -> [PlayerId; 2] {
        let balance = |player| self.0.get(&player).copied().unwrap_or(0);
        let lead = balance(first) - balance(second);
        if lead < 0 || lead == 0 && rand::random() {
            [first, second]
        } else {
            [second, first]
        }
    }
}

pub async fn count(tx: &Transaction, black: PlayerId, white: PlayerId) -> Result<()> {
    let sql = "INSERT INTO color_balances AS old (player_id, balance) VALUES ($1, 1), ($2, -1)
               ON CONFLICT (player_id) DO UPDATE SET balance = old.balance + excluded.balance";
    tx.execute(sql, params![black, white]).await?;
    Ok(())
}
