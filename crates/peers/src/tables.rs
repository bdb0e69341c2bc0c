//! What each table holds of a player. Its subject declares how that is exported, and what closing the
//! account does to it. A test fails for a table that is not declared.

use std::{sync::Arc, time::Duration};

use turnstone_api::internal::v1::{ExportCursor, ExportPage};
use turnstone_background::Backlog;
use turnstone_domain::{Clock, PlayerId, Result};
use turnstone_storage::{Database, DueRows, Lockable, Transaction, params};

use crate::{Context, Part};

const DELETED_AT_ONCE: i64 = 500;

pub struct Table {
    pub name: &'static str,
    /// `None` if no row concerns a player.
    personal: Option<(Export, OnClosing)>,
    pub is_outbox: bool,
    /// The arguments of each [`Table::expiring`].
    expiries: Vec<(&'static str, &'static str, Duration)>,
}

pub enum Export {
    Parts(Vec<Part>),
    /// With the reason.
    Omitted(&'static str),
}

impl From<Part> for Export {
    fn from(part: Part) -> Self {
        Self::Parts(vec![part])
    }
}

pub enum OnClosing {
    /// Statements that [`Tables::erase`] runs, with the player's id as `$1`.
    Run(&'static [&'static str]),
    /// It takes more than a statement. Names the function that does it.
    Custom(&'static str),
    /// With the reason.
    Kept(&'static str),
}

impl Table {
    pub fn personal(name: &'static str, export: impl Into<Export>, on_closing: OnClosing) -> Self {
        Self {
            personal: Some((export.into(), on_closing)),
            ..Self::impersonal(name)
        }
    }

    pub fn impersonal(name: &'static str) -> Self {
        Self {
            name,
            personal: None,
            is_outbox: false,
            expiries: Vec::new(),
        }
    }

    /// Has rows deleted, by their primary `key`, once `condition` holds with `$1` as `age` ago.
    pub fn expiring(mut self, key: &'static str, condition: &'static str, age: Duration) -> Self {
        self.expiries.push((key, condition, age));
        self
    }

    /// Its messages name players, but only until they are delivered.
    pub fn outbox(name: &'static str) -> Self {
        Self {
            is_outbox: true,
            ..Self::impersonal(name)
        }
    }

    pub fn is_personal(&self) -> bool {
        self.personal.is_some()
    }

    fn parts(&self) -> &[Part] {
        match &self.personal {
            Some((Export::Parts(parts), _)) => parts,
            _ => &[],
        }
    }
}

/// A service's tables, in the order of the export.
#[derive(Clone)]
pub struct Tables {
    database: Database,
    clock: Clock,
    all: Arc<[Table]>,
}

impl Tables {
    pub fn start(context: &Context, all: Vec<Table>) -> Self {
        let tables = Self {
            database: context.database.clone(),
            clock: context.clock.clone(),
            all: all.into(),
        };
        let rest = Duration::from_mins(1);
        context
            .tasks
            .sweep("delete old rows", rest, &tables, Self::delete_expired);
        tables
    }

    pub async fn export(&self, cursor: Option<ExportCursor>) -> Result<Option<ExportPage>> {
        let cursor = cursor.unwrap_or_default();
        let mut parts = self.all.iter().flat_map(Table::parts);
        match parts.nth(cursor.part.unsigned_abs() as usize) {
            Some(part) => part.page(&self.database, cursor).await.map(Some),
            None => Ok(Some(ExportPage::default())),
        }
    }

    /// Runs what the tables declare for a closed account. A repeat changes nothing.
    pub async fn erase(&self, player: PlayerId) -> Result<()> {
        let tables = self.clone();
        let erase = move |tx| async move { tables.erase_in(&tx, player).await };
        let locks = [player.lock_key()];
        self.database.transaction(&locks, erase).await?;
        self.database.erase_deleted();
        Ok(())
    }

    pub async fn erase_in(&self, tx: &Transaction, player: PlayerId) -> Result<()> {
        for table in self.all.iter() {
            if let Some((_, OnClosing::Run(statements))) = &table.personal {
                for sql in *statements {
                    tx.execute(sql, params![player]).await?;
                }
            }
        }
        Ok(())
    }

    async fn delete_expired(self) -> Result<Backlog> {
        let mut most = 0;
        for table in self.all.iter() {
            for &(key, condition, age) in &table.expiries {
                let before = self.clock.now() - age;
                let rows = DueRows::new(table.name, condition, before, DELETED_AT_ONCE);
                most = most.max(rows.with_key(key).delete(&self.database).await?);
            }
        }
        Ok(Backlog::after(most, DELETED_AT_ONCE))
    }
}
