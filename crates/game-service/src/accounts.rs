//! Exports and erases what this service holds of a player.

use std::sync::Arc;

use turnstone_api::internal::v1::{ExportCursor, ExportPage};
use turnstone_domain::{PlayerId, Result};
use turnstone_peers::{
    export,
    personal_data::{self, Table},
};
use turnstone_storage::Database;

use crate::{games::store, play::Play};

pub struct Accounts {
    pub database: Database,
    pub play: Arc<Play>,
    pub tables: Arc<[Table]>,
}

impl Accounts {
    pub async fn export(&self, cursor: Option<ExportCursor>) -> Result<Option<ExportPage>> {
        export::page(&self.database, &self.tables, cursor).await
    }

    /// A try that is cut short leaves less for the next.
    pub async fn close(&self, player: PlayerId) -> Result<()> {
        for game in store::running(&self.database, player).await? {
            self.play.forfeit(game.id, player).await?;
        }
        let tables = self.tables.clone();
        let erase = move |tx| async move { personal_data::erase(&tx, &tables, player).await };
        self.database.transaction(&[], erase).await?;
        self.database.erase_deleted();
        Ok(())
    }
}
