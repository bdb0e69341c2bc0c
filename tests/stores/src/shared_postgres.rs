use std::env;

use crate::postgres::psql;

/// The variable in which `with-postgres` gives its server's URL.
pub const SHARED_SERVER: &str = "TEST_POSTGRES_URL";

/// An empty database on the server that the tests share.
pub struct PostgresDatabase {
    server: String,
    name: String,
}

impl PostgresDatabase {
    pub fn create() -> Self {
        Self::create_with("")
    }

    /// `options` are those of `CREATE DATABASE`.
    pub fn create_with(options: &str) -> Self {
        let server = env::var(SHARED_SERVER).expect("tests/run starts the shared PostgreSQL");
        let name = format!("test_{}", turnstone_domain::EntryId::generate());
        crate::run(psql(&server).arg(format!("CREATE DATABASE {name} {options}")));
        Self { server, name }
    }

    pub fn url(&self) -> String {
        format!(
            "{}/{}",
            self.server.trim_end_matches("/postgres"),
            self.name
        )
    }

    /// Changes the tables behind Turnstone's back.
    /// Returns what it prints.
    pub fn execute(&self, sql: &str) -> String {
        crate::run(psql(&self.url()).args([sql, "--tuples-only"]))
    }
}

impl Drop for PostgresDatabase {
    fn drop(&mut self) {
        // One that stays goes with the server.
        let _ = psql(&self.server)
            .arg(format!("DROP DATABASE {} WITH (FORCE)", self.name))
            .output();
    }
}
