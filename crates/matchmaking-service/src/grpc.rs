//! What other services ask of this one.

use tonic::{Request, Response};
use turnstone_api::internal::v1::{
    self as internal, matchmaking_internal_service_server::MatchmakingInternalService,
};
use turnstone_domain::{GameId, PlayerId, Timestamp, variant};
use turnstone_peers::Tables;
use turnstone_rpc::Reply;

use crate::{aborts::Aborts, challenges::Challenges, offers::Offers};

pub struct Internal {
    pub tables: Tables,
    pub aborts: Aborts,
    pub challenges: Challenges,
    pub offers: Offers,
}

#[tonic::async_trait]
impl MatchmakingInternalService for Internal {
    async fn report_abort(
        &self,
        request: Request<internal::ReportAbortRequest>,
    ) -> Reply<internal::ReportAbortResponse> {
        let fields = request.get_ref();
        let black = PlayerId::from_request(&fields.black_id)?;
        let white = PlayerId::from_request(&fields.white_id)?;
        let leaver = PlayerId::from_request(&fields.leaver_id)?;
        let game = GameId::from_request(&fields.game_id)?;
        let ended_at = fields.end_time.map(Timestamp::from);
        self.aborts
            .record(game, [black, white], leaver, ended_at)
            .await?;
        Ok(Response::new(internal::ReportAbortResponse {}))
    }

    async fn challenge_friend(
        &self,
        request: Request<internal::ChallengeFriendRequest>,
    ) -> Reply<internal::ChallengeFriendResponse> {
        let fields = request.get_ref();
        let inviter = PlayerId::from_request(&fields.inviter_id)?;
        let friend = PlayerId::from_request(&fields.friend_id)?;
        self.challenges
            .create_for_friend(inviter, friend, fields.variant)
            .await?;
        Ok(Response::new(internal::ChallengeFriendResponse {}))
    }

    async fn close_offers_to_play(
        &self,
        request: Request<internal::CloseOffersToPlayRequest>,
    ) -> Reply<internal::CloseOffersToPlayResponse> {
        let player = PlayerId::from_request(&request.get_ref().player_id)?;
        self.offers.close_all(player).await?;
        if request.get_ref().account_closed {
            self.tables.erase(player).await?;
        }
        Ok(Response::new(internal::CloseOffersToPlayResponse {}))
    }

    async fn cancel_live_offers(
        &self,
        request: Request<internal::CancelLiveOffersRequest>,
    ) -> Reply<internal::CancelLiveOffersResponse> {
        let fields = request.get_ref();
        let black = PlayerId::from_request(&fields.black_id)?;
        let white = PlayerId::from_request(&fields.white_id)?;
        self.offers.cancel_live([black, white]).await?;
        Ok(Response::new(internal::CancelLiveOffersResponse {}))
    }

    async fn refresh_ratings(
        &self,
        request: Request<internal::RefreshRatingsRequest>,
    ) -> Reply<internal::RefreshRatingsResponse> {
        let fields = request.get_ref();
        let player = PlayerId::from_request(&fields.player_id)?;
        let variant = variant::from_request(fields.variant)?;
        self.offers.refresh_ratings(player, variant).await?;
        Ok(Response::new(internal::RefreshRatingsResponse {}))
    }

    async fn export_matchmaking_records(
        &self,
        request: Request<internal::ExportMatchmakingRecordsRequest>,
    ) -> Reply<internal::ExportMatchmakingRecordsResponse> {
        let page = self.tables.export(request.into_inner().cursor).await?;
        Ok(Response::new(internal::ExportMatchmakingRecordsResponse {
            page,
        }))
    }

    async fn close_challenges_with(
        &self,
        request: Request<internal::CloseChallengesWithRequest>,
    ) -> Reply<internal::CloseChallengesWithResponse> {
        let player = PlayerId::from_request(&request.get_ref().player_id)?;
        let other = PlayerId::from_request(&request.get_ref().other_id)?;
        self.challenges.close_all(player, Some(other)).await?;
        Ok(Response::new(internal::CloseChallengesWithResponse {}))
    }
}
