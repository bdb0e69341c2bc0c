use std::{env, time::Duration};

use anyhow::{Context, bail, ensure};
use tonic::{Code, Status};
use turnstone_client::{Client, v1, will_pass};

use super::{refusal, say};

/// A client that waits out any outage, and its player.
pub async fn sign_in(server: &str) -> anyhow::Result<(Client, v1::Player)> {
    let visitor = Client::new(server)
        .context("the server's address is not valid: write it as http://HOST:PORT or https://HOST")?
        .with_patience(Duration::from_secs(3));
    let given = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
    let credentials = match (
        given("TURNSTONE_TOKEN"),
        given("TURNSTONE_NAME"),
        given("TURNSTONE_PASSWORD"),
    ) {
        (Some(token), ..) => Credentials::Token(token.trim().into()),
        (None, Some(name), Some(password)) => Credentials::Password { name, password },
        _ => bail!(
            "set TURNSTONE_TOKEN to a bot's token, or set TURNSTONE_NAME and TURNSTONE_PASSWORD"
        ),
    };
    let mut has_complained = false;
    let (client, me) = loop {
        match credentials.present(&visitor).await {
            Err(failure) if will_pass(&failure) => {
                if !std::mem::replace(&mut has_complained, true) {
                    say(format_args!("Waiting for {server}: {}", failure.message()));
                }
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            answer => {
                break answer
                    .map_err(refusal)
                    .context("cannot log in or register")?;
            }
        }
    };
    ensure!(
        me.kind() == v1::PlayerKind::Bot,
        "{} is not a bot's account, and an engine may not play a person's games",
        me.name
    );
    Ok((client.with_patience(Duration::MAX), me))
}

enum Credentials {
    Token(String),
    Password { name: String, password: String },
}

impl Credentials {
    async fn present(&self, visitor: &Client) -> Result<(Client, v1::Player), Status> {
        match self {
            Self::Token(token) => {
                let client = visitor.with_token(token);
                let read = || async {
                    client
                        .players()
                        .get_player(v1::GetPlayerRequest::default())
                        .await
                };
                let me = client.retry(read).await?.player.unwrap_or_default();
                Ok((client, me))
            }
            // Logging in comes first, since an address may register only so often.
            Self::Password { name, password } => match visitor.login(name, password).await {
                Err(wrong) if wrong.code() == Code::Unauthenticated => {
                    match visitor.register_bot(name, password).await {
                        Err(taken) if taken.code() == Code::AlreadyExists => Err(wrong),
                        registered => registered,
                    }
                }
                answer => answer,
            },
        }
    }
}
