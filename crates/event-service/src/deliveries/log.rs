//! What has been posted to a webhook, and having it posted again.

use turnstone_api::v1::{self, ErrorReason, replay_webhook_request::What};
use turnstone_domain::{Actor, OrRefuse, Result, WebhookId};
use turnstone_rpc::{Cursor, Key, Page, PageRequest};

use super::{Deliveries, store};
use crate::{feed, webhooks};

impl Deliveries {
    pub async fn list(
        &self,
        key: Key,
        id: WebhookId,
        page: PageRequest,
    ) -> Result<Page<v1::Delivery>> {
        webhooks::store::get(&self.database, id)
            .await?
            .owned_by(key)?;
        let rows = store::list(&self.database, id, &page).await?;
        let page = page.finish(rows, |last| Cursor::new(0, last.event_number, id));
        Ok(page.map(|row| v1::Delivery {
            event_id: row.event_id,
            event_type: row.kind,
            attempts: row.attempts,
            last_attempt_time: Some(row.attempted_at.into()),
            http_status: row.http_status,
            error: row.error,
            retry_time: row.retry_at.map(Into::into),
        }))
    }

    pub async fn replay(&self, key: Key, id: WebhookId, what: What) -> Result<()> {
        let now = self.clock.now();
        let outbox = self.outbox.clone();
        let replay = move |tx| async move {
            let mut webhook = webhooks::store::locked(&tx, id).await?.owned_by(key)?;
            let detail = match what {
                What::EventId(event) => {
                    let number = store::logged_number(&tx, id, &event).await?;
                    let number = number.or_refuse(
                        ErrorReason::EventNotFound,
                        "The webhook's log has no such event.",
                    )?;
                    store::schedule(&tx, id, number, now).await?;
                    webhook.retry_at = Some(now);
                    event
                }
                What::Cursor(cursor) => {
                    let bounds = feed::store::bounds(&tx).await?;
                    let after = bounds
                        .check(feed::parse_cursor(&cursor)?.unwrap_or(bounds.dropped_through))?;
                    webhook.tried_through = webhook.tried_through.min(after);
                    webhook.replays += 1;
                    format!("after {after}")
                }
            };
            webhooks::store::save(&tx, webhook).await?;
            outbox
                .audit(&tx, Actor::Key(key.id), "ReplayWebhook", id, &detail)
                .await
        };
        self.database.transaction(&[], replay).await
    }
}
