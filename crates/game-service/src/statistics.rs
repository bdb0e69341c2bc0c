//! Wins, losses and draws, counted as each game ends.

pub mod store;

use turnstone_domain::{PlayerId, Result};
use turnstone_peers::Directory;
use turnstone_storage::Database;

use store::Totals;

pub struct Statistics {
    pub database: Database,
    pub directory: Directory,
}

impl Statistics {
    pub async fn of(&self, player: PlayerId, opponent: Option<PlayerId>) -> Result<Vec<Totals>> {
        let totals = store::totals(&self.database, player, opponent).await?;
        if totals.is_empty() {
            for player in [player].into_iter().chain(opponent) {
                self.directory.refuse_unknown(player).await?;
            }
        }
        Ok(totals)
    }
}
