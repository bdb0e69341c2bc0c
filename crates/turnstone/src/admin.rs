//! `turnstone admin`.

use std::{io::Write, path::PathBuf};

use anyhow::Context;
use turnstone_storage::Database;

use crate::settings::DEFAULT_DATA_DIR;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Action {
    Grant,
    Revoke,
}

#[derive(clap::Args)]
pub struct Arguments {
    action: Action,
    /// A registered player
    name: String,
    /// The server's data folder, used when there is no --database-url
    #[arg(long, env = "TURNSTONE_DATA_DIR", value_name = "DIR", default_value = DEFAULT_DATA_DIR)]
    data_dir: PathBuf,
    /// The PostgreSQL database of the player service
    #[arg(
        long,
        env = "TURNSTONE_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    database_url: Option<String>,
}

pub async fn run(
    Arguments {
        action,
        name,
        data_dir,
        database_url,
    }: Arguments,
) -> anyhow::Result<()> {
    let database = match database_url {
        Some(url) => Database::open_postgres(&url, 2)?,
        None => Database::visit_sqlite(&data_dir)?,
    };
    database.migrate(turnstone_player_service::SCHEMA).await?;
    let changed =
        turnstone_player_service::set_admin(&database, &name, action == Action::Grant).await;
    changed.with_context(|| format!("cannot change {name:?}"))?;
    let state = if action == Action::Grant {
        "an admin"
    } else {
        "no admin"
    };
    Ok(writeln!(
        std::io::stdout(),
        "{name} is {state}, within 5 seconds"
    )?)
}
