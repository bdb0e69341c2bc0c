use crate::{Database, Error, Row, Value, params};

/// A change to the rows of a table that have come due.
pub struct Sweep<'a> {
    /// It has the key `id`.
    pub table: &'a str,
    /// Compares with `$1`. It may end in an `ORDER BY`.
    pub due: &'a str,
    /// An `UPDATE … SET …` or a `DELETE FROM …`.
    pub change: &'a str,
    pub returning: &'a str,
}

impl Database {
    /// Changes up to `limit` rows that no other replica is changing, and returns them. It looks
    /// first, so that an idle server commits nothing.
    pub async fn sweep(
        &self,
        sweep: Sweep<'_>,
        time: impl Into<Value>,
        limit: i64,
    ) -> Result<Vec<Row>, Error> {
        let (
            Sweep {
                table,
                due,
                change,
                returning,
            },
            time,
        ) = (sweep, time.into());
        let due = format!("SELECT id FROM {table} WHERE {due}");
        if self
            .query_row(&format!("{due} LIMIT 1"), vec![time.clone()])
            .await?
            .is_none()
        {
            return Ok(Vec::new());
        }
        let sql = format!(
            "{change} WHERE id IN ({due} LIMIT $2 FOR UPDATE SKIP LOCKED) RETURNING {returning}"
        );
        self.write(sql, params![time, limit]).await
    }
}
