use std::time::Duration;

use anyhow::bail;
use tokio::time::Instant;
use turnstone_rpc::Role;
use turnstone_storage::{Database, Error, Schema};

use crate::Settings;

/// PostgreSQL may simply be starting later than this process.
const WAIT_FOR_DATABASE: Duration = Duration::from_secs(60);

pub fn open(settings: &Settings) -> Result<Database, Error> {
    match &settings.database_url {
        Some(url) => Database::open_postgres(url, settings.database_connections.into()),
        None => {
            let database = Database::open_sqlite(&settings.data_dir)?;
            tracing::info!("keeping records in {}", settings.data_dir.display());
            if !settings.peer_addresses().is_empty() {
                tracing::warn!(
                    "no other replica can share these records; for that, set --database-url"
                );
            }
            Ok(database)
        }
    }
}

pub fn schema(role: Role) -> Option<Schema> {
    match role {
        Role::Gateway | Role::Bot => None,
        Role::Tournament => Some(turnstone_tournament_service::SCHEMA),
        Role::Event => Some(turnstone_event_service::SCHEMA),
        Role::Player => Some(turnstone_player_service::SCHEMA),
        Role::Game => Some(turnstone_game_service::SCHEMA),
        Role::Ladder => Some(turnstone_ladder_service::SCHEMA),
        Role::Matchmaking => Some(turnstone_matchmaking_service::SCHEMA),
    }
}

pub async fn migrate(database: &Database, roles: &[Role]) -> anyhow::Result<()> {
    let deadline = Instant::now() + WAIT_FOR_DATABASE;
    for schema in roles.iter().copied().filter_map(schema) {
        loop {
            match database.migrate(schema).await {
                Ok(()) => break,
                Err(Error::Unavailable(cause)) if Instant::now() < deadline => {
                    tracing::warn!(
                        cause,
                        "waiting for the database; check that it runs, and --database-url (its sslrootcert, \
                         if the certificate is refused)"
                    );
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
                Err(error @ Error::Setup(_)) => bail!(error),
                Err(error) => bail!(
                    "cannot prepare the {} tables: {error}. Check that the database runs, that it \
                     is Turnstone's own, and that this user may create tables in it",
                    schema.service
                ),
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// PostgreSQL reads the whole of a partial index that it last saw empty, for any query that implies
    /// its condition. If that names a key, only queries that mention the key do.
    #[test]
    fn the_condition_of_every_partial_index_names_one_of_its_keys() {
        let migrations = Role::ALL
            .into_iter()
            .filter_map(schema)
            .flat_map(|schema| schema.migrations);
        let indexes: Vec<_> = migrations
            .flat_map(|migration| migration.sql.split(';'))
            .filter_map(|statement| statement.split_once(" INDEX ")?.1.split_once("WHERE"))
            .collect();
        assert!(!indexes.is_empty());
        for (index, condition) in indexes {
            let (_, keys) = index.split_once('(').unwrap();
            let mut keys = keys.rsplit_once(')').unwrap().0.split(',');
            assert!(
                keys.any(|key| condition.split_whitespace().any(|word| word == key.trim())),
                "{index}"
            );
        }
    }
}
