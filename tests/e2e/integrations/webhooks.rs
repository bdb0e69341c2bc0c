//! A test of the clients checks the signatures, with the specification's own library.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicU16, Ordering::Relaxed},
};

use http_body_util::{BodyExt, Empty};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio_util::task::AbortOnDropHandle;
use v1::replay_webhook_request::What;

use super::*;

on_both_back_ends!(
    deliveries_are_retried_logged_and_replayed_and_a_hung_endpoint_delays_no_other,
    an_endpoint_that_stays_dead_is_switched_off_and_loses_nothing
);

const LOOPBACK: &str = "--webhook-network=127.0.0.1/32";
/// Until the endpoint has another status.
const HANGS: u16 = 0;
/// An event about a player whose id starts so always gets 500.
const REFUSED: &str = "refused";

struct Endpoint {
    url: String,
    status: Arc<AtomicU16>,
    /// Each request's body, with the status that it got.
    requests: Arc<Mutex<Vec<(u16, Value)>>>,
    _task: AbortOnDropHandle<()>,
}

impl Endpoint {
    async fn start(status: u16) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/hook", listener.local_addr().unwrap());
        let status = Arc::new(AtomicU16::new(status));
        let requests = Arc::<Mutex<Vec<_>>>::default();
        let shared = (status.clone(), requests.clone());
        let answer = service_fn(move |request: http::Request<hyper::body::Incoming>| {
            let (current, requests) = shared.clone();
            async move {
                assert_eq!(request.uri(), "/hook");
                let body = request.collect().await.unwrap().to_bytes();
                let body: Value = serde_json::from_slice(&body).unwrap();
                let is_refused = body["data"]["player"]["externalId"]
                    .as_str()
                    .unwrap()
                    .starts_with(REFUSED);
                let mut status = if is_refused {
                    500
                } else {
                    current.load(Relaxed)
                };
                requests.lock().unwrap().push((status, body));
                while status == HANGS {
                    tokio::time::sleep(std::time::Duration::from_millis(20)).await;
                    status = current.load(Relaxed);
                }
                http::Response::builder()
                    .status(status)
                    .header("location", "/elsewhere")
                    .body(Empty::<bytes::Bytes>::new())
            }
        });
        let task = tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(
                    http1::Builder::new().serve_connection(TokioIo::new(stream), answer.clone()),
                );
            }
        });
        Self {
            url,
            status,
            requests,
            _task: AbortOnDropHandle::new(task),
        }
    }

    async fn register(&self, key: &Client) -> String {
        let created = call!(key.events().create_webhook(CreateWebhookRequest {
            url: &self.url,
            request_id: &self.url,
            types: ["player.created".to_owned()]
        }));
        created.await.unwrap().webhook.unwrap().id
    }

    /// The external ids of the players in the requests that got `status`, once there are `count`.
    async fn await_requests(&self, status: u16, count: usize) -> Vec<String> {
        eventually("the requests arrive", async || {
            let requests = self.requests.lock().unwrap();
            let bodies = requests.iter().filter(|request| request.0 == status);
            let mut ids = Vec::from_iter(bodies.map(|(_, body)| {
                body["data"]["player"]["externalId"]
                    .as_str()
                    .unwrap()
                    .to_owned()
            }));
            ids.sort();
            (ids.len() >= count).then_some(ids)
        })
        .await
    }
}

async fn log(key: &Client, id: &str) -> Vec<v1::Delivery> {
    call!(
        key.events()
            .list_deliveries(ListDeliveriesRequest { webhook_id: id })
    )
    .await
    .unwrap()
    .deliveries
}

async fn webhooks(key: &Client) -> Vec<v1::Webhook> {
    call!(key.events().list_webhooks(ListWebhooksRequest {}))
        .await
        .unwrap()
        .webhooks
}

async fn deliveries_are_retried_logged_and_replayed_and_a_hung_endpoint_delays_no_other(
    back_end: BackEnd,
) {
    let mut site = Site::start_with(back_end, &[LOOPBACK]);
    let [key, rival] = ["studio", "rival"].map(|name| site.key(name, EVERY_SCOPE));
    sign_in_all(&key, ["before"]).await;
    await_events(&key, &[], 1).await;
    let hung = Endpoint::start(HANGS).await;
    let hung_id = hung.register(&key).await;
    let endpoint = Endpoint::start(307).await;
    let id = endpoint.register(&key).await;
    sign_in_all(&key, ["a"]).await;
    hung.await_requests(HANGS, 1).await;
    let failed = eventually("it has failed twice", async || {
        log(&key, &id)
            .await
            .pop()
            .filter(|entry| entry.attempts >= 2)
    })
    .await;
    assert_eq!(
        (failed.http_status, &*failed.error),
        (307, "redirects are not followed")
    );
    assert!(seconds(failed.retry_time) - seconds(failed.last_attempt_time) >= 2.0);
    assert!(webhooks(&key).await[1].failing_since.is_some());
    assert_eq!(log(&key, &hung_id).await, []);
    call!(key.events().delete_webhook(DeleteWebhookRequest {
        webhook_id: hung_id
    }))
    .await
    .unwrap();

    sign_in_all(&key, ["b", "c"]).await;
    site.binary().process.kill();
    endpoint.status.store(204, Relaxed);
    site.binary().start_again();
    assert_eq!(endpoint.await_requests(204, 3).await, ["a", "b", "c"]);
    let key = site.visitor().with_token(key.token().unwrap());
    let rival = key.with_token(rival.token().unwrap());
    eventually("the log has all three", async || {
        let log = log(&key, &id).await;
        (log.iter()
            .filter(|entry| entry.http_status == 204 && entry.retry_time.is_none())
            .count()
            == 3)
            .then_some(())
    })
    .await;

    let replay = |key: &Client, what: What| {
        call!(key.events().replay_webhook(ReplayWebhookRequest {
            webhook_id: &id,
            what: what
        }))
    };
    refused(
        replay(&rival, What::Cursor(String::new())).await,
        Code::NotFound,
        ErrorReason::WebhookNotFound,
    );
    refused(
        replay(&key, What::EventId("unknown".into())).await,
        Code::NotFound,
        ErrorReason::EventNotFound,
    );
    replay(&key, What::EventId(failed.event_id)).await.unwrap();
    assert_eq!(endpoint.await_requests(204, 4).await, ["a", "a", "b", "c"]);
    replay(&key, What::Cursor(String::new())).await.unwrap();
    assert_eq!(
        endpoint.await_requests(204, 8).await,
        ["a", "a", "a", "b", "b", "before", "c", "c"]
    );
    assert_eq!(webhooks(&rival).await, []);
}

async fn an_endpoint_that_stays_dead_is_switched_off_and_loses_nothing(back_end: BackEnd) {
    let site = Site::with_movable_clock_and(back_end, &[LOOPBACK]).await;
    let key = site.key("studio", EVERY_SCOPE);
    let dead = Endpoint::start(503).await;
    let id = dead.register(&key).await;
    let gone = Endpoint::start(410).await;
    gone.register(&key).await;
    sign_in_all(&key, ["a"]).await;
    let await_reason = async |index: usize| {
        eventually("it is switched off", async || {
            Some(webhooks(&key).await.remove(index)).filter(|webhook| !webhook.enabled)
        })
        .await
        .disabled_reason
    };
    assert_eq!(await_reason(1).await, "It answered 410 Gone.");
    eventually("it has failed", async || log(&key, &id).await.pop()).await;
    assert!(webhooks(&key).await[0].enabled);
    site.skip(3 * DAY);
    assert_eq!(await_reason(0).await, "Nothing got through for 3 days.");

    sign_in_all(&key, ["b"]).await;
    let moved = Endpoint::start(200).await;
    let update = call!(key.events().update_webhook(UpdateWebhookRequest {
        webhook_id: &id,
        url: moved.url.clone(),
        enabled: true
    }));
    assert_eq!(update.await.unwrap().webhook.unwrap().disabled_reason, "");
    assert_eq!(moved.await_requests(200, 2).await, ["a", "b"]);
    assert_eq!(gone.await_requests(410, 1).await, ["a"]);
    assert_eq!(dead.register(&key).await, id);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_private_address_is_refused_at_first_and_at_each_delivery() {
    let endpoint = Endpoint::start(200).await;
    let mut site = Site::start(BackEnd::Embedded);
    let key = site.key("studio", EVERY_SCOPE);
    let spellings = [
        "127.0.0.1",
        "localhost",
        "2130706433",
        "0x7f.1",
        "[::ffff:127.0.0.1]",
    ]
    .map(|host| endpoint.url.replace("127.0.0.1", host));
    for url in spellings {
        let created = call!(
            key.events()
                .create_webhook(CreateWebhookRequest { url: &url })
        );
        assert!(
            refused(
                created.await,
                Code::InvalidArgument,
                ErrorReason::InvalidField
            )
            .contains("--webhook-network"),
            "{url}"
        );
    }

    let mut restart_with = |network: &str| {
        site.binary().terminate();
        site.binary().set("TURNSTONE_WEBHOOK_NETWORK", network);
        site.binary().start_again();
        site.visitor().with_token(key.token().unwrap())
    };
    let id = endpoint.register(&restart_with("127.0.0.1/32")).await;
    let key = restart_with("127.0.0.2/32");
    sign_in_all(&key, ["a"]).await;
    let entry = eventually("it has been tried", async || log(&key, &id).await.pop()).await;
    assert!(entry.error.contains("no public address"), "{entry:?}");
    assert_eq!(*endpoint.requests.lock().unwrap(), []);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_webhook_waits_while_its_integration_has_no_key_for_events() {
    let site = Site::with_movable_clock_and(BackEnd::Embedded, &[LOOPBACK]).await;
    let admin = site.make_admin("admin").await;
    let [revoked, key, rival] = [
        ("studio", "events"),
        ("studio", "players"),
        ("rival", "events"),
    ]
    .map(|(name, scope)| site.key(name, scope));
    let [own, foreign] = [Endpoint::start(200).await, Endpoint::start(200).await];
    own.register(&revoked).await;
    let foreign_id = foreign.register(&rival).await;
    let first = call!(admin.admin().list_keys(ListKeysRequest {}))
        .await
        .unwrap()
        .keys
        .remove(0);
    call!(
        admin
            .admin()
            .revoke_key(RevokeKeyRequest { key_id: first.id })
    )
    .await
    .unwrap();
    sign_in_all(&key, ["a"]).await;
    eventually("the other webhook has it", async || {
        log(&rival, &foreign_id).await.pop()
    })
    .await;
    assert_eq!(*own.requests.lock().unwrap(), []);

    site.key("studio", "events");
    site.skip(10);
    assert_eq!(own.await_requests(200, 1).await, ["a"]);

    for key in call!(admin.admin().list_keys(ListKeysRequest {}))
        .await
        .unwrap()
        .keys
        .split_off(1)
    {
        call!(
            admin
                .admin()
                .revoke_key(RevokeKeyRequest { key_id: key.id })
        )
        .await
        .unwrap();
    }
    sign_in_all(&key, ["b"]).await;
    let database = turnstone_storage::Database::visit_sqlite(site.folder()).unwrap();
    eventually("both are switched off", async || {
        site.skip(DAY);
        let on = database.query("SELECT id FROM webhooks WHERE is_enabled = 1", Vec::new());
        on.await.unwrap().is_empty().then_some(())
    })
    .await;
    assert!(
        webhooks(&site.key("studio", "events")).await[0]
            .disabled_reason
            .contains("no key")
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_event_that_stays_refused_holds_up_no_other_and_keeps_its_back_off() {
    let site = Site::with_movable_clock_and(BackEnd::Embedded, &[LOOPBACK]).await;
    let key = site.key("studio", EVERY_SCOPE);
    let endpoint = Endpoint::start(200).await;
    let id = endpoint.register(&key).await;
    sign_in_all(&key, [REFUSED]).await;
    let await_attempts = async |count| {
        let probe = async || {
            let entry = log(&key, &id)
                .await
                .pop()
                .filter(|entry| entry.attempts >= count);
            site.skip(if entry.is_none() { 60 } else { 0 });
            entry
        };
        eventually("it has been tried again", probe).await.attempts
    };
    await_attempts(3).await;
    sign_in_all(&key, ["a"]).await;
    site.skip(1);
    endpoint.await_requests(200, 1).await;
    let attempts = await_attempts(11).await;
    assert_eq!(webhooks(&key).await[0].failing_since, None);
    for (count, name) in [(2, "b"), (3, "c")] {
        sign_in_all(&key, [name]).await;
        endpoint.await_requests(200, count).await;
    }
    assert_eq!(await_attempts(0).await, attempts);

    let many: [_; 60] = std::array::from_fn(|number| format!("{REFUSED} {number}"));
    sign_in_all(&key, many.each_ref().map(String::as_str)).await;
    endpoint.await_requests(500, attempts as usize + 1).await;
    sign_in_all(&key, ["d"]).await;
    endpoint.await_requests(200, 4).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_replay_that_is_asked_for_during_a_round_is_not_lost() {
    let site = Site::start_with(BackEnd::Embedded, &[LOOPBACK]);
    let key = site.key("studio", EVERY_SCOPE);
    let endpoint = Endpoint::start(HANGS).await;
    let id = endpoint.register(&key).await;
    sign_in_all(&key, ["a"]).await;
    endpoint.await_requests(HANGS, 1).await;
    call!(key.events().replay_webhook(ReplayWebhookRequest {
        webhook_id: id,
        what: What::Cursor(String::new())
    }))
    .await
    .unwrap();
    endpoint.status.store(200, Relaxed);
    assert_eq!(endpoint.await_requests(200, 1).await, ["a"]);
}
