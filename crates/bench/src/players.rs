//! The accounts that play. They are bots, so they meet no human and stay off the leaderboards.

use std::time::Duration;

use anyhow::{Context, anyhow};
use futures_util::{StreamExt, TryStreamExt, stream};
use rand::distr::{Alphanumeric, SampleString};
use turnstone_client::{Client, v1};

const CALLS_PER_CONNECTION: usize = 32;
/// The server hashes only a few passwords at once.
const HASHES_AT_ONCE: usize = 2;

#[derive(Clone)]
pub struct Player {
    pub client: Client,
    pub id: String,
}

pub struct Players {
    pub all: Vec<Player>,
    password: String,
}

impl Players {
    pub async fn register(url: &str, count: usize, in_flight: usize) -> anyhow::Result<Self> {
        let connections = (0..in_flight
            .max(count)
            .div_ceil(CALLS_PER_CONNECTION)
            .min(count))
            .map(|_| Client::new(url))
            .collect::<Result<Vec<_>, _>>()
            .with_context(|| format!("{url:?} is not a server's URL"))?;
        for connection in &connections {
            let reply = connection.rules().ping(v1::PingRequest {}).await;
            reply.map_err(|status| anyhow!("no server answers at {url}: {}", status.message()))?;
        }
        let random_text = |length| Alphanumeric.sample_string(&mut rand::rng(), length);
        let run = random_text(8);
        let password = random_text(24);
        let register = async |(number, connection): (usize, &Client)| {
            let name = format!("bench-{run}-{number}");
            let (client, player) = connection.register_bot(&name, &password).await?;
            anyhow::Ok(Player {
                client,
                id: player.id,
            })
        };
        let numbered = (0..count).zip(connections.iter().cycle());
        let all = stream::iter(numbered)
            .map(register)
            .buffered(HASHES_AT_ONCE)
            .try_collect()
            .await
            .context("cannot register the players")?;
        Ok(Self { all, password })
    }

    pub fn pair(&self, table: usize) -> [Player; 2] {
        [table, table + 1].map(|number| self.all[number % self.all.len()].clone())
    }

    /// The server then ends their games and withdraws their tickets.
    pub async fn close(&self) -> anyhow::Result<()> {
        for player in &self.all {
            let request = v1::CloseAccountRequest {
                password: self.password.clone(),
            };
            let client = &player.client;
            let close = || async { client.accounts().close_account(request.clone()).await };
            let closed = client.retry(close).await;
            closed.context("cannot close the players' accounts")?;
        }
        Ok(())
    }
}

/// Slow, so that no game ends on time, and odd, so that each pool holds nobody else.
pub fn time_control(pool: u16) -> v1::TimeControl {
    let per_move = prost_types::Duration {
        seconds: Duration::from_hours(3 * 24).as_secs().cast_signed() + 7 + i64::from(pool),
        nanos: 0,
    };
    v1::TimeControl {
        kind: Some(v1::time_control::Kind::PerMove(per_move)),
        ..Default::default()
    }
}
