//! An integration's webhooks, and their settings.

pub mod store;

use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{Actor, Clock, Error, IntegrationId, Refuse, RequestId, Result, WebhookId};
use turnstone_http_client::HttpClient;
use turnstone_peers::Outbox;
use turnstone_rpc::Key;
use turnstone_storage::{Database, Lockable};
use url::Url;

use crate::{event_types::Types, feed};
pub use store::Webhook;

const MOST_WEBHOOKS: usize = 20;
const LONGEST_URL: usize = 2000;

#[derive(Clone)]
pub struct Webhooks {
    pub database: Database,
    pub clock: Clock,
    pub outbox: Outbox,
    pub http: HttpClient,
}

impl From<Webhook> for v1::Webhook {
    fn from(webhook: Webhook) -> Self {
        Self {
            id: webhook.id.to_string(),
            url: webhook.url,
            types: webhook
                .types
                .named()
                .iter()
                .map(ToString::to_string)
                .collect(),
            enabled: webhook.is_enabled,
            disabled_reason: webhook.disabled_reason,
            failing_since: webhook.failing_since.map(Into::into),
            create_time: Some(webhook.created_at.into()),
        }
    }
}

/// For the audit log, since a path may hold a secret.
fn origin(url: &str) -> String {
    Url::parse(url)
        .map(|url| url.origin().ascii_serialization())
        .unwrap_or_default()
}

impl Webhooks {
    /// This only gives an early answer. Each connection is judged again.
    async fn checked_url(&self, text: &str) -> Result<String> {
        let url = Url::parse(text).ok().filter(|url| {
            matches!(url.scheme(), "http" | "https")
                && !url.authority().contains('@')
                && url.as_str().len() <= LONGEST_URL
        });
        let Some(Ok(uri)) = url.map(|url| url.as_str().parse::<http::Uri>()) else {
            let sentence = "The URL must look like https://example.org/hook, with no password and at most 2,000 characters.";
            return Err(Error::invalid_field(sentence));
        };
        if self.http.is_forbidden(&uri).await {
            let sentence = "The URL leads to no public address. The operator can allow a private network with --webhook-network.";
            return Err(Error::invalid_field(sentence));
        }
        Ok(uri.to_string())
    }

    pub async fn create(&self, key: Key, request: v1::CreateWebhookRequest) -> Result<Webhook> {
        let types = Types::from_request(&request.types)?;
        let request_id = RequestId::from_request(&request.request_id)?;
        let url = self.checked_url(&request.url).await?;
        let now = self.clock.now();
        let outbox = self.outbox.clone();
        let create = move |tx| async move {
            let held = store::of(&tx, key.integration).await?;
            if let Some(first) = held
                .iter()
                .find(|own| request_id.is_some() && own.request_id == request_id)
            {
                return RequestId::repeat(
                    first.clone(),
                    first.requested_url == url && first.types == types,
                );
            }
            if held.len() >= MOST_WEBHOOKS {
                let sentence =
                    format!("An integration may have {MOST_WEBHOOKS} webhooks. Delete one first.");
                return ErrorReason::TooManyWebhooks.refuse(sentence);
            }
            let webhook = Webhook {
                id: WebhookId::generate(),
                integration_id: key.integration,
                request_id,
                requested_url: url.clone(),
                url,
                types,
                secret: rand::random::<[u8; 32]>().into(),
                created_at: now,
                is_enabled: true,
                disabled_reason: String::new(),
                tried_through: feed::store::bounds(&tx).await?.last_number,
                replays: 0,
                failures: 0,
                failing_since: None,
                retry_at: None,
                due_at: now,
            };
            webhook.clone().insert(&tx, "").await?;
            outbox
                .audit(
                    &tx,
                    Actor::Key(key.id),
                    "CreateWebhook",
                    webhook.id,
                    &origin(&webhook.url),
                )
                .await?;
            Ok(webhook)
        };
        self.database
            .transaction(&[key.integration.lock_key()], create)
            .await
    }

    pub async fn list(&self, integration: IntegrationId) -> Result<Vec<Webhook>> {
        store::of(&self.database, integration).await
    }

    pub async fn update(&self, key: Key, request: v1::UpdateWebhookRequest) -> Result<Webhook> {
        let id = WebhookId::from_request(&request.webhook_id)?;
        let url = match &request.url {
            Some(url) => Some(self.checked_url(url).await?),
            None => None,
        };
        let outbox = self.outbox.clone();
        let update = move |tx| async move {
            let mut webhook = store::locked(&tx, id).await?.owned_by(key)?;
            let wanted = (
                url.unwrap_or(webhook.url.clone()),
                request.enabled.unwrap_or(webhook.is_enabled),
            );
            if (&wanted.0, wanted.1) == (&webhook.url, webhook.is_enabled) {
                return Ok(webhook);
            }
            (webhook.url, webhook.is_enabled) = wanted;
            webhook.forget_failures();
            if webhook.is_enabled {
                webhook.disabled_reason.clear();
            }
            store::save(&tx, webhook.clone()).await?;
            let detail = format!(
                "{}, {}",
                origin(&webhook.url),
                if webhook.is_enabled { "on" } else { "off" }
            );
            outbox
                .audit(&tx, Actor::Key(key.id), "UpdateWebhook", id, &detail)
                .await?;
            Ok(webhook)
        };
        self.database.transaction(&[], update).await
    }

    /// Its log goes as it grows old.
    pub async fn delete(&self, key: Key, id: WebhookId) -> Result<()> {
        let outbox = self.outbox.clone();
        let delete = move |tx| async move {
            let webhook = store::locked(&tx, id).await?.owned_by(key)?;
            store::delete(&tx, id).await?;
            outbox
                .audit(
                    &tx,
                    Actor::Key(key.id),
                    "DeleteWebhook",
                    id,
                    &origin(&webhook.url),
                )
                .await
        };
        self.database.transaction(&[], delete).await
    }

    pub async fn any_wants_moves(&self) -> Result<bool> {
        store::any_wants_moves(&self.database).await
    }
}

impl Webhook {
    /// Another integration's is as good as unknown.
    pub fn owned_by(self, key: Key) -> Result<Self> {
        (self.integration_id == key.integration)
            .then_some(self)
            .ok_or_else(WebhookId::not_found)
    }

    pub fn forget_failures(&mut self) {
        self.failures = 0;
        self.failing_since = None;
    }
}
