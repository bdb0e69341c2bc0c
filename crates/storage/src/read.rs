use turnstone_domain::{Id, IdKind, Result};

use crate::{Database, Error, FromValue, Row, Transaction, Value, params};

/// What the next columns of a row can be read as: one value, a [`row!`](crate::row), or a tuple of those.
pub trait FromRow: Sized {
    fn read(row: &mut Row) -> Result<Self>;
}

impl<T: FromValue> FromRow for T {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(row.take()?)
    }
}

impl<A: FromRow, B: FromRow> FromRow for (A, B) {
    fn read(row: &mut Row) -> Result<Self> {
        Ok((A::read(row)?, B::read(row)?))
    }
}

/// A [`Database`] or a [`Transaction`], for a query that is needed on both.
#[expect(async_fn_in_trait, reason = "both implementations are `Send`")]
pub trait Read: Sync {
    /// `few` marks a look-up: see [`Database::look_up`].
    async fn rows(&self, sql: &str, params: Vec<Value>, few: bool) -> Result<Vec<Row>, Error>;

    async fn all<T: FromRow>(&self, sql: &str, params: Vec<Value>) -> Result<Vec<T>> {
        let mut rows = self.rows(sql, params, false).await?;
        rows.iter_mut().map(T::read).collect()
    }

    /// Every row of a look-up.
    async fn few<T: FromRow>(&self, sql: &str, params: Vec<Value>) -> Result<Vec<T>> {
        let mut rows = self.rows(sql, params, true).await?;
        rows.iter_mut().map(T::read).collect()
    }

    /// The first row of a look-up.
    async fn first<T: FromRow>(&self, sql: &str, params: Vec<Value>) -> Result<Option<T>> {
        Ok(self.few(sql, params).await?.into_iter().next())
    }

    /// The row for the id `$1`, or else the refusal of an unknown id.
    async fn one<T: FromRow, K: IdKind>(&self, sql: &str, id: Id<K>) -> Result<T> {
        let found = self.first(sql, params![id]).await?;
        found.ok_or_else(Id::<K>::not_found)
    }

    async fn exists(&self, sql: &str, params: Vec<Value>) -> Result<bool> {
        Ok(!self.rows(sql, params, true).await?.is_empty())
    }

    /// The first column of the first row, such as a count. NULL and no row give the default.
    async fn value<T: FromValue + Default>(&self, sql: &str, params: Vec<Value>) -> Result<T> {
        let found: Option<Option<T>> = self.first(sql, params).await?;
        Ok(found.flatten().unwrap_or_default())
    }
}

impl Read for Database {
    async fn rows(&self, sql: &str, params: Vec<Value>, few: bool) -> Result<Vec<Row>, Error> {
        match few {
            true => self.look_up(sql, params).await,
            false => self.query(sql, params).await,
        }
    }
}

impl Read for Transaction {
    async fn rows(&self, sql: &str, params: Vec<Value>, _: bool) -> Result<Vec<Row>, Error> {
        self.query(sql, params).await
    }
}
