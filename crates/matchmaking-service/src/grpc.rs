//! What other services ask of this one.

use turnstone_api::internal::v1::{self as internal};
use turnstone_domain::{GameId, PlayerId, Timestamp, variant};
use turnstone_peers::Tables;
use turnstone_rpc::services::matchmaking_internal_service::*;

use crate::{aborts::Aborts, challenges::Challenges, offers::Offers};

pub struct Internal {
    pub tables: Tables,
    pub aborts: Aborts,
    pub challenges: Challenges,
    pub offers: Offers,
}

impl MatchmakingInternalService for Internal {
    async fn report_abort(&self, request: ReportAbort) -> Reply<ReportAbort> {
        let black = PlayerId::from_request(&request.black_id)?;
        let white = PlayerId::from_request(&request.white_id)?;
        let leaver = PlayerId::from_request(&request.leaver_id)?;
        let game = GameId::from_request(&request.game_id)?;
        let ended_at = request.end_time.map(Timestamp::from);
        self.aborts
            .record(game, [black, white], leaver, ended_at)
            .await
    }

    async fn challenge_friend(&self, request: ChallengeFriend) -> Reply<ChallengeFriend> {
        let inviter = PlayerId::from_request(&request.inviter_id)?;
        let friend = PlayerId::from_request(&request.friend_id)?;
        self.challenges
            .create_for_friend(inviter, friend, request.variant)
            .await
    }

    async fn close_offers_to_play(&self, request: CloseOffersToPlay) -> Reply<CloseOffersToPlay> {
        let player = PlayerId::from_request(&request.player_id)?;
        self.offers.close_all(player).await?;
        if request.account_closed {
            self.tables.erase(player).await?;
        }
        Ok(())
    }

    async fn cancel_live_offers(&self, request: CancelLiveOffers) -> Reply<CancelLiveOffers> {
        let black = PlayerId::from_request(&request.black_id)?;
        let white = PlayerId::from_request(&request.white_id)?;
        self.offers.cancel_live([black, white]).await
    }

    async fn refresh_ratings(&self, request: RefreshRatings) -> Reply<RefreshRatings> {
        let player = PlayerId::from_request(&request.player_id)?;
        let variant = variant::from_request(request.variant)?;
        self.offers.refresh_ratings(player, variant).await
    }

    async fn export_matchmaking_records(
        &self,
        request: ExportMatchmakingRecords,
    ) -> Reply<ExportMatchmakingRecords> {
        let page = self.tables.export(request.into_inner().cursor).await?;
        Ok(internal::ExportMatchmakingRecordsResponse { page })
    }

    async fn close_challenges_with(
        &self,
        request: CloseChallengesWith,
    ) -> Reply<CloseChallengesWith> {
        let player = PlayerId::from_request(&request.player_id)?;
        let other = PlayerId::from_request(&request.other_id)?;
        self.challenges.close_all(player, Some(other)).await
    }
}
