use crate::{Database, Error, LockKey, Transaction, params};

/// One service's tables. Its version is the number of its migrations.
#[derive(Debug, Clone, Copy)]
pub struct Schema {
    pub service: &'static str,
    pub migrations: &'static [Migration],
}

/// A step from one version to the next. Once released, it is never edited.
#[derive(Debug, Clone, Copy)]
pub struct Migration {
    pub sql: &'static str,
    /// The oldest version whose code still works after this step. It is at most the version before
    /// this one, so that old and new replicas can run side by side.
    pub oldest_reader: i64,
}

const VERSIONS_TABLE: &str = "CREATE TABLE IF NOT EXISTS schema_versions (
    service TEXT NOT NULL PRIMARY KEY,
    version BIGINT NOT NULL,
    oldest_reader BIGINT NOT NULL,
    written_by TEXT NOT NULL
)";

impl Database {
    /// Brings a service's tables up to date, once, however many replicas call this together.
    pub async fn migrate(&self, schema: Schema) -> Result<(), Error> {
        self.transaction(&[lock_key()], move |tx| migrate(tx, schema))
            .await
    }
}

pub(crate) fn lock_key() -> LockKey {
    LockKey::new("schema", "all")
}

pub(crate) async fn migrate(
    tx: Transaction,
    Schema {
        service,
        migrations,
    }: Schema,
) -> Result<(), Error> {
    tx.run_script(VERSIONS_TABLE).await?;
    let sql = "SELECT version, oldest_reader, written_by FROM schema_versions WHERE service = $1";
    let mut stored = 0;
    if let Some(mut row) = tx.query(sql, params![service]).await?.pop() {
        let (version, oldest_reader, written_by): (i64, i64, String) =
            (row.take()?, row.take()?, row.take()?);
        if oldest_reader > migrations.len() as i64 {
            return Err(Error::Setup(format!(
                "Turnstone {written_by} upgraded the {service} tables of this database, and this \
                 release ({}) is too old to open them. Run {written_by} or later, or restore a \
                 backup from before the upgrade",
                env!("CARGO_PKG_VERSION")
            )));
        }
        stored = version;
    }
    for (version, migration) in (1i64..)
        .zip(migrations)
        .filter(|(version, _)| *version > stored)
    {
        tx.run_script(migration.sql).await?;
        tx.execute(
            "INSERT INTO schema_versions (service, version, oldest_reader, written_by)
             VALUES ($1, $2, $3, $4)
             ON CONFLICT (service) DO UPDATE SET version = $2, oldest_reader = $3, written_by = $4",
            params![
                service,
                version,
                migration.oldest_reader,
                env!("CARGO_PKG_VERSION")
            ],
        )
        .await?;
        tracing::debug!(service, version, "migrated");
    }
    Ok(())
}
