//! The requests themselves, as Standard Webhooks specifies them.

use std::time::{Duration, Instant};

use base64::{Engine, prelude::BASE64_STANDARD};
use futures_util::future::try_join_all;
use hmac::{Hmac, KeyInit, Mac};
use http::{Request, header::CONTENT_TYPE};
use prost::Message;
use prost_reflect::DynamicMessage;
use sha2::Sha256;
use turnstone_api::v1;
use turnstone_domain::{Clock, Error, Result};
use turnstone_rpc::catalog::DESCRIPTORS;

use super::Deliveries;
use crate::webhooks::Webhook;

const POSTED_AT_ONCE: usize = 8;
/// After this no further request starts, so that what has been delivered is soon on record.
const TIME_FOR_POSTING: Duration = Duration::from_secs(2);

pub struct Attempt {
    pub event_number: i64,
    /// 0 if no answer came.
    pub http_status: i32,
    /// Empty if it succeeded.
    pub error: String,
}

impl Attempt {
    pub fn has_succeeded(&self) -> bool {
        self.error.is_empty()
    }

    pub fn has_failed(&self) -> bool {
        !self.has_succeeded()
    }

    /// Any other failure may be about this one event.
    pub fn found_it_down(&self) -> bool {
        matches!(self.http_status, 0 | 429 | 502..=504)
    }
}

pub struct Posted {
    pub attempts: Vec<Attempt>,
    pub first_left_out: Option<i64>,
}

pub fn attempts(is_delivered: bool) -> metrics::Counter {
    let outcome = if is_delivered { "delivered" } else { "failed" };
    metrics::counter!("turnstone_webhook_attempts_total", "outcome" => outcome)
}

pub fn secret_text(secret: &[u8]) -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(secret))
}

fn request(webhook: &Webhook, event: &v1::Event) -> Result<Request<Vec<u8>>> {
    let descriptor = DESCRIPTORS.get_message_by_name("turnstone.v1.Event");
    let descriptor = descriptor.ok_or_else(|| Error::fault("the protos have no Event"))?;
    let message =
        DynamicMessage::decode(descriptor, &*event.encode_to_vec()).map_err(Error::fault)?;
    let body = serde_json::to_vec(&message).map_err(Error::fault)?;

    // The receiver compares it with its own time of day.
    let seconds = Clock::system_time().0 / 1000;
    let mut signature = Hmac::<Sha256>::new_from_slice(&webhook.secret).map_err(Error::fault)?;
    signature.update(format!("{}.{seconds}.", event.id).as_bytes());
    signature.update(&body);
    let signature = BASE64_STANDARD.encode(signature.finalize().into_bytes());
    Request::post(&webhook.url)
        .header(CONTENT_TYPE, "application/json")
        .header("webhook-id", &event.id)
        .header("webhook-timestamp", seconds)
        .header("webhook-signature", format!("v1,{signature}"))
        .body(body)
        .map_err(Error::fault)
}

impl Deliveries {
    /// A few at a time, but never two of one subject. It stops once `stops_at` holds for a whole group.
    pub(super) async fn post_all(
        &self,
        webhook: &Webhook,
        stops_at: fn(&Attempt) -> bool,
        mut events: &[(i64, v1::Event)],
    ) -> Result<Posted> {
        let started = Instant::now();
        let mut attempts = Vec::new();
        while !events.is_empty() && started.elapsed() < TIME_FOR_POSTING {
            let is_new = |&index: &usize| {
                events[..index]
                    .iter()
                    .all(|(_, earlier)| earlier.subject != events[index].1.subject)
            };
            let size = (0..events.len().min(POSTED_AT_ONCE))
                .take_while(is_new)
                .count();
            let group;
            (group, events) = events.split_at(size);
            let posts: Vec<_> = group
                .iter()
                .map(|(number, event)| self.post(webhook, *number, event))
                .collect();
            let tried = try_join_all(posts).await?;
            let stops = tried.iter().all(stops_at);
            attempts.extend(tried);
            if stops {
                break;
            }
        }
        Ok(Posted {
            attempts,
            first_left_out: events.first().map(|(number, _)| *number),
        })
    }

    async fn post(
        &self,
        webhook: &Webhook,
        event_number: i64,
        event: &v1::Event,
    ) -> Result<Attempt> {
        let answer = self.http.send(request(webhook, event)?).await;
        let (http_status, error) = match answer.map(|response| response.status()) {
            Ok(status) if status.is_success() => (status.as_u16(), String::new()),
            Ok(status) if status.is_redirection() => {
                (status.as_u16(), "redirects are not followed".into())
            }
            Ok(status) => (status.as_u16(), status.to_string()),
            Err(failure) => (0, format!("no answer: {failure}")),
        };
        attempts(error.is_empty()).increment(1);
        Ok(Attempt {
            event_number,
            http_status: http_status.into(),
            error,
        })
    }
}
