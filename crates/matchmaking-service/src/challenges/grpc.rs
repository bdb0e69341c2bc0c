use turnstone_api::v1;
use turnstone_domain::{ChallengeId, GameId, RequestId, Speed, variant};
use turnstone_rpc::{PageRequest, services::challenge_service::*, with_heartbeats};

use super::{Challenges, Proposal, Status, store::waiting_room::Filter};

impl ChallengeService for Challenges {
    async fn create_challenge(&self, request: CreateChallenge) -> Reply<CreateChallenge> {
        let caller = request.caller()?;
        let proposal = Proposal::from_request(caller.player, &request)?;
        let request_id = RequestId::from_request(&request.request_id)?;
        let challenge = self.create(caller.kind, proposal, request_id).await?;
        Ok(v1::CreateChallengeResponse {
            challenge: self.present_settled(challenge).await?,
        })
    }

    async fn create_rematch(&self, request: CreateRematch) -> Reply<CreateRematch> {
        let player = request.player()?;
        let game = GameId::from_request(&request.game_id)?;
        let request_id = RequestId::from_request(&request.request_id)?;
        let challenge = self.rematch(player, game, request_id).await?;
        Ok(v1::CreateRematchResponse {
            challenge: self.present_settled(challenge).await?,
        })
    }

    async fn accept_challenge(&self, request: AcceptChallenge) -> Reply<AcceptChallenge> {
        let caller = request.caller()?;
        let id = ChallengeId::from_request(&request.challenge_id)?;
        let challenge = self.accept(caller.player, caller.kind, id).await?;
        Ok(v1::AcceptChallengeResponse {
            challenge: self.present_settled(challenge).await?,
        })
    }

    async fn decline_challenge(&self, request: DeclineChallenge) -> Reply<DeclineChallenge> {
        let player = request.player()?;
        let id = ChallengeId::from_request(&request.challenge_id)?;
        let challenge = self.close(player, id, Status::Declined).await?;
        Ok(v1::DeclineChallengeResponse {
            challenge: self.present_settled(challenge).await?,
        })
    }

    async fn cancel_challenge(&self, request: CancelChallenge) -> Reply<CancelChallenge> {
        let player = request.player()?;
        let id = ChallengeId::from_request(&request.challenge_id)?;
        let challenge = self.close(player, id, Status::Cancelled).await?;
        Ok(v1::CancelChallengeResponse {
            challenge: self.present_settled(challenge).await?,
        })
    }

    async fn get_challenge(&self, request: GetChallenge) -> Reply<GetChallenge> {
        let id = ChallengeId::from_request(&request.challenge_id)?;
        let challenge = self.get(id, request.viewer()).await?;
        Ok(v1::GetChallengeResponse {
            challenge: self.present_challenges(&[challenge]).await.pop(),
        })
    }

    async fn list_challenges(&self, request: ListChallenges) -> Reply<ListChallenges> {
        let player = request.player()?;
        let scope = format!("challenges {player}");
        let page = PageRequest::new(request.page_size, &request.page_token, scope)?;
        let page = self.page_of_challenges(player, page).await?;
        Ok(v1::ListChallengesResponse {
            challenges: self.present_challenges(&page.items).await,
            next_page_token: page.next_page_token,
        })
    }

    async fn watch_challenges(&self, request: WatchChallenges) -> Reply<WatchChallenges> {
        let events = self.clone().challenge_events(request.player()?);
        Ok(with_heartbeats(events))
    }

    async fn list_open_challenges(&self, request: ListOpenChallenges) -> Reply<ListOpenChallenges> {
        let filter = Filter {
            variant: variant::from_filter(request.variant)?,
            speed: Speed::from_filter(request.speed)?,
            rated: request.rated,
            acceptable_by: request
                .acceptable_only
                .then(|| request.caller().map(|caller| (caller.player, caller.kind)))
                .transpose()?,
        };
        let scope = format!("waiting room {filter:?}");
        let page = PageRequest::new(request.page_size, &request.page_token, scope)?;
        let viewer = request.viewer();
        let page = self.waiting_room(viewer, filter, page).await?;
        Ok(v1::ListOpenChallengesResponse {
            challenges: self.present_challenges(&page.items).await,
            next_page_token: page.next_page_token,
        })
    }
}
