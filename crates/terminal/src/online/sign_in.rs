use std::{env, time::Duration};

use anyhow::{Context, ensure};
use turnstone_client::{Client, v1};

use crate::{Arguments, console::Console};

/// A mistyped address should fail soon.
const FIRST_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Account {
    pub client: Client,
    pub player: v1::Player,
    /// Whether the token was made here, and so is of no use afterwards.
    pub is_new_login: bool,
}

pub async fn sign_in(
    console: &mut Console,
    url: &str,
    arguments: &Arguments,
) -> anyhow::Result<Account> {
    ensure!(
        url.starts_with("http://") || url.starts_with("https://"),
        "the server's address must start with http:// or https://"
    );
    let visitor = Client::new(url).context("the server's address is not valid")?;
    // Before anyone types a password for nothing.
    let hasty = visitor.clone().with_patience(FIRST_TIMEOUT);
    call!(hasty, rules.list_variants(ListVariantsRequest {})).await?;

    let wants_password = arguments.name.is_some() || arguments.register;
    if let Some(token) = variable("TURNSTONE_TOKEN").filter(|_| !wants_password) {
        let client = visitor.with_token(token.trim());
        let reply = call!(client, players.get_player(GetPlayerRequest {})).await?;
        return Ok(Account {
            player: reply.player.context("the server named no player")?,
            client,
            is_new_login: false,
        });
    }
    let name = match &arguments.name {
        Some(name) => name.clone(),
        None => ask_name(console, arguments.register).await?,
    };
    let password = match variable("TURNSTONE_PASSWORD") {
        Some(password) => password,
        None => ask_password(console, arguments.register).await?,
    };
    let (client, player) = match arguments.register {
        true => visitor.register(name.trim(), &password).await?,
        false => match visitor.login(&name, &password).await {
            Err(refusal)
                if v1::ErrorReason::of(&refusal) == Some(v1::ErrorReason::SecondFactorRequired) =>
            {
                console.prompt("Code from your app, or a recovery code: ")?;
                let code = console.read_line().await?;
                let code = code.context(
                    "this account has a second factor: type its code, or set TURNSTONE_TOKEN",
                )?;
                visitor.login_with_code(&name, &password, &code).await?
            }
            answer => answer?,
        },
    };
    Ok(Account {
        client,
        player,
        is_new_login: true,
    })
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

async fn ask_name(console: &mut Console, is_new: bool) -> anyhow::Result<String> {
    if !is_new && console.is_interactive() {
        console.say("Log in, or start again with --register for a new account.")?;
    }
    console.prompt("Name: ")?;
    let name = console.read_line().await?;
    name.context("give --name, or set TURNSTONE_TOKEN")
}

async fn ask_password(console: &mut Console, is_new: bool) -> anyhow::Result<String> {
    let password = console.read_password("Password: ").await?;
    let password = password.context("type a password, or set TURNSTONE_PASSWORD")?;
    if is_new && console.is_interactive() {
        let again = console.read_password("Password again: ").await?;
        ensure!(again.as_ref() == Some(&password), "the passwords differ");
    }
    Ok(password)
}
