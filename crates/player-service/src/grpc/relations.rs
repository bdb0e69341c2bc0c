use tonic::{Request, Response};
use turnstone_api::v1::{self, relation_service_server::RelationService};
use turnstone_domain::{PlayerId, RequestId, variant};
use turnstone_rpc::{Caller, Reply};

use crate::{Players, relations::Relation};

#[tonic::async_trait]
impl RelationService for Players {
    async fn add_buddy(
        &self,
        request: Request<v1::AddBuddyRequest>,
    ) -> Reply<v1::AddBuddyResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        self.relate(
            me,
            PlayerId::from_request(&fields.player_id)?,
            Relation::Buddy,
        )
        .await?;
        Ok(Response::new(v1::AddBuddyResponse {}))
    }

    async fn remove_buddy(
        &self,
        request: Request<v1::RemoveBuddyRequest>,
    ) -> Reply<v1::RemoveBuddyResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        self.unrelate(
            me,
            PlayerId::from_request(&fields.player_id)?,
            Relation::Buddy,
        )
        .await?;
        Ok(Response::new(v1::RemoveBuddyResponse {}))
    }

    async fn ignore(&self, request: Request<v1::IgnoreRequest>) -> Reply<v1::IgnoreResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        self.relate(
            me,
            PlayerId::from_request(&fields.player_id)?,
            Relation::Ignored,
        )
        .await?;
        Ok(Response::new(v1::IgnoreResponse {}))
    }

    async fn unignore(&self, request: Request<v1::UnignoreRequest>) -> Reply<v1::UnignoreResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        self.unrelate(
            me,
            PlayerId::from_request(&fields.player_id)?,
            Relation::Ignored,
        )
        .await?;
        Ok(Response::new(v1::UnignoreResponse {}))
    }

    async fn list_buddies(
        &self,
        request: Request<v1::ListBuddiesRequest>,
    ) -> Reply<v1::ListBuddiesResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let page = self
            .related(me, Relation::Buddy, fields.page_size, &fields.page_token)
            .await?;
        Ok(Response::new(v1::ListBuddiesResponse {
            profiles: page.items,
            next_page_token: page.next_page_token,
        }))
    }

    async fn list_ignored(
        &self,
        request: Request<v1::ListIgnoredRequest>,
    ) -> Reply<v1::ListIgnoredResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let page = self
            .related(me, Relation::Ignored, fields.page_size, &fields.page_token)
            .await?;
        Ok(Response::new(v1::ListIgnoredResponse {
            profiles: page.items,
            next_page_token: page.next_page_token,
        }))
    }

    async fn create_invitation(
        &self,
        request: Request<v1::CreateInvitationRequest>,
    ) -> Reply<v1::CreateInvitationResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let variant = variant::from_filter(fields.variant)?
            .unwrap_or(turnstone_rules_core::Variant::Breakthrough);
        Ok(Response::new(v1::CreateInvitationResponse {
            invitation: Some(
                self.invite(me, variant, RequestId::from_request(&fields.request_id)?)
                    .await?,
            ),
        }))
    }

    async fn get_invitation(
        &self,
        request: Request<v1::GetInvitationRequest>,
    ) -> Reply<v1::GetInvitationResponse> {
        let fields = request.get_ref();

        Ok(Response::new(v1::GetInvitationResponse {
            invitation: Some(self.invitation(&fields.code).await?),
        }))
    }
}
