use std::ops::Deref;

use tempfile::TempDir;
use turnstone_storage::{Database, Schema};

use crate::{BackEnd, PostgresDatabase};

/// An empty database with one service's tables.
pub struct TestDatabase {
    database: Database,
    _folder: TempDir,
    _postgres: Option<PostgresDatabase>,
}

impl TestDatabase {
    pub async fn new(back_end: BackEnd, schema: Schema) -> Self {
        let folder = TempDir::new().unwrap();
        let postgres = (back_end == BackEnd::Cluster).then(PostgresDatabase::create);
        let database = match &postgres {
            Some(postgres) => Database::open_postgres(&postgres.url(), 4).unwrap(),
            None => Database::open_sqlite(folder.path()).unwrap(),
        };
        database.migrate(schema).await.unwrap();
        Self {
            database,
            _folder: folder,
            _postgres: postgres,
        }
    }
}

impl Deref for TestDatabase {
    type Target = Database;

    fn deref(&self) -> &Database {
        &self.database
    }
}
