use turnstone_domain::Result;

use crate::{Database, FromRow, Read, Value, params};

/// The rows of a table whose time has come.
#[derive(Clone, Copy)]
pub struct DueRows<'a> {
    table: &'a str,
    /// The columns of its primary key.
    key: &'a str,
    condition: &'a str,
    time: i64,
    limit: i64,
}

impl<'a> DueRows<'a> {
    /// At most `limit` rows of a table whose key is `id`. `condition` compares with `$1`, which is
    /// `time`, and may end in an `ORDER BY`.
    pub fn new(table: &'a str, condition: &'a str, time: impl Into<i64>, limit: i64) -> Self {
        Self {
            table,
            key: "id",
            condition,
            time: time.into(),
            limit,
        }
    }

    #[must_use]
    pub fn with_key(self, key: &'a str) -> Self {
        Self { key, ..self }
    }

    /// Returns `columns` of the rows.
    pub async fn update<T: FromRow>(
        self,
        database: &Database,
        assignments: &str,
        columns: &str,
    ) -> Result<Vec<T>> {
        let change = format!("UPDATE {} SET {assignments}", self.table);
        self.change(database, change, columns).await
    }

    /// Returns how many rows changed.
    pub async fn set(self, database: &Database, assignments: &str) -> Result<usize> {
        Ok(self.update::<i64>(database, assignments, "1").await?.len())
    }

    /// Returns how many rows went.
    pub async fn delete(self, database: &Database) -> Result<usize> {
        let change = format!("DELETE FROM {}", self.table);
        Ok(self.change::<i64>(database, change, "1").await?.len())
    }

    /// Skips the rows that another replica is changing. It looks first, so that an idle server
    /// commits nothing.
    async fn change<T: FromRow>(
        self,
        database: &Database,
        change: String,
        returning: &str,
    ) -> Result<Vec<T>> {
        let Self {
            table,
            key,
            condition,
            ..
        } = self;
        let due = format!("SELECT {key} FROM {table} WHERE {condition}");
        let time = Value::from(self.time);
        if !database
            .exists(&format!("{due} LIMIT 1"), vec![time.clone()])
            .await?
        {
            return Ok(Vec::new());
        }
        // Without the outer SELECT, SQLite reads the whole table for a key of several columns.
        let sql = format!(
            "{change} WHERE ({key}) IN (SELECT {key} FROM ({due} LIMIT $2 FOR UPDATE SKIP LOCKED) AS limited) RETURNING {returning}"
        );
        let mut rows = database.write(sql, params![time, self.limit]).await?;
        rows.iter_mut().map(T::read).collect()
    }
}
