use turnstone_api::v1;
use turnstone_domain::{PlayerId, RequestId, variant};
use turnstone_rpc::services::relation_service::*;

use crate::invitations::Invitations;
use crate::relations::{Relation, Relations};

pub struct Handler {
    pub relations: Relations,
    pub invitations: Invitations,
}

impl RelationService for Handler {
    async fn add_buddy(&self, request: AddBuddy) -> Reply<AddBuddy> {
        let me = request.player()?;
        let other = PlayerId::from_request(&request.player_id)?;
        self.relations.add(me, other, Relation::Buddy).await
    }

    async fn remove_buddy(&self, request: RemoveBuddy) -> Reply<RemoveBuddy> {
        let me = request.player()?;
        let other = PlayerId::from_request(&request.player_id)?;
        self.relations.remove(me, other, Relation::Buddy).await
    }

    async fn ignore(&self, request: Ignore) -> Reply<Ignore> {
        let me = request.player()?;
        let other = PlayerId::from_request(&request.player_id)?;
        self.relations.add(me, other, Relation::Ignored).await
    }

    async fn unignore(&self, request: Unignore) -> Reply<Unignore> {
        let me = request.player()?;
        let other = PlayerId::from_request(&request.player_id)?;
        self.relations.remove(me, other, Relation::Ignored).await
    }

    async fn list_buddies(&self, request: ListBuddies) -> Reply<ListBuddies> {
        let me = request.player()?;
        let page = self
            .relations
            .list(me, Relation::Buddy, request.page_size, &request.page_token)
            .await?;
        Ok(page.into())
    }

    async fn list_ignored(&self, request: ListIgnored) -> Reply<ListIgnored> {
        let me = request.player()?;
        let page = self
            .relations
            .list(
                me,
                Relation::Ignored,
                request.page_size,
                &request.page_token,
            )
            .await?;
        Ok(page.into())
    }

    async fn create_invitation(&self, request: CreateInvitation) -> Reply<CreateInvitation> {
        let me = request.player()?;
        let variant = variant::from_filter(request.variant)?;
        let request_id = RequestId::from_request(&request.request_id)?;
        let invitation = Some(self.invitations.create(me, variant, request_id).await?);
        Ok(v1::CreateInvitationResponse { invitation })
    }

    async fn get_invitation(&self, request: GetInvitation) -> Reply<GetInvitation> {
        let invitation = Some(self.invitations.get(&request.code).await?);
        Ok(v1::GetInvitationResponse { invitation })
    }
}
