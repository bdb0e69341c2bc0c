use http::StatusCode;
use prost::Message;
use serde_json::{Value, json};
use turnstone_api::v1;

use crate::harness::{plain_http::*, *};

#[tokio::test]
async fn json_calls_and_their_errors_follow_the_connect_protocol() {
    let site = Site::start(BackEnd::Embedded);
    let Table { game, black, .. } = site.table(None).await;
    let bearer = format!("bearer {}", black.token().unwrap());
    let play = async |body| {
        post_json(
            &site.url,
            "GameService/MakeMove",
            &[("authorization", &bearer)],
            body,
        )
        .await
    };

    let played = play(json!({ "game_id": game.id, "move": "a2a3", "ply": 0 }))
        .await
        .json();
    assert_eq!(
        (
            &played["game"]["turn"],
            &played["game"]["timeControl"]["perMove"]
        ),
        (&json!("COLOR_WHITE"), &json!("259200s"))
    );
    for (body, status, code, reason) in [
        (
            json!({ "gameId": game.id, "move": "b2b3" }),
            400,
            "failed_precondition",
            "NOT_YOUR_TURN",
        ),
        (
            json!({ "gameId": game.id, "move": "b2b3", "ply": 0 }),
            409,
            "aborted",
            "STALE_PLY",
        ),
        (
            json!({ "gameId": "?", "move": "b2b3" }),
            404,
            "not_found",
            "GAME_NOT_FOUND",
        ),
        (
            json!({ "gameId": game.id, "mvoe": "b2b3" }),
            400,
            "invalid_argument",
            "MALFORMED_REQUEST",
        ),
    ] {
        let answer = play(body).await;
        assert_eq!(
            (
                answer.status.as_u16(),
                answer.json()["code"].as_str(),
                &*answer.reason()
            ),
            (status, Some(code), reason)
        );
    }

    let path = "/turnstone.v1.RulesService/ListVariants";
    let form = send(
        &site.url,
        "POST",
        path,
        &[("content-type", "application/x-www-form-urlencoded")],
        "{}",
    )
    .await;
    assert_eq!(form.status, StatusCode::UNSUPPORTED_MEDIA_TYPE);
    assert_eq!(
        send(
            &site.url,
            "GET",
            "/turnstone.v1.PlayerService/CreateGuest?encoding=json",
            &[],
            ""
        )
        .await
        .status,
        StatusCode::METHOD_NOT_ALLOWED
    );
    let binary = send(
        &site.url,
        "POST",
        path,
        &[("content-type", "application/proto")],
        "",
    )
    .await;
    assert_eq!(
        v1::ListVariantsResponse::decode(binary.body)
            .unwrap()
            .variants
            .len(),
        turnstone_rules_core::Variant::ALL.len()
    );
}

#[tokio::test]
async fn streams_work_over_connect_and_grpc_web() {
    let site = Site::start(BackEnd::Embedded);
    let Table { game, black, .. } = site.table(None).await;
    black.resign(&game.id).await.unwrap();
    let watch = async |content_type, message: &[u8]| {
        let path = "/turnstone.v1.GameService/WatchGame";
        send(
            &site.url,
            "POST",
            path,
            &[("content-type", content_type)],
            framed(message),
        )
        .await
        .frames()
    };
    let as_json = |(flags, content): &(u8, bytes::Bytes)| {
        (*flags, serde_json::from_slice::<Value>(content).unwrap())
    };

    let frames = watch(
        "application/connect+json",
        json!({ "gameId": game.id }).to_string().as_bytes(),
    )
    .await;
    assert_eq!(
        as_json(&frames[0]).1["game"]["outcome"]["reason"],
        "END_REASON_ABORTED"
    );
    assert_eq!(as_json(&frames[1]), (2, json!({})));
    let (flags, end) = as_json(&watch("application/connect+json", br#"{"gameId":"?"}"#).await[0]);
    assert_eq!((flags, &end["error"]["code"]), (2, &json!("not_found")));

    let frames = watch(
        "application/grpc-web+proto",
        &v1::WatchGameRequest { game_id: game.id }.encode_to_vec(),
    )
    .await;
    assert!(
        v1::WatchGameResponse::decode(frames[0].1.clone())
            .unwrap()
            .event
            .is_some()
    );
    assert_eq!(
        (
            frames[1].0,
            String::from_utf8_lossy(&frames[1].1)
                .replace(' ', "")
                .trim()
        ),
        (0x80, "grpc-status:0")
    );
}

#[tokio::test]
async fn a_client_can_neither_claim_an_identity_nor_reach_an_internal_rpc() {
    let site = Site::start(BackEnd::Embedded);
    let [ada] = site.register(["ada"]).await;
    let claim = format!("{0} {0}", ada.id);
    let headers = [
        ("x-turnstone-caller", claim.as_str()),
        ("x-turnstone-cluster-secret", ""),
    ];
    assert_eq!(
        post_json(&site.url, "PlayerService/GetPlayer", &headers, json!({}))
            .await
            .reason(),
        "INVALID_FIELD"
    );
    assert_eq!(
        post_json(&site.url, "PlayerService/Logout", &headers, json!({}))
            .await
            .reason(),
        "TOKEN_MISSING"
    );

    let path = "/turnstone.internal.v1.GameInternalService/ReportReachable";
    assert_eq!(
        send(
            &site.url,
            "POST",
            path,
            &[("content-type", "application/json")],
            "{}"
        )
        .await
        .reason(),
        "UNKNOWN_METHOD"
    );
    let grpc = send(
        &site.url,
        "POST",
        path,
        &[("content-type", "application/grpc-web")],
        framed(b""),
    )
    .await;
    assert_eq!(grpc.headers["grpc-status"], "12");
}

#[tokio::test]
async fn only_configured_origins_pass_cors() {
    let allowed = async |site: &Site, origin| {
        let headers = [
            ("origin", origin),
            ("access-control-request-method", "POST"),
        ];
        let answer = send(
            &site.url,
            "OPTIONS",
            "/turnstone.v1.RulesService/ListVariants",
            &headers,
            "",
        )
        .await;
        answer
            .headers
            .get("access-control-allow-origin")
            .is_some_and(|allowed| allowed == origin)
    };
    let open = Site::start_with(
        BackEnd::Embedded,
        &["--cors-origin=https://a.example/,https://b.example"],
    );
    assert!(
        allowed(&open, "https://a.example").await && !allowed(&open, "https://c.example").await
    );
    assert!(!allowed(&Site::start(BackEnd::Embedded), "https://a.example").await);

    let origin = [("origin", "https://a.example")];
    let refusal = post_json(
        &open.url,
        "GameService/Resign",
        &origin,
        serde_json::json!({}),
    )
    .await;
    assert!(refusal.headers.contains_key("www-authenticate"));
    let exposed = refusal.headers["access-control-expose-headers"]
        .to_str()
        .unwrap();
    assert!(
        exposed
            .split(',')
            .any(|name| name.trim() == "www-authenticate"),
        "{exposed}"
    );
}

#[tokio::test]
async fn the_health_check_knows_each_service() {
    let site = Site::start(BackEnd::Embedded);
    for service in ["", "liveness", "turnstone.v1.GameService"] {
        assert_eq!(is_serving(&site.url, service).await, Some(true));
    }
    assert_eq!(
        is_serving(&site.url, "turnstone.internal.v1.GameInternalService").await,
        None
    );
}
