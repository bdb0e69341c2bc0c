use std::ops::Deref;

use tempfile::TempDir;
use turnstone_storage::{Database, Schema};

use crate::{BackEnd, PostgresServer};

/// An empty database with one service's tables.
pub struct TestDatabase {
    database: Database,
    _folder: TempDir,
    _server: Option<PostgresServer>,
}

impl TestDatabase {
    pub async fn new(back_end: BackEnd, schema: Schema) -> Self {
        let folder = TempDir::new().unwrap();
        let server = (back_end == BackEnd::Cluster).then(PostgresServer::start);
        let database = match &server {
            Some(server) => Database::open_postgres(&server.url(), 4).unwrap(),
            None => Database::open_sqlite(folder.path()).unwrap(),
        };
        database.migrate(schema).await.unwrap();
        Self {
            database,
            _folder: folder,
            _server: server,
        }
    }
}

impl Deref for TestDatabase {
    type Target = Database;

    fn deref(&self) -> &Database {
        &self.database
    }
}
