//! `turnstone key`.

use std::io::{Write, stdout};

use anyhow::Context;
use turnstone_api::v1::{CreateKeyRequest, KeyScope};
use turnstone_domain::{Actor, Clock, KeyId, KeyScopes, Timestamp};
use turnstone_player_service::Keys;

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
    /// Make a key, and print it on the last line. It is shown this once
    Create {
        /// Of the integration. Keys with one name share their players, games and webhooks
        name: String,
        /// players, games, competitions, events or moderation. Repeat it, or split with commas
        #[arg(long = "scope", value_name = "SCOPE", required = true, value_delimiter = ',', value_parser = parse_scope)]
        scopes: Vec<i32>,
    },
    /// Show each key's id, name, scopes and last use
    List,
    /// End a key, and the tokens that it has issued
    Revoke {
        /// From `turnstone key list`
        id: String,
    },
}

fn parse_scope(text: &str) -> Result<i32, &'static str> {
    let scope = KeyScope::from_str_name(&format!("KEY_SCOPE_{}", text.trim().to_ascii_uppercase()));
    let scope = scope.filter(|&scope| scope != KeyScope::Unspecified);
    scope
        .map(Into::into)
        .ok_or("the scopes are players, games, competitions, events and moderation")
}

pub async fn run(Arguments { action, records }: Arguments) -> anyhow::Result<()> {
    let database = match action {
        Action::Create { .. } => records.open_or_create()?,
        _ => records.open()?,
    };
    database.migrate(turnstone_player_service::SCHEMA).await?;
    let keys = Keys {
        database,
        clock: Clock::default(),
    };
    match action {
        Action::Create { name, scopes } => {
            let request = CreateKeyRequest {
                name,
                scopes,
                ..Default::default()
            };
            let created = keys.create(Actor::CommandLine, request).await?;
            writeln!(stdout(), "{}", created.secret)?;
        }
        Action::List => {
            for key in keys.list().await? {
                let scopes = KeyScopes::from_proto(&key.scopes).names();
                let last_use = key
                    .last_use_time
                    .map_or("never".into(), |time| Timestamp::from(time).to_rfc3339());
                writeln!(stdout(), "{}\t{}\t{scopes}\t{last_use}", key.id, key.name)?;
            }
        }
        Action::Revoke { id } => {
            let revoked = async {
                keys.revoke(Actor::CommandLine, KeyId::from_request(&id)?)
                    .await
            };
            revoked
                .await
                .context("cannot revoke it. `turnstone key list` shows the ids")?;
            writeln!(stdout(), "revoked, within 5 seconds")?;
        }
    }
    Ok(())
}
