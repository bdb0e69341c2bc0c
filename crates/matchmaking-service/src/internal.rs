use tonic::{Request, Response};
use turnstone_api::internal::v1::{
    self as internal, matchmaking_internal_service_server::MatchmakingInternalService,
};
use turnstone_domain::{PlayerId, Speed, variant};
use turnstone_peers::export;
use turnstone_rpc::Reply;
use turnstone_storage::Lockable;

use crate::{Matchmaker, challenges, store};

#[tonic::async_trait]
impl MatchmakingInternalService for Matchmaker {
    async fn report_abort(
        &self,
        request: Request<internal::ReportAbortRequest>,
    ) -> Reply<internal::ReportAbortResponse> {
        self.note_abort(request.into_inner()).await?;
        Ok(Response::new(internal::ReportAbortResponse {}))
    }

    async fn challenge_friend(
        &self,
        request: Request<internal::ChallengeFriendRequest>,
    ) -> Reply<internal::ChallengeFriendResponse> {
        let fields = request.get_ref();
        self.challenge_friend(
            PlayerId::from_request(&fields.inviter_id)?,
            PlayerId::from_request(&fields.friend_id)?,
            fields.variant,
        )
        .await?;
        Ok(Response::new(internal::ChallengeFriendResponse {}))
    }

    async fn close_offers_to_play(
        &self,
        request: Request<internal::CloseOffersToPlayRequest>,
    ) -> Reply<internal::CloseOffersToPlayResponse> {
        let player = PlayerId::from_request(&request.get_ref().player_id)?;
        for ticket in store::waiting(&self.context.database, &[player]).await? {
            self.cancel(player, ticket.entry.id).await?;
        }
        self.drop_challenges(player, None).await?;
        Ok(Response::new(internal::CloseOffersToPlayResponse {}))
    }

    async fn cancel_live_offers(
        &self,
        request: Request<internal::CancelLiveOffersRequest>,
    ) -> Reply<internal::CancelLiveOffersResponse> {
        let fields = request.get_ref();
        let starter = self.starter.clone();
        let players = [
            PlayerId::from_request(&fields.black_id)?,
            PlayerId::from_request(&fields.white_id)?,
        ];
        let cancel = move |tx| async move {
            let waiting = store::waiting(&tx, &players).await?;
            starter.cancel_live_offers(&tx, players, waiting).await
        };
        let cancelled = self
            .context
            .database
            .transaction(&players.map(PlayerId::lock_key), cancel)
            .await?;
        self.drop_from_queue(&cancelled).await;
        Ok(Response::new(internal::CancelLiveOffersResponse {}))
    }

    async fn refresh_ratings(
        &self,
        request: Request<internal::RefreshRatingsRequest>,
    ) -> Reply<internal::RefreshRatingsResponse> {
        let fields = request.get_ref();
        let player = PlayerId::from_request(&fields.player_id)?;
        let variant = variant::from_request(fields.variant)?;
        for speed in [Speed::Live, Speed::Slow] {
            let rating = self.context.lookups.rating(player, variant, speed).await?;
            let refresh = move |tx| async move {
                challenges::store::set_rating(&tx, player, variant, speed, rating).await?;
                store::set_rating(&tx, player, variant, speed, rating).await
            };
            self.context
                .database
                .transaction(&[player.lock_key()], refresh)
                .await?;
        }
        Ok(Response::new(internal::RefreshRatingsResponse {}))
    }

    async fn export_matchmaking_records(
        &self,
        request: Request<internal::ExportMatchmakingRecordsRequest>,
    ) -> Reply<internal::ExportMatchmakingRecordsResponse> {
        let page = export::page(
            &self.context.database,
            &crate::tables(),
            request.into_inner().cursor,
        )
        .await?;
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
        self.drop_challenges(player, Some(other)).await?;
        Ok(Response::new(internal::CloseChallengesWithResponse {}))
    }
}
