//! What each table holds of a player. Its subject declares how that is exported, and what closing the
//! account does to it. A test fails for a table that is not declared.

use turnstone_domain::{PlayerId, Result};
use turnstone_storage::{Transaction, params};

use crate::export::Part;

pub struct Table {
    pub name: &'static str,
    /// `None` if no row concerns a player.
    personal: Option<(Export, OnClosing)>,
}

pub enum Export {
    Parts(Vec<Part>),
    /// With the reason.
    Omitted(&'static str),
}

pub enum OnClosing {
    /// Statements that [`erase`] runs, with the player's id as `$1`.
    Run(&'static [&'static str]),
    /// It takes more than a statement. Names the function that does it.
    Custom(&'static str),
    /// With the reason.
    Kept(&'static str),
}

impl Table {
    pub fn personal(name: &'static str, export: Export, on_closing: OnClosing) -> Self {
        Self {
            name,
            personal: Some((export, on_closing)),
        }
    }

    pub fn impersonal(name: &'static str) -> Self {
        Self {
            name,
            personal: None,
        }
    }

    /// Its messages name players, but only until they are delivered.
    pub fn outbox(name: &'static str) -> Self {
        Self::impersonal(name)
    }

    pub fn is_personal(&self) -> bool {
        self.personal.is_some()
    }

    pub(crate) fn parts(&self) -> &[Part] {
        match &self.personal {
            Some((Export::Parts(parts), _)) => parts,
            _ => &[],
        }
    }
}

/// Runs what `tables` declare for a closed account. A repeat changes nothing.
pub async fn erase(tx: &Transaction, tables: &[Table], player: PlayerId) -> Result<()> {
    for table in tables {
        if let Some((_, OnClosing::Run(statements))) = &table.personal {
            for sql in *statements {
                tx.execute(sql, params![player]).await?;
            }
        }
    }
    Ok(())
}
