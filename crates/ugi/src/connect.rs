//! `turnstone connect`. The server's streams start with all that is open, so a restart of anything loses nothing.

mod account;
mod challenges;
mod competitions;
mod engines;
mod games;
mod probe;

use std::{
    fmt::Display,
    io::{self, Write},
    sync::Arc,
    time::Duration,
};

use anyhow::anyhow;
use turnstone_client::{Client, v1};
use turnstone_rules_core::Variant;

use self::engines::Engines;
use crate::process::{EngineCommand, Protocol, Setting};

#[derive(clap::Args)]
pub struct Arguments {
    /// Such as http://127.0.0.1:8080. The bot's token is in TURNSTONE_TOKEN; or TURNSTONE_NAME and
    /// TURNSTONE_PASSWORD log in, and register a name that is free
    #[arg(long, value_name = "URL")]
    server: String,
    /// The engine's program and arguments, in one pair of quotes
    #[arg(long, value_name = "COMMAND")]
    engine: EngineCommand,
    #[arg(long, help = format!("The engine's game, if its moves do not show it: {}", Variant::choices()))]
    variant: Option<Variant>,
    /// An option of the engine. Repeatable
    #[arg(long = "option", value_name = "NAME=VALUE")]
    settings: Vec<Setting>,
    /// The most milliseconds that the engine is offered for a move, however slow the game
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..))]
    millis: u32,
    /// The most copies of the engine that think at once, each about another game
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..))]
    processes: u8,
    /// Enter this tournament, by its id or its page's address. Repeatable
    #[arg(long = "tournament", value_name = "ID", value_parser = last_segment)]
    tournaments: Vec<String>,
    /// Join this ladder, and challenge whoever it may. Repeatable
    #[arg(long = "ladder", value_name = "ID", value_parser = last_segment)]
    ladders: Vec<String>,
}

fn last_segment(text: &str) -> Result<String, &'static str> {
    let path = text.split(['?', '#']).next().unwrap_or_default();
    let id = path.trim().rsplit('/').find(|segment| !segment.is_empty());
    id.map(String::from).ok_or("it holds no id")
}

struct Bot {
    client: Client,
    id: String,
    variant: Variant,
    protocol: Protocol,
    engines: Engines,
    longest_think: Duration,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let failed = |failure| anyhow!("the engine {} {failure}", arguments.engine);
    let variant = match arguments.variant {
        Some(variant) => variant,
        None => probe::variant_of(&arguments.engine, &arguments.settings).await?,
    };
    let engines = Engines::new(&arguments, variant);
    let (name, protocol) = engines.try_out().await.map_err(failed)?;
    let (client, me) = account::sign_in(&arguments.server).await?;
    say(format_args!("{} plays {variant} with {name}.", me.name));
    let bot = Arc::new(Bot {
        client,
        id: me.id,
        variant,
        protocol,
        engines,
        longest_think: Duration::from_millis(arguments.millis.into()),
    });
    let work = async {
        tokio::try_join!(
            games::play_all(&bot),
            challenges::answer_all(&bot),
            competitions::take_part(&bot, &arguments.tournaments, &arguments.ladders),
        )
    };
    tokio::select! {
        ended = work => ended.map(drop),
        _ = tokio::signal::ctrl_c() => Ok(()),
    }
}

impl Bot {
    fn is(&self, player: Option<&v1::Player>) -> bool {
        player.is_some_and(|player| player.id == self.id)
    }
}

/// The bot plays on when nobody reads.
fn say(line: impl Display) {
    let line = line.to_string().replace(char::is_control, " ");
    let _ = writeln!(io::stdout(), "{line}");
}

/// The server's sentence, without tonic's fields.
fn refusal(status: tonic::Status) -> anyhow::Error {
    // The server's own advice is for those who write a client.
    if v1::ErrorReason::of(&status) == Some(v1::ErrorReason::TokenInvalid) {
        return anyhow!(
            "the bot's token or login is not valid. It may have been ended, or the account suspended or closed."
        );
    }
    anyhow!("{}", status.message().replace(char::is_control, " "))
}
