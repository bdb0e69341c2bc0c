//! `turnstone outbox`.

use std::io::{Write, stdout};

use anyhow::ensure;
use turnstone_domain::Clock;
use turnstone_peers::set_aside;

use crate::data::Records;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    records: Records,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the messages that have been set aside
    List,
    /// Have them delivered again
    Retry {
        /// Only the message with this id
        id: Option<String>,
    },
}

fn outboxes(service: &str) -> impl Iterator<Item = &'static str> {
    let tables = match service {
        "player" => turnstone_player_service::tables(),
        "game" => turnstone_game_service::tables(),
        "ladder" => turnstone_ladder_service::tables(),
        "matchmaking" => turnstone_matchmaking_service::tables(),
        "tournament" => turnstone_tournament_service::tables(),
        "event" => turnstone_event_service::tables(),
        _ => Vec::new(),
    };
    tables
        .into_iter()
        .filter(|table| table.is_outbox)
        .map(|table| table.name)
}

pub async fn run(Arguments { action, records }: Arguments) -> anyhow::Result<()> {
    let database = records.open()?;
    let services = database.services().await?;
    let mut count = 0;
    for table in services.iter().flat_map(|service| outboxes(service)) {
        match &action {
            Action::List => {
                for message in set_aside::list(&database, table).await? {
                    let time = message.created_at.to_rfc3339();
                    writeln!(
                        stdout(),
                        "{table}\t{time}\t{}\t{}",
                        message.method,
                        message.id
                    )?;
                    count += 1;
                }
            }
            Action::Retry { id } => {
                count +=
                    set_aside::retry(&database, table, id.as_deref(), Clock::system_time()).await?
            }
        }
    }
    let done = match action {
        Action::List => "set aside",
        Action::Retry { id } => {
            ensure!(
                id.is_none() || count > 0,
                "no message with this id has been set aside. See `turnstone outbox list`"
            );
            "to be tried again"
        }
    };
    Ok(writeln!(stdout(), "{count} {done}")?)
}
