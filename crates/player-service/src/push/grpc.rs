use turnstone_api::v1;
use turnstone_rpc::services::push_service::*;

use super::{Push, store};

impl PushService for Push {
    async fn get_push_settings(&self, request: GetPushSettings) -> Reply<GetPushSettings> {
        Ok(v1::GetPushSettingsResponse {
            endpoint: store::endpoint(&self.database, request.caller()?.token).await?,
            server_key: self.key().await?.public.clone(),
        })
    }

    async fn subscribe_to_push(&self, request: SubscribeToPush) -> Reply<SubscribeToPush> {
        self.subscribe(request.caller()?, request.into_inner())
            .await
    }

    async fn unsubscribe_from_push(
        &self,
        request: UnsubscribeFromPush,
    ) -> Reply<UnsubscribeFromPush> {
        self.unsubscribe(request.caller()?).await
    }
}
