//! Every public RPC, called by a visitor, a guest, another player, an admin, the owner, and by each scope of
//! a token and of a service key.

use std::collections::BTreeSet;

use prost::Message;
use prost_reflect::DynamicMessage;
use serde_json::Value;
use tonic::Code;
use turnstone_api::v1;
use turnstone_rpc::catalog::DESCRIPTORS;

use crate::harness::*;

on_both_back_ends!(each_rpc_admits_exactly_whom_it_should);

/// On each line: the RPC, who is let in, and a request. A capital word in quotes stands for an id.
/// The letters are those of the callers, in the order in which they call. A caller who is let in may
/// still be refused for another cause, but never as UNAUTHENTICATED or PERMISSION_DENIED.
const TABLE: &str = include_str!("access.txt");

async fn each_rpc_admits_exactly_whom_it_should(back_end: BackEnd) {
    let site = Site::start_with(back_end, &["--no-rate-limits"]);
    let admin = site.make_admin("admin").await;
    let [owner, opponent, other] = site.register(["owner", "opponent", "other"]).await;
    let visitor = site.visitor();
    let guest = visitor.with_token(
        call!(visitor.players().create_guest(CreateGuestRequest {}))
            .await
            .unwrap()
            .token,
    );
    let direct = |to: &Player| v1::CreateChallengeRequest {
        opponent_id: to.id.clone(),
        variant: 3,
        ..Default::default()
    };
    let settings = v1::TournamentSettings {
        invitation_only: true,
        ..crate::tournaments::settings(v1::TournamentFormat::Knockout, 8)
    };
    let ids = [
        ("OWNER", owner.id.clone()),
        ("OPPONENT", opponent.id.clone()),
        ("GAME", owner.host(&opponent, None, false).await.game.id),
        ("TICKET", owner.queue(per_move(9 * DAY)).await.id),
        (
            "MADE",
            owner.create_challenge(direct(&opponent)).await.unwrap().id,
        ),
        (
            "RECEIVED",
            opponent.create_challenge(direct(&owner)).await.unwrap().id,
        ),
        (
            "CUP",
            call!(
                owner
                    .tournaments()
                    .create_tournament(CreateTournamentRequest { settings: settings })
            )
            .await
            .unwrap()
            .tournament
            .unwrap()
            .id,
        ),
        ("PASSWORD", PASSWORD.into()),
    ];
    let limited_token = async |scope: v1::TokenScope| {
        let created = call!(owner.players().create_api_token(CreateApiTokenRequest {
            name: "limited",
            scopes: [scope as i32]
        }));
        visitor.with_token(created.await.unwrap().token)
    };
    let scopes = [
        v1::TokenScope::Read,
        v1::TokenScope::Play,
        v1::TokenScope::Social,
    ];
    let mut tokens = futures_util::future::join_all(scopes.map(limited_token)).await;
    let keys = ["players", "games", "competitions", "events", "moderation"]
        .map(|scope| site.key("studio", scope));
    let callers = [
        ('v', &visitor),
        ('g', &guest),
        ('p', &*other),
        ('a', &*admin),
        ('o', &*owner),
    ];

    let services = DESCRIPTORS
        .services()
        .filter(|service| service.package_name() == "turnstone.v1");
    let mut unlisted: BTreeSet<_> = services
        .flat_map(|service| {
            service
                .methods()
                .map(|method| method.full_name().to_owned())
                .collect::<Vec<_>>()
        })
        .collect();
    let mut wrong = Vec::new();
    for line in TABLE
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let (rpc, rest) = line.split_once(' ').unwrap();
        let (admitted, json) = rest
            .trim_start()
            .split_once(' ')
            .unwrap_or((rest.trim_start(), "{}"));
        let (service, name) = rpc.split_once('/').unwrap();
        let service = DESCRIPTORS
            .get_service_by_name(&format!("turnstone.v1.{service}Service"))
            .unwrap();
        let method = service
            .methods()
            .find(|method| method.name() == name)
            .unwrap();
        assert!(unlisted.remove(method.full_name()), "{rpc} is listed twice");
        let json = ids.iter().fold(json.to_owned(), |json, (word, id)| {
            json.replace(&format!("\"{word}\""), &format!("\"{id}\""))
        });
        let request = DynamicMessage::deserialize(
            method.input(),
            serde_json::from_str::<Value>(&json).unwrap(),
        )
        .unwrap()
        .encode_to_vec();

        let mut let_in = String::new();
        let limited = "rlsPGCEM".chars().zip(tokens.iter().chain(&keys));
        for (letter, client) in callers.into_iter().chain(limited) {
            // These end or change the token, so each gets one of its own.
            let client = match (name, letter) {
                ("Logout" | "CloseAccount" | "KeepGuestAccount", 'g') => visitor.with_token(
                    call!(visitor.players().create_guest(CreateGuestRequest {}))
                        .await
                        .unwrap()
                        .token,
                ),
                ("Logout", 'p' | 'a' | 'o') => {
                    visitor
                        .login(
                            ["other", "admin", "owner"]["pao".find(letter).unwrap()],
                            PASSWORD,
                        )
                        .await
                        .unwrap()
                        .0
                }
                _ => client.clone(),
            };
            let code = first_answer(
                &client,
                &format!("/{}/{name}", service.full_name()),
                &request,
            )
            .await;
            assert!(
                !matches!(
                    code,
                    Code::Internal | Code::Unknown | Code::Unavailable | Code::Unimplemented
                ),
                "{rpc}: {code:?}"
            );
            let_in.push(
                if matches!(code, Code::Unauthenticated | Code::PermissionDenied) {
                    '-'
                } else {
                    letter
                },
            );
        }
        if name == "Logout" {
            tokens = futures_util::future::join_all(scopes.map(limited_token)).await;
        }
        wrong.extend(
            (let_in != admitted).then(|| format!("{rpc} lets in {let_in}, not {admitted}")),
        );
    }
    assert!(
        wrong.is_empty() && unlisted.is_empty(),
        "{wrong:#?}\nnot in the table: {unlisted:?}"
    );
}

/// The status before any message, which for a stream is whether it opened.
async fn first_answer(client: &turnstone_client::Client, path: &str, message: &[u8]) -> Code {
    let body = tonic::body::Body::new(http_body_util::Full::from(plain_http::framed(message)));
    let request = http::Request::post(path)
        .header("content-type", "application/grpc")
        .body(body)
        .unwrap();
    let response = tower::ServiceExt::oneshot(client.transport(), request)
        .await
        .unwrap();
    response
        .headers()
        .get("grpc-status")
        .map_or(Code::Ok, |code| Code::from_bytes(code.as_bytes()))
}
