//! Moves an embedded site's records to PostgreSQL.

use std::{path::Path, pin::pin};

use tokio_postgres::binary_copy::BinaryCopyInWriter;

use crate::{Database, Error, Schema, Transaction, migration, params, postgres, sqlite};

const ROWS_PER_READ: i64 = 5000;

impl Database {
    /// Copies every table of the SQLite database in `folder`, which no server may be using, into this
    /// empty PostgreSQL database. It is all or nothing. Returns each table's name and rows.
    pub async fn import(
        &self,
        folder: &Path,
        schemas: Vec<Schema>,
    ) -> Result<Vec<(String, u64)>, Error> {
        sqlite::existing_file(folder)?;
        let source = Database::open_sqlite(folder)?;
        for &schema in &schemas {
            source.migrate(schema).await?;
        }
        let copy = move |tx: Transaction| async move {
            let ours = "SELECT 1 WHERE to_regclass('schema_migrations') IS NOT NULL";
            if !tx.query(ours, params![]).await?.is_empty() {
                return Err(Error::Setup(
                    "the PostgreSQL database already has Turnstone's tables. Give --database-url an \
                     empty database, and start no server on it until the data has moved".into(),
                ));
            }
            for schema in schemas {
                migration::migrate(tx.clone(), schema).await?;
            }
            let tables = "SELECT name FROM sqlite_schema /* small table */
                          WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY name";
            let mut copied = Vec::new();
            for mut row in source.query(tables, params![]).await? {
                let table: String = row.take()?;
                copied.push((table.clone(), copy_table(&source, &tx, &table).await?));
            }
            tx.run_script("ANALYZE").await?;
            Ok(copied)
        };
        self.transaction(&[migration::lock_key()], copy).await
    }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

async fn copy_table(source: &Database, tx: &Transaction, table: &str) -> Result<u64, Error> {
    let columns = source
        .query("SELECT name FROM pragma_table_info($1)", params![table])
        .await?;
    let columns = columns
        .into_iter()
        .map(|mut row| Ok(quoted(&row.take::<String>()?)));
    let columns = columns.collect::<Result<Vec<_>, Error>>()?.join(", ");
    let table = quoted(table);

    // A migration may have put rows there, which the source has too.
    tx.run_script(&format!("TRUNCATE {table}")).await?;
    let client = tx
        .postgres()
        .ok_or_else(|| Error::Fault("the target is not PostgreSQL".into()))?;
    let shape = client
        .prepare(&format!("SELECT {columns} FROM {table}"))
        .await?;
    let types: Vec<_> = shape
        .columns()
        .iter()
        .map(|column| column.type_().clone())
        .collect();
    let sink = client
        .copy_in(&format!("COPY {table} ({columns}) FROM STDIN BINARY"))
        .await?;
    let mut writer = pin!(BinaryCopyInWriter::new(sink, &types));

    let read =
        format!("SELECT rowid, {columns} FROM {table} WHERE rowid > $1 ORDER BY rowid LIMIT $2");
    let mut last_read = i64::MIN;
    loop {
        let rows = source
            .query(&read, params![last_read, ROWS_PER_READ])
            .await?;
        if rows.is_empty() {
            return Ok(writer.finish().await?);
        }
        for mut row in rows {
            last_read = row.take()?;
            writer
                .as_mut()
                .write(&postgres::borrow(&row.values[1..]))
                .await?;
        }
    }
}
