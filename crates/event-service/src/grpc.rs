use futures_util::StreamExt;
use turnstone_api::{internal::v1::GetDemandResponse, v1};
use turnstone_domain::{Error, Result, WebhookId};
use turnstone_rpc::{
    Key, PageRequest,
    services::{event_internal_service::*, event_service::*},
};

use crate::{
    appending::{Addition, Appending},
    deliveries::{self, Deliveries},
    event_types::Types,
    feed::{self, Feed, Reader},
    webhooks::Webhooks,
};

#[derive(Clone)]
pub struct Handler {
    pub appending: Appending,
    pub feed: Feed,
    pub webhooks: Webhooks,
    pub deliveries: Deliveries,
}

fn reader(key: Key, cursor: &str, types: &[String], page_size: i32) -> Result<Reader> {
    Ok(Reader {
        integration: key.integration,
        types: Types::from_request(types)?,
        page_size: PageRequest::new(page_size, "", "events")?.limit() - 1,
        after: feed::parse_cursor(cursor)?,
    })
}

impl EventService for Handler {
    async fn list_events(&self, request: ListEvents) -> Reply<ListEvents> {
        let mut reader = reader(
            request.service_key()?,
            &request.cursor,
            &request.types,
            request.page_size,
        )?;
        self.feed.page(&mut reader).await
    }

    async fn watch_events(&self, request: WatchEvents) -> Reply<WatchEvents> {
        let reader = reader(
            request.service_key()?,
            &request.cursor,
            &request.types,
            request.page_size,
        )?;
        Ok(self.feed.clone().watch(reader).await?.boxed())
    }

    async fn create_webhook(&self, request: CreateWebhook) -> Reply<CreateWebhook> {
        let webhook = self
            .webhooks
            .create(request.service_key()?, request.into_inner())
            .await?;
        if webhook.types.has_moves() {
            self.feed.demand_moves().await?;
        }
        Ok(v1::CreateWebhookResponse {
            secret: deliveries::secret_text(&webhook.secret),
            webhook: Some(webhook.into()),
        })
    }

    async fn list_webhooks(&self, request: ListWebhooks) -> Reply<ListWebhooks> {
        let webhooks = self
            .webhooks
            .list(request.service_key()?.integration)
            .await?;
        Ok(v1::ListWebhooksResponse {
            webhooks: webhooks.into_iter().map(Into::into).collect(),
        })
    }

    async fn update_webhook(&self, request: UpdateWebhook) -> Reply<UpdateWebhook> {
        let webhook = self
            .webhooks
            .update(request.service_key()?, request.into_inner())
            .await?;
        let webhook = Some(webhook.into());
        Ok(v1::UpdateWebhookResponse { webhook })
    }

    async fn delete_webhook(&self, request: DeleteWebhook) -> Reply<DeleteWebhook> {
        let id = WebhookId::from_request(&request.webhook_id)?;
        self.webhooks.delete(request.service_key()?, id).await
    }

    async fn list_deliveries(&self, request: ListDeliveries) -> Reply<ListDeliveries> {
        let id = WebhookId::from_request(&request.webhook_id)?;
        let page = PageRequest::new(
            request.page_size,
            &request.page_token,
            format!("deliveries {id}"),
        )?;
        Ok(self
            .deliveries
            .list(request.service_key()?, id, page)
            .await?
            .into())
    }

    async fn replay_webhook(&self, request: ReplayWebhook) -> Reply<ReplayWebhook> {
        let id = WebhookId::from_request(&request.webhook_id)?;
        let what = request
            .what
            .clone()
            .ok_or_else(|| Error::invalid_field("Give an event's id or a cursor."))?;
        self.deliveries
            .replay(request.service_key()?, id, what)
            .await
    }
}

impl EventInternalService for Handler {
    async fn get_demand(&self, _: GetDemand) -> Result<GetDemandResponse> {
        let moves = self.feed.are_moves_wanted().await? || self.webhooks.any_wants_moves().await?;
        Ok(GetDemandResponse { moves })
    }

    async fn append_event(&self, request: AppendEvent) -> Result<()> {
        let event = request.into_inner().event.unwrap_or_default();
        self.appending.append(Addition::Event(event)).await
    }

    async fn append_game_events(&self, request: AppendGameEvents) -> Result<()> {
        self.appending
            .append(Addition::Game(request.into_inner()))
            .await
    }
}
