use turnstone_api::v1::{self, get_profile_request::Key};
use turnstone_rpc::{PageRequest, services::profile_service::*};

use super::{Profiles, store};

impl ProfileService for Profiles {
    async fn get_profile(&self, request: GetProfile) -> Reply<GetProfile> {
        let profile = match &request.key {
            Some(Key::Name(name)) => self.named(name).await?,
            Some(Key::PlayerId(id)) => self.get(request.named_player(id)?).await?,
            None => self.get(request.named_player("")?).await?,
        };
        let profile = Some(profile);
        Ok(v1::GetProfileResponse { profile })
    }

    async fn update_profile(&self, request: UpdateProfile) -> Reply<UpdateProfile> {
        let me = request.player()?;
        self.update(me, &request).await?;
        let profile = Some(self.get(me).await?);
        Ok(v1::UpdateProfileResponse { profile })
    }

    async fn get_preferences(&self, request: GetPreferences) -> Reply<GetPreferences> {
        let me = request.player()?;
        let preferences = Some(store::preferences(&self.database, me).await?);
        Ok(v1::GetPreferencesResponse { preferences })
    }

    async fn update_preferences(&self, request: UpdatePreferences) -> Reply<UpdatePreferences> {
        let me = request.player()?;
        let wanted = request.preferences.clone().unwrap_or_default();
        self.set_preferences(me, wanted).await?;
        let preferences = Some(store::preferences(&self.database, me).await?);
        Ok(v1::UpdatePreferencesResponse { preferences })
    }

    async fn search_players(&self, request: SearchPlayers) -> Reply<SearchPlayers> {
        Ok(self.search(&request).await?.into())
    }

    async fn list_players_here(&self, request: ListPlayersHere) -> Reply<ListPlayersHere> {
        let page = PageRequest::new(request.page_size, &request.page_token, "here")?;
        let (page, total_count) = self.here(page).await?;
        Ok(v1::ListPlayersHereResponse {
            profiles: page.items,
            next_page_token: page.next_page_token,
            total_count,
        })
    }
}
