use tonic::{Request, Response};
use turnstone_api::v1::{self, get_profile_request::Key, profile_service_server::ProfileService};
use turnstone_rpc::{Caller, PageRequest, Reply};

use super::{Profiles, store};

#[tonic::async_trait]
impl ProfileService for Profiles {
    async fn get_profile(
        &self,
        request: Request<v1::GetProfileRequest>,
    ) -> Reply<v1::GetProfileResponse> {
        let profile = match &request.get_ref().key {
            Some(Key::Name(name)) => self.named(name).await?,
            Some(Key::PlayerId(id)) => self.get(Caller::or_named(&request, id)?).await?,
            None => self.get(Caller::or_named(&request, "")?).await?,
        };
        let profile = Some(profile);
        Ok(Response::new(v1::GetProfileResponse { profile }))
    }

    async fn update_profile(
        &self,
        request: Request<v1::UpdateProfileRequest>,
    ) -> Reply<v1::UpdateProfileResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        self.update(me, fields).await?;
        let profile = Some(self.get(me).await?);
        Ok(Response::new(v1::UpdateProfileResponse { profile }))
    }

    async fn get_preferences(
        &self,
        request: Request<v1::GetPreferencesRequest>,
    ) -> Reply<v1::GetPreferencesResponse> {
        let me = Caller::of(&request)?.player;
        let preferences = Some(store::preferences(&self.database, me).await?);
        Ok(Response::new(v1::GetPreferencesResponse { preferences }))
    }

    async fn update_preferences(
        &self,
        request: Request<v1::UpdatePreferencesRequest>,
    ) -> Reply<v1::UpdatePreferencesResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let wanted = fields.preferences.clone().unwrap_or_default();
        self.set_preferences(me, wanted).await?;
        let preferences = Some(store::preferences(&self.database, me).await?);
        Ok(Response::new(v1::UpdatePreferencesResponse { preferences }))
    }

    async fn search_players(
        &self,
        request: Request<v1::SearchPlayersRequest>,
    ) -> Reply<v1::SearchPlayersResponse> {
        let fields = request.get_ref();
        let page = self.search(fields).await?;
        Ok(Response::new(v1::SearchPlayersResponse {
            profiles: page.items,
            next_page_token: page.next_page_token,
        }))
    }

    async fn list_players_here(
        &self,
        request: Request<v1::ListPlayersHereRequest>,
    ) -> Reply<v1::ListPlayersHereResponse> {
        let fields = request.get_ref();
        let page = PageRequest::new(fields.page_size, &fields.page_token, "here")?;
        let (page, total_count) = self.here(page).await?;
        Ok(Response::new(v1::ListPlayersHereResponse {
            profiles: page.items,
            next_page_token: page.next_page_token,
            total_count,
        }))
    }
}
