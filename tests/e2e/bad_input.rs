//! Seeded nonsense for every public RPC. None of it may yield INTERNAL, a fault or a panic.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use prost::Message;
use prost_reflect::{DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, Value};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use turnstone_api::v1;
use turnstone_rpc::catalog::DESCRIPTORS;

use crate::harness::{plain_http::*, *};

on_both_back_ends!(no_request_is_the_servers_fault);

struct Nonsense {
    random: StdRng,
    /// Real ids and words among them, so that requests get past the first check.
    texts: Vec<String>,
}

impl Nonsense {
    fn message(&mut self, descriptor: MessageDescriptor) -> DynamicMessage {
        let mut message = DynamicMessage::new(descriptor.clone());
        for field in descriptor.fields() {
            if self.random.random_bool(0.7) {
                let value = match field.is_list() {
                    // Shorter for messages, so that a tree of them ends.
                    true if field.kind().as_message().is_some() => {
                        Value::List(vec![self.value(&field)])
                    }
                    true => Value::List((0..3).map(|_| self.value(&field)).collect()),
                    false => self.value(&field),
                };
                message.set_field(&field, value);
            }
        }
        message
    }

    fn value(&mut self, field: &FieldDescriptor) -> Value {
        let number = *[
            0,
            1,
            1,
            2,
            3,
            60,
            -1,
            i64::MIN,
            i64::MAX,
            i32::MIN.into(),
            i32::MAX.into(),
        ]
        .choose(&mut self.random)
        .unwrap();
        match field.kind() {
            Kind::String => Value::String(self.texts.choose(&mut self.random).unwrap().clone()),
            Kind::Message(descriptor) => Value::Message(self.message(descriptor)),
            Kind::Enum(_) => Value::EnumNumber(number as i32),
            Kind::Bytes => {
                Value::Bytes(self.texts.choose(&mut self.random).unwrap().clone().into())
            }
            Kind::Bool => Value::Bool(number > 0),
            Kind::Int32 => Value::I32(number as i32),
            Kind::Int64 => Value::I64(number),
            other => panic!("teach this test about {other:?}"),
        }
    }
}

async fn no_request_is_the_servers_fault(back_end: BackEnd) {
    let site = Site::start_with(back_end, &["--no-rate-limits"]);
    let Table { game, black, white } = site.table(None).await;
    // Streams must end by themselves, so the game is over and no ticket of the text pool waits.
    black.resign(&game.id).await.unwrap();
    let closed = black
        .cancel_ticket(&black.queue(per_move(77)).await.id)
        .await
        .unwrap();
    let running = black.host(&white, None, false).await.game;
    let open = v1::CreateChallengeRequest {
        variant: 1,
        ..Default::default()
    };
    let challenge = white.create_challenge(open).await.unwrap();
    let key = site.key("studio", crate::integrations::EVERY_SCOPE);
    let [one, two] = crate::integrations::sign_in_all(&key, ["1", "2"]).await;
    let texts = [
        &one.id,
        &two.id,
        "game.moved",
        "00000000000000000001",
        &running.id,
        &challenge.id,
        "1",
        "",
        "",
        " ",
        "\0",
        "ada\0",
        "a2a3\0",
        "a2a3",
        "ada",
        PASSWORD,
        "'; DROP TABLE games; --",
        "%_\\",
        "$1 ?1",
        "é\u{202e}😀",
        "line\r\nbreak",
        "8/8/8/8/8/8/8/8 b",
        &"9".repeat(5000),
        &game.id,
        &black.id,
        &white.id,
        &closed.id,
        &BASE64_URL_SAFE_NO_PAD.encode([8, 255, 255, 255, 255, 15]),
    ];
    let mut nonsense = Nonsense {
        random: StdRng::seed_from_u64(2),
        texts: texts.map(String::from).into(),
    };
    let bearers = [&*black, &key].map(|caller| format!("Bearer {}", caller.token().unwrap()));

    let services = DESCRIPTORS
        .services()
        .filter(|service| !service.package_name().contains("internal"));
    let methods: Vec<_> = services
        .flat_map(|service| service.methods().collect::<Vec<_>>())
        .collect();
    let mut accepted = 0;
    for method in methods {
        // Some would end the login, and the others never end.
        let only_damage = [
            "Logout",
            "CloseAccount",
            "SuspendPlayer",
            "WatchEvents",
            "WatchInbox",
            "WatchMyGames",
            "WatchChallenges",
            "WatchChat",
            "WatchTournament",
            "Watch",
        ]
        .contains(&method.name());
        let path = format!("/{}/{}", method.parent_service().full_name(), method.name());
        let takes_key = turnstone_rpc::catalog::find(&path)
            .is_some_and(|method| method.key_scope != v1::KeyScope::Unspecified);
        for round in 0..if takes_key { 120 } else { 60 } {
            let message = nonsense.message(method.input()).encode_to_vec();
            let body = match round {
                0 => Vec::new(),
                1 => framed(&[0xff; 3]),
                2 => [framed(&message), framed(&message)].concat(),
                3 => vec![0, 0, 0, 0, 9, 1],
                4 => vec![1, 0, 0, 0, 0],
                5 => framed(&[0x0a, 2, 0xc3]),
                _ if only_damage => break,
                _ if method.name() == "WatchGame" && message.ends_with(running.id.as_bytes()) => {
                    continue;
                }
                _ => framed(&message),
            };
            let headers = [
                ("content-type", "application/grpc-web"),
                ("authorization", &bearers[round / 60]),
            ];
            let answer = send(&site.url, "POST", &path, &headers, body.clone()).await;
            match answer
                .headers
                .get("grpc-status")
                .map(|code| tonic::Code::from_bytes(code.as_bytes()))
            {
                None => accepted += 1,
                Some(code) => {
                    use tonic::Code::*;
                    assert!(
                        !matches!(code, Internal | Unknown | Unavailable),
                        "{path} gave {code:?} for {body:?}"
                    );
                }
            }
        }
    }
    assert!(
        accepted > 100,
        "only {accepted} requests got past the checks"
    );
    white
        .players()
        .get_player(v1::GetPlayerRequest::default())
        .await
        .unwrap();
}
