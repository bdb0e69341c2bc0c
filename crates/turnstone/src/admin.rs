//! `turnstone admin`.

use std::io::Write;

use anyhow::Context;
use turnstone_player_service::{remove_second_factor, set_admin};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Action {
    Grant,
    Revoke,
    /// For someone who has lost their app and their recovery codes
    RemoveSecondFactor,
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
    let (changed, state) = match action {
        Action::Grant => (
            set_admin(&database, &name, true).await,
            "is an admin, within 5 seconds",
        ),
        Action::Revoke => (
            set_admin(&database, &name, false).await,
            "is no admin, within 5 seconds",
        ),
        Action::RemoveSecondFactor => (
            remove_second_factor(&database, &name).await,
            "has no second factor",
        ),
    };
    changed.with_context(|| format!("cannot change {name:?}"))?;
    Ok(writeln!(std::io::stdout(), "{name} {state}")?)
}
