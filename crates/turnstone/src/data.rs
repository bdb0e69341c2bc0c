//! `turnstone backup` and `turnstone migrate-data`.

use std::{io::Write, path::PathBuf};

use anyhow::{Context, ensure};
use turnstone_rpc::Role;
use turnstone_storage::{Database, Redis};

use crate::{server::stores, settings::DEFAULT_DATA_DIR};

/// Where a server that may be running keeps its records.
#[derive(clap::Args)]
pub struct Records {
    /// The server's data folder, used when there is no --database-url
    #[arg(long, global = true, env = "TURNSTONE_DATA_DIR", value_name = "DIR", default_value = DEFAULT_DATA_DIR)]
    data_dir: PathBuf,
    /// The service's PostgreSQL database
    #[arg(
        long,
        global = true,
        env = "TURNSTONE_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    database_url: Option<String>,
}

impl Records {
    pub fn open(&self) -> Result<Database, turnstone_storage::Error> {
        match &self.database_url {
            Some(url) => Database::open_postgres(url, 2),
            None => Database::visit_sqlite(&self.data_dir),
        }
    }

    /// Also for a site that has never run. It says so, since the folder may be mistyped.
    pub fn open_or_create(&self) -> Result<Database, turnstone_storage::Error> {
        let is_empty = self
            .data_dir
            .read_dir()
            .map_or(true, |mut files| files.next().is_none());
        if self.database_url.is_some() || !is_empty {
            return self.open();
        }
        eprintln!("starting a new site in {}", self.data_dir.display());
        Database::open_sqlite(&self.data_dir)
    }
}

#[derive(clap::Args)]
pub struct Backup {
    /// The file to make. To restore, copy it into an empty data folder as turnstone.db
    file: PathBuf,
    /// The server's data folder
    #[arg(long, env = "TURNSTONE_DATA_DIR", value_name = "DIR", default_value = DEFAULT_DATA_DIR)]
    data_dir: PathBuf,
    /// Read only to refuse: a folder left over from before a move must not pass for the site.
    #[arg(long, env = "TURNSTONE_DATABASE_URL", hide = true)]
    database_url: Option<String>,
}

impl Backup {
    pub fn run(self) -> anyhow::Result<()> {
        ensure!(
            self.database_url.is_none(),
            "this site's records are in PostgreSQL. Back them up with pg_dump"
        );
        turnstone_storage::back_up(&self.data_dir, &self.file)?;
        Ok(writeln!(
            std::io::stdout(),
            "backed up to {}",
            self.file.display()
        )?)
    }
}

#[derive(clap::Args)]
pub struct MigrateData {
    /// The data folder of the embedded site, whose server must be stopped
    #[arg(long, env = "TURNSTONE_DATA_DIR", value_name = "DIR", default_value = DEFAULT_DATA_DIR)]
    data_dir: PathBuf,
    /// An empty PostgreSQL database
    #[arg(
        long,
        env = "TURNSTONE_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    database_url: String,
    /// The Redis that the site will use. It is only checked
    #[arg(
        long,
        env = "TURNSTONE_REDIS_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    redis_url: Option<String>,
}

impl MigrateData {
    pub async fn run(self) -> anyhow::Result<()> {
        let target = Database::open_postgres(&self.database_url, 2)?;
        if let Some(url) = &self.redis_url {
            let checked = Redis::open(url)?.check().await;
            checked.context("cannot reach Redis, so nothing was moved. Check --redis-url")?;
        }
        let schemas = Role::ALL.into_iter().filter_map(stores::schema).collect();
        let tables = target
            .import(&self.data_dir, schemas)
            .await
            .context("nothing was moved")?;

        let mut out = std::io::stdout();
        for (table, rows) in tables {
            writeln!(out, "{rows:>12}  {table}")?;
        }
        Ok(writeln!(
            out,
            "moved. Serve with --database-url from now on; {} is only a copy",
            self.data_dir.display()
        )?)
    }
}
