use futures_util::future::join_all;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use tonic::Code;
use tonic_types::StatusExt;
use turnstone_api::v1::{self, ErrorReason};

use crate::harness::{plain_http::*, *};

/// Registers with a bad name, which costs no hash, and counts how many tries the limit lets through.
async fn registrations_let_through(site: &Site, forwarded_for: impl Fn(usize) -> String) -> usize {
    for attempt in 0..200 {
        let headers = [("x-forwarded-for", &*forwarded_for(attempt))];
        let answer = post_json(&site.url, "PlayerService/Register", &headers, json!({})).await;
        if answer.status == 429 {
            assert!(answer.headers.contains_key("retry-after"));
            return attempt;
        }
    }
    200
}

#[tokio::test]
async fn forwarded_addresses_count_only_from_a_configured_proxy() {
    let each_its_own = |n| format!("192.0.2.{n}");
    let all_the_same = |n| format!("192.0.2.{n}, 198.51.100.1");
    let direct = Site::start(BackEnd::Embedded);
    assert!((150..160).contains(&registrations_let_through(&direct, each_its_own).await));
    let status = direct
        .visitor()
        .players()
        .register(v1::RegisterRequest::default())
        .await
        .unwrap_err();
    assert!(
        status
            .get_details_retry_info()
            .unwrap()
            .retry_delay
            .is_some()
    );
    assert!(
        status
            .message()
            .contains("6 registrations a minute from one address. Try again in")
    );

    let proxied = Site::start_with(BackEnd::Embedded, &["--trusted-proxy=127.0.0.1"]);
    assert_eq!(registrations_let_through(&proxied, each_its_own).await, 200);
    assert!((150..160).contains(&registrations_let_through(&proxied, all_the_same).await));

    let unlimited = Site::start_with(BackEnd::Embedded, &["--no-rate-limits"]);
    assert_eq!(
        registrations_let_through(&unlimited, all_the_same).await,
        200
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_token_that_floods_is_limited_and_its_neighbour_is_not() {
    let site = Site::start(BackEnd::Embedded);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let call = async |player: &Player| {
        player
            .rules()
            .list_variants(v1::ListVariantsRequest {})
            .await
    };
    let mut answered = 0;
    let refusal = loop {
        match join_all((0..100).map(|_| call(&ada)))
            .await
            .into_iter()
            .find(Result::is_err)
        {
            Some(refusal) => break refusal,
            None => answered += 100,
        }
        assert!(answered < 20_000, "the limit never came");
    };
    assert!(answered >= 2000);
    assert!(
        refused(refusal, Code::ResourceExhausted, ErrorReason::RateLimited)
            .contains("with one token")
    );
    call(&bob).await.unwrap();
}

#[tokio::test]
async fn a_class_behind_one_address_registers_and_logs_in_at_once() {
    let site = Site::start(BackEnd::Embedded);
    let visitor = site.visitor().with_patience(std::time::Duration::ZERO);
    let pupils = (0..40).map(async |number| {
        visitor
            .register(&format!("pupil{number}"), PASSWORD)
            .await?;
        visitor.login(&format!("pupil{number}"), PASSWORD).await
    });
    assert_eq!(
        join_all(pupils)
            .await
            .into_iter()
            .find_map(Result::err)
            .map(|e| e.to_string()),
        None
    );
}

#[tokio::test]
async fn a_caller_has_a_limited_number_of_streams() {
    let site = Site::start(BackEnd::Embedded);
    let [ada] = site.register(["ada"]).await;
    let open = async || ada.games().watch_my_games(v1::WatchMyGamesRequest {}).await;
    let mut streams: Vec<_> = join_all((0..200).map(|_| open()))
        .await
        .into_iter()
        .map(Result::unwrap)
        .collect();
    refused(
        open().await,
        Code::ResourceExhausted,
        ErrorReason::TooManyStreams,
    );
    streams.pop();
    eventually("the closed stream's place is free", async || {
        open().await.ok()
    })
    .await;
}

#[tokio::test]
async fn a_request_over_one_mebibyte_is_refused() {
    let site = Site::start(BackEnd::Embedded);
    let get = async |length| site.visitor().get_game(&"x".repeat(length)).await;
    refused(
        get((1 << 20) - 100).await,
        Code::NotFound,
        ErrorReason::GameNotFound,
    );
    refused(
        get(1 << 20).await,
        Code::ResourceExhausted,
        ErrorReason::RequestTooLarge,
    );
    let body = json!({ "gameId": "x".repeat(3 << 20) });
    assert_eq!(
        post_json(&site.url, "GameService/GetGame", &[], body)
            .await
            .reason(),
        "REQUEST_TOO_LARGE"
    );
}

#[tokio::test]
async fn a_connection_that_never_finishes_its_headers_is_closed() {
    let site = Site::start(BackEnd::Embedded);
    let openings = [
        "",
        "PRI * HT",
        "POST / HTTP/1.1\r\nhost: x\r\n",
        "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
    ];
    let stalls = openings.map(async |opening| {
        let mut stream = TcpStream::connect(authority(&site.url)).await.unwrap();
        stream.write_all(opening.as_bytes()).await.unwrap();
        tokio::time::timeout(TIMEOUT, stream.read_to_end(&mut Vec::new()))
            .await
            .is_ok()
    });
    assert_eq!(join_all(stalls).await, [true; 4]);
}

/// From another address of the loopback network.
#[cfg(target_os = "linux")]
async fn connect_from(address: &str, site: &Site) -> TcpStream {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket
        .bind(format!("{address}:0").parse().unwrap())
        .unwrap();
    socket
        .connect(authority(&site.url).parse().unwrap())
        .await
        .unwrap()
}

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn unfinished_uploads_of_one_address_are_refused_and_its_neighbour_plays_on() {
    let site = Site::start(BackEnd::Embedded);
    let mut table = site.table(None).await;
    let head = "POST /turnstone.v1.GameService/GetGame HTTP/1.1\r\nhost: x\r\ncontent-type: application/json\r\ncontent-length: 1000000\r\n\r\n";
    let upload = [head.as_bytes(), &[b' '; 900_000]].concat();
    let uploads = (0..40).map(async |_| {
        let mut stream = connect_from("127.0.0.2", &site).await;
        stream.write_all(&upload).await.ok()?;
        let mut status = [0; 12];
        stream.read_exact(&mut status).await.ok()?;
        Some(status)
    });
    let (answers, ()) = tokio::join!(join_all(uploads), table.play("a2a3 a7a6"));
    // Those that were held are told at last that they came too slowly. 8 MiB hold nine.
    let held = answers
        .iter()
        .filter(|status| **status == Some(*b"HTTP/1.1 504"))
        .count();
    assert!((1..=9).contains(&held), "{held}");
    assert!(answers.contains(&Some(*b"HTTP/1.1 429")));
}

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn one_address_has_a_limited_number_of_connections() {
    let mut files = rustix::process::getrlimit(rustix::process::Resource::Nofile);
    files.current = files.maximum;
    rustix::process::setrlimit(rustix::process::Resource::Nofile, files).unwrap();
    let site = Site::start(BackEnd::Embedded);
    let answered = async |address| {
        let mut stream = connect_from(address, &site).await;
        stream
            .write_all(b"HEAD /nothing.png HTTP/1.1\r\nhost: x\r\n\r\n")
            .await
            .ok()?;
        stream.read_u8().await.ok().map(|_| stream)
    };
    let mut open = Vec::new();
    while let Some(stream) = answered("127.0.0.2").await.filter(|_| open.len() < 3000) {
        open.push(stream);
    }
    assert_eq!(open.len(), 2500);
    assert!(answered("127.0.0.3").await.is_some());
    open.pop();
    eventually("the closed one's place is free", async || {
        answered("127.0.0.2").await
    })
    .await;
}
