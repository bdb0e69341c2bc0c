//! `turnstone admin`.

use std::io::Write;

use anyhow::Context;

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
    #[command(flatten)]
    records: crate::data::Records,
}

pub async fn run(
    Arguments {
        action,
        name,
        records,
    }: Arguments,
) -> anyhow::Result<()> {
    let database = records.open()?;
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
