//! What lets a test read as a story: start a site, register, match, play, expect.

/// One attempt at an RPC, with the other fields at their defaults. It gives the reply's message:
/// `call!(ada.games().resign(ResignRequest { game_id: &game.id }))`.
macro_rules! call {
    ($($client:ident).+().$rpc:ident($request:ident { $($field:ident: $value:expr),* $(,)? })) => {{
        #[allow(clippy::needless_update, clippy::useless_conversion)]
        let request = turnstone_api::v1::$request { $($field: $value.into(),)* ..Default::default() };
        let mut client = $($client).+();
        async move { client.$rpc(request).await.map(tonic::Response::into_inner) }
    }};
}

mod binary;
mod cluster;
pub mod plain_http;
mod player;
mod proxy;
mod site;
mod smtp;

use std::{fmt::Debug, time::Duration};

use tonic::{Code, Status, transport::Endpoint};
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};
use turnstone_api::v1::{self, ErrorReason, time_control::Kind};

pub use binary::{Binary, turnstone};
pub use cluster::{Cluster, SECRET};
pub use player::{PASSWORD, Player, Table};
pub use proxy::Proxy;
pub use site::{Site, Stores};
pub use smtp::SmtpServer;
pub use turnstone_test_stores::{BackEnd, on_both_back_ends};

/// Far beyond what anything takes, so that a busy machine fails no test.
pub const TIMEOUT: Duration = Duration::from_secs(30);
pub const VARIANTS: [v1::Variant; 3] = [
    v1::Variant::HasamiClassic,
    v1::Variant::HasamiModern,
    v1::Variant::Breakthrough,
];
pub const DAY: u64 = 86_400;

/// `records` is the flag that names the site's database.
pub fn create_key(url: &str, records: &str, name: &str, scopes: &str) -> turnstone_client::Client {
    let output = turnstone_test_stores::run(
        turnstone().args(["key", "create", name, "--scope", scopes, records]),
    );
    turnstone_client::Client::new(url)
        .unwrap()
        .with_token(output.lines().last().unwrap())
}

pub fn duration(seconds: u64) -> prost_types::Duration {
    Duration::from_secs(seconds).try_into().unwrap()
}

pub fn per_move(seconds: u64) -> Option<v1::TimeControl> {
    Some(v1::TimeControl {
        kind: Some(Kind::PerMove(duration(seconds))),
        ..Default::default()
    })
}

pub fn fischer(initial: u64, increment: u64) -> Option<v1::TimeControl> {
    let fischer = v1::Fischer {
        initial: Some(duration(initial)),
        increment: Some(duration(increment)),
        cap: None,
    };
    Some(v1::TimeControl {
        kind: Some(Kind::Fischer(fischer)),
        ..Default::default()
    })
}

pub fn seconds(time: Option<prost_types::Timestamp>) -> f64 {
    time.map(|time| time.seconds as f64 + f64::from(time.nanos) / 1e9)
        .unwrap()
}

pub fn days(duration: Option<prost_types::Duration>) -> f64 {
    Duration::try_from(duration.unwrap()).unwrap().as_secs_f64() / DAY as f64
}

pub fn sentence(phrases: &[v1::Phrase]) -> String {
    phrases.iter().map(|phrase| phrase.text.as_str()).collect()
}

pub fn result(game: &v1::Game) -> (v1::Color, v1::EndReason) {
    let outcome = game.outcome.as_ref().expect("the game has ended");
    (outcome.winner(), outcome.reason())
}

/// Asks again and again until `probe` gives something.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = tokio::time::Instant::now() + TIMEOUT;
    loop {
        if let Some(found) = probe().await {
            return found;
        }
        assert!(
            tokio::time::Instant::now() < deadline,
            "gave up waiting until {what}"
        );
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// `None` if the health check gives no answer.
pub async fn is_serving(url: &str, service: &str) -> Option<bool> {
    let channel = Endpoint::from_shared(url.to_owned())
        .unwrap()
        .connect()
        .await
        .ok()?;
    let reply = HealthClient::new(channel)
        .check(HealthCheckRequest {
            service: service.into(),
        })
        .await;
    Some(reply.ok()?.get_ref().status() == ServingStatus::Serving)
}

/// The next message of a stream, or how it ended.
pub async fn next<T>(stream: &mut tonic::Streaming<T>) -> Result<Option<T>, Status> {
    tokio::time::timeout(TIMEOUT, stream.message())
        .await
        .expect("the stream stays silent")
}

/// Returns the refusal's sentence.
#[track_caller]
pub fn refused<T: Debug>(result: Result<T, Status>, code: Code, reason: ErrorReason) -> String {
    let status = result.expect_err("the call is refused");
    assert_eq!(
        (status.code(), ErrorReason::of(&status)),
        (code, Some(reason)),
        "{}",
        status.message()
    );
    status.message().to_owned()
}
