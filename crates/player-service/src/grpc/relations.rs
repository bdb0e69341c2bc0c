use tonic::{Request, Response};
use turnstone_api::v1::{self, relation_service_server::RelationService};
use turnstone_domain::{PlayerId, RequestId, variant};
use turnstone_rpc::{Caller, Reply};
use turnstone_rules_core::Variant;

use crate::invitations::Invitations;
use crate::relations::{Relation, Relations};

pub struct Handler {
    pub relations: Relations,
    pub invitations: Invitations,
}

#[tonic::async_trait]
impl RelationService for Handler {
    async fn add_buddy(
        &self,
        request: Request<v1::AddBuddyRequest>,
    ) -> Reply<v1::AddBuddyResponse> {
        let me = Caller::of(&request)?.player;
        let other = PlayerId::from_request(&request.get_ref().player_id)?;
        self.relations.add(me, other, Relation::Buddy).await?;
        Ok(Response::new(v1::AddBuddyResponse {}))
    }

    async fn remove_buddy(
        &self,
        request: Request<v1::RemoveBuddyRequest>,
    ) -> Reply<v1::RemoveBuddyResponse> {
        let me = Caller::of(&request)?.player;
        let other = PlayerId::from_request(&request.get_ref().player_id)?;
        self.relations.remove(me, other, Relation::Buddy).await?;
        Ok(Response::new(v1::RemoveBuddyResponse {}))
    }

    async fn ignore(&self, request: Request<v1::IgnoreRequest>) -> Reply<v1::IgnoreResponse> {
        let me = Caller::of(&request)?.player;
        let other = PlayerId::from_request(&request.get_ref().player_id)?;
        self.relations.add(me, other, Relation::Ignored).await?;
        Ok(Response::new(v1::IgnoreResponse {}))
    }

    async fn unignore(&self, request: Request<v1::UnignoreRequest>) -> Reply<v1::UnignoreResponse> {
        let me = Caller::of(&request)?.player;
        let other = PlayerId::from_request(&request.get_ref().player_id)?;
        self.relations.remove(me, other, Relation::Ignored).await?;
        Ok(Response::new(v1::UnignoreResponse {}))
    }

    async fn list_buddies(
        &self,
        request: Request<v1::ListBuddiesRequest>,
    ) -> Reply<v1::ListBuddiesResponse> {
        let me = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let page = self
            .relations
            .list(me, Relation::Buddy, fields.page_size, &fields.page_token)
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
            .relations
            .list(me, Relation::Ignored, fields.page_size, &fields.page_token)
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
        let variant = variant::from_filter(fields.variant)?.unwrap_or(Variant::Breakthrough);
        let request_id = RequestId::from_request(&fields.request_id)?;
        let invitation = Some(self.invitations.create(me, variant, request_id).await?);
        Ok(Response::new(v1::CreateInvitationResponse { invitation }))
    }

    async fn get_invitation(
        &self,
        request: Request<v1::GetInvitationRequest>,
    ) -> Reply<v1::GetInvitationResponse> {
        let fields = request.get_ref();
        let invitation = Some(self.invitations.get(&fields.code).await?);
        Ok(Response::new(v1::GetInvitationResponse { invitation }))
    }
}
