//! Evens out how often auto-match gives a player each colour.

pub mod store;

use std::collections::HashMap;

use turnstone_domain::{PlayerId, Result};
use turnstone_storage::Transaction;

/// How much more often some players have had Black than White.
pub struct Balances(HashMap<PlayerId, i64>);

impl Balances {
    pub async fn of(tx: &Transaction, players: &[PlayerId]) -> Result<Self> {
        let balances = store::balances(tx, players).await?;
        Ok(Self(balances.into_iter().collect()))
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
