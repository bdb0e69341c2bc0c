use crate::{
    Database, Error, LockKey, Transaction, database::BackEnd, params, postgres_index, stable_hash,
};

/// One service's tables. Its version is the number of its migrations.
#[derive(Debug, Clone, Copy)]
pub struct Schema {
    pub service: &'static str,
    pub migrations: &'static [Migration],
}

/// A step from one version to the next. Once released, it is never edited: a database that ran
/// it in another form is refused.
///
/// An index on a table that is already in use gets a migration to itself, which says
/// `CREATE INDEX CONCURRENTLY`. PostgreSQL then builds it without blocking writes.
#[derive(Debug, Clone, Copy)]
pub struct Migration {
    pub sql: &'static str,
    /// The oldest version whose code still works after this step. It is at most the version before
    /// this one, so that old and new replicas can run side by side.
    pub oldest_reader: i64,
}

/// A row for each migration that has run.
const MIGRATIONS_TABLE: &str = "CREATE TABLE IF NOT EXISTS schema_migrations (
    service TEXT NOT NULL,
    version BIGINT NOT NULL,
    digest BIGINT NOT NULL,
    oldest_reader BIGINT NOT NULL,
    written_by TEXT NOT NULL,
    PRIMARY KEY (service, version)
)";
const RELEASE: &str = env!("CARGO_PKG_VERSION");

pub struct Column {
    pub table: String,
    pub name: String,
    pub sql_type: String,
    pub is_nullable: bool,
}

impl Schema {
    /// What the migrations make, for tests that compare the code with it.
    pub fn columns(self) -> Result<Vec<Column>, Error> {
        let scratch = rusqlite::Connection::open_in_memory()?;
        for migration in self.migrations {
            scratch.execute_batch(&migration.blocking_sql())?;
        }
        let sql = "SELECT own.name, info.name, info.type, NOT info.\"notnull\" AND NOT info.pk
                   FROM sqlite_schema AS own, pragma_table_info(own.name) AS info WHERE own.type = 'table'";
        let mut statement = scratch.prepare(sql)?;
        let columns = statement.query_map([], |row| {
            Ok(Column {
                table: row.get(0)?,
                name: row.get(1)?,
                sql_type: row.get(2)?,
                is_nullable: row.get(3)?,
            })
        })?;
        Ok(columns.collect::<Result<_, _>>()?)
    }
}

impl Migration {
    pub const fn new(oldest_reader: i64, sql: &'static str) -> Self {
        Self { sql, oldest_reader }
    }

    /// Leaves out white space, which a checkout may change, and lines of comment.
    fn words(&self) -> Vec<&'static str> {
        let lines = self.sql.lines().map(str::trim_start);
        lines
            .filter(|line| !line.starts_with("--"))
            .flat_map(str::split_whitespace)
            .collect()
    }

    fn digest(&self) -> i64 {
        stable_hash(&self.words().join(" "))
    }

    /// The name of the index, if that is what this builds.
    fn concurrent_index(&self) -> Option<&'static str> {
        match *self.words() {
            ["CREATE", "INDEX", "CONCURRENTLY", name, ..]
            | ["CREATE", "UNIQUE", "INDEX", "CONCURRENTLY", name, ..] => Some(name),
            _ => None,
        }
    }

    fn blocking_sql(&self) -> String {
        self.sql.replace("INDEX CONCURRENTLY", "INDEX")
    }
}

impl Database {
    /// Those whose tables it holds.
    pub async fn services(&self) -> turnstone_domain::Result<Vec<String>> {
        let sql =
            "SELECT DISTINCT service FROM schema_migrations /* small table */ ORDER BY service";
        crate::Read::all(self, sql, params![]).await
    }

    /// Whether a replica of another release is connected, as in a rollout. Its sessions' name shows that.
    pub async fn is_used_by_another_release(&self) -> Result<bool, Error> {
        let BackEnd::Postgres(postgres) = &self.back_end else {
            return Ok(false);
        };
        let sql = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
            AND application_name ~ '^turnstone($|-[0-9])' AND application_name <> current_setting('application_name')
            LIMIT 1";
        Ok(!postgres.query(sql, Vec::new()).await?.is_empty())
    }

    /// Brings a service's tables up to date, once, however many replicas call this together.
    pub async fn migrate(&self, schema: Schema) -> Result<(), Error> {
        if let BackEnd::Postgres(postgres) = &self.back_end {
            postgres.sessions.check_pooler().await?;
        }
        loop {
            let missing = self
                .transaction(&[lock_key()], move |tx| migrate(tx, schema))
                .await?;
            let (Some(Index { name, sql }), BackEnd::Postgres(postgres)) =
                (missing, &self.back_end)
            else {
                return Ok(());
            };
            postgres_index::build(&postgres.hosts, name, sql).await?;
        }
    }
}

pub(crate) fn lock_key() -> LockKey {
    LockKey::new("schema", "all")
}

pub(crate) struct Index {
    name: &'static str,
    sql: &'static str,
}

/// Stops before an index that must be built outside the transaction, and returns it.
pub(crate) async fn migrate(
    tx: Transaction,
    Schema {
        service,
        migrations,
    }: Schema,
) -> Result<Option<Index>, Error> {
    tx.run_script(MIGRATIONS_TABLE).await?;
    let sql = "SELECT digest, oldest_reader, written_by FROM schema_migrations WHERE service = $1 ORDER BY version";
    let mut applied = tx.query(sql, params![service]).await?;
    for (index, row) in applied.iter_mut().enumerate() {
        let (digest, oldest_reader, written_by): (i64, i64, String) =
            (row.take()?, row.take()?, row.take()?);
        if oldest_reader > migrations.len() as i64 {
            return Err(Error::Setup(format!(
                "Turnstone {written_by} upgraded the {service} tables of this database, and this \
                 release ({RELEASE}) is too old to open them. Run {written_by} or later, or restore a \
                 backup from before the upgrade"
            )));
        }
        if migrations
            .get(index)
            .is_some_and(|own| own.digest() != digest)
        {
            return Err(Error::Setup(format!(
                "the {service} tables of this database were made by a build of Turnstone {written_by} \
                 whose migration {} differs from this build's. Run that build, or start on an empty database",
                index + 1
            )));
        }
    }
    for (version, migration) in (1i64..).zip(migrations).skip(applied.len()) {
        // Nobody else writes to SQLite, or to tables that this transaction has made.
        let shared = tx.postgres().filter(|_| !applied.is_empty());
        match shared.zip(migration.concurrent_index()) {
            Some((client, name)) if postgres_index::is_built(client, name).await? => {}
            Some((_, name)) => {
                return Ok(Some(Index {
                    name,
                    sql: migration.sql,
                }));
            }
            None => tx.run_script(&migration.blocking_sql()).await?,
        }
        tx.execute(
            "INSERT INTO schema_migrations (service, version, digest, oldest_reader, written_by)
             VALUES ($1, $2, $3, $4, $5)",
            params![
                service,
                version,
                migration.digest(),
                migration.oldest_reader,
                RELEASE
            ],
        )
        .await?;
        tracing::debug!(service, version, "migrated");
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_is_the_same_in_every_release_and_checkout() {
        let digest = |sql| {
            Migration {
                sql,
                oldest_reader: 1,
            }
            .digest()
        };
        // FNV-1a's published value for this word.
        assert_eq!(digest("foobar").cast_unsigned(), 0x8594_4171_f739_67e8);
        assert_eq!(
            digest("  -- Why.\r\nDROP\r\n  TABLE a;\r\n"),
            digest("DROP TABLE a;")
        );
        assert_ne!(digest("DROP TABLE a;"), digest("DROP TABLE b;"));
    }
}
