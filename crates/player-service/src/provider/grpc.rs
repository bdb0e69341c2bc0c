use turnstone_api::v1;
use turnstone_rpc::services::provider_service::*;

use super::Provider;
use crate::identities;

impl ProviderService for Provider {
    async fn get_provider(&self, request: GetProvider) -> Reply<GetProvider> {
        let caller_is_external = match request.viewer() {
            Some(player) => identities::is_external(&self.database, player).await?,
            None => false,
        };
        Ok(v1::GetProviderResponse {
            name: self
                .client()
                .map(|client| client.name.clone())
                .unwrap_or_default(),
            caller_is_external,
        })
    }

    async fn start_provider_login(&self, _: StartProviderLogin) -> Reply<StartProviderLogin> {
        self.client()?.start().await
    }

    async fn finish_provider_login(
        &self,
        request: FinishProviderLogin,
    ) -> Reply<FinishProviderLogin> {
        let (account, secret) = self.log_in(request.clone(), (&request).into()).await?;
        Ok(v1::FinishProviderLoginResponse {
            player: Some(account.into()),
            token: secret.0,
        })
    }
}
