//! Who is pushed to, and when. A test of the clients decrypts the messages, with another library.

use std::sync::{Arc, Mutex};

use http_body_util::Empty;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio_util::task::AbortOnDropHandle;

use crate::harness::*;

on_both_back_ends!(pushes_go_to_the_live_logins_of_whoever_is_awaited);

/// The generator of P-256.
const KEY: &str =
    "BGsX0fLhLEJH-Lzm5WOkQPJ3A32BLeszoPShOUXYmMKWT-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU";

async fn pushes_go_to_the_live_logins_of_whoever_is_awaited(back_end: BackEnd) {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let paths = Arc::<Mutex<Vec<String>>>::default();
    let noted = paths.clone();
    let answer = service_fn(move |request: http::Request<hyper::body::Incoming>| {
        let path = request.uri().path();
        noted.lock().unwrap().push(path.into());
        let status = if path == "/gone" { 410 } else { 201 };
        std::future::ready(
            http::Response::builder()
                .status(status)
                .body(Empty::<bytes::Bytes>::new()),
        )
    });
    let _task = AbortOnDropHandle::new(tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(
                http1::Builder::new().serve_connection(TokioIo::new(stream), answer.clone()),
            );
        }
    }));
    let next_paths = async |count| {
        let mut found = eventually("the pushes arrive", async || {
            let mut paths = paths.lock().unwrap();
            (paths.len() >= count).then(|| std::mem::take(&mut *paths))
        })
        .await;
        found.sort();
        found
    };
    let subscribe = |player: &Player, path: &str| {
        call!(player.push().subscribe_to_push(SubscribeToPushRequest {
            endpoint: format!("{url}{path}"),
            p256dh: KEY,
            auth: "A".repeat(22)
        }))
    };
    let endpoint_of = async |player: &Player| {
        call!(player.push().get_push_settings(GetPushSettingsRequest {}))
            .await
            .unwrap()
            .endpoint
    };

    let site = Site::start_with(
        back_end,
        &["--webhook-network=127.0.0.1/32", "--no-rate-limits"],
    );
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let phone = bob.log_in_again("bob").await;
    let lost = bob.log_in_again("bob").await;
    subscribe(&bob, "/shared").await.unwrap();
    subscribe(&ada, "/shared").await.unwrap();
    assert_eq!(endpoint_of(&bob).await, "");
    for (login, path) in [(&bob, "/desk"), (&phone, "/phone"), (&lost, "/gone")] {
        subscribe(login, path).await.unwrap();
    }

    let mut table = ada.host(&bob, None, false).await;
    assert_eq!(next_paths(4).await, ["/desk", "/gone", "/phone", "/shared"]);
    eventually("the subscription is dropped", async || {
        endpoint_of(&lost).await.is_empty().then_some(())
    })
    .await;
    call!(phone.players().logout(LogoutRequest {}))
        .await
        .unwrap();
    let before = table.game.clone();
    table.play("a2a3").await;
    ada.make_move(&before, "a2a3").await.unwrap();
    assert_eq!(next_paths(1).await, ["/desk"]);
    call!(
        bob.push()
            .unsubscribe_from_push(UnsubscribeFromPushRequest {})
    )
    .await
    .unwrap();
    table.play("a7a6 b2b3 b7b6").await;
    assert_eq!(next_paths(2).await, ["/shared", "/shared"]);
}
