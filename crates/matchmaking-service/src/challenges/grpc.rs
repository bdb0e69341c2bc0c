use tonic::{Request, Response};
use turnstone_api::v1::{
    self, challenge_service_server::ChallengeService, watch_challenges_response::Event,
};
use turnstone_domain::{ChallengeId, GameId, RequestId, Speed, variant};
use turnstone_rpc::{Caller, PageRequest, Reply, ResponseStream, with_heartbeats};

use super::{Challenges, Proposal, Status, store::waiting_room::Filter};

#[tonic::async_trait]
impl ChallengeService for Challenges {
    async fn create_challenge(
        &self,
        request: Request<v1::CreateChallengeRequest>,
    ) -> Reply<v1::CreateChallengeResponse> {
        let caller = Caller::of(&request)?;
        let fields = request.get_ref();
        let proposal = Proposal::from_request(caller.player, fields)?;
        let request_id = RequestId::from_request(&fields.request_id)?;
        let challenge = self.create(caller.kind, proposal, request_id).await?;
        Ok(Response::new(v1::CreateChallengeResponse {
            challenge: self.present_settled(challenge).await?,
        }))
    }

    async fn create_rematch(
        &self,
        request: Request<v1::CreateRematchRequest>,
    ) -> Reply<v1::CreateRematchResponse> {
        let player = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let game = GameId::from_request(&fields.game_id)?;
        let request_id = RequestId::from_request(&fields.request_id)?;
        let challenge = self.rematch(player, game, request_id).await?;
        Ok(Response::new(v1::CreateRematchResponse {
            challenge: self.present_settled(challenge).await?,
        }))
    }

    async fn accept_challenge(
        &self,
        request: Request<v1::AcceptChallengeRequest>,
    ) -> Reply<v1::AcceptChallengeResponse> {
        let caller = Caller::of(&request)?;
        let id = ChallengeId::from_request(&request.get_ref().challenge_id)?;
        let challenge = self.accept(caller.player, caller.kind, id).await?;
        Ok(Response::new(v1::AcceptChallengeResponse {
            challenge: self.present_settled(challenge).await?,
        }))
    }

    async fn decline_challenge(
        &self,
        request: Request<v1::DeclineChallengeRequest>,
    ) -> Reply<v1::DeclineChallengeResponse> {
        let player = Caller::of(&request)?.player;
        let id = ChallengeId::from_request(&request.get_ref().challenge_id)?;
        let challenge = self.close(player, id, Status::Declined).await?;
        Ok(Response::new(v1::DeclineChallengeResponse {
            challenge: self.present_settled(challenge).await?,
        }))
    }

    async fn cancel_challenge(
        &self,
        request: Request<v1::CancelChallengeRequest>,
    ) -> Reply<v1::CancelChallengeResponse> {
        let player = Caller::of(&request)?.player;
        let id = ChallengeId::from_request(&request.get_ref().challenge_id)?;
        let challenge = self.close(player, id, Status::Cancelled).await?;
        Ok(Response::new(v1::CancelChallengeResponse {
            challenge: self.present_settled(challenge).await?,
        }))
    }

    async fn get_challenge(
        &self,
        request: Request<v1::GetChallengeRequest>,
    ) -> Reply<v1::GetChallengeResponse> {
        let id = ChallengeId::from_request(&request.get_ref().challenge_id)?;
        let challenge = self.get(id, Caller::player_if_any(&request)).await?;
        Ok(Response::new(v1::GetChallengeResponse {
            challenge: self.present_challenges(&[challenge]).await.pop(),
        }))
    }

    async fn list_challenges(
        &self,
        request: Request<v1::ListChallengesRequest>,
    ) -> Reply<v1::ListChallengesResponse> {
        let player = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let scope = format!("challenges {player}");
        let page = PageRequest::new(fields.page_size, &fields.page_token, scope)?;
        let page = self.page_of_challenges(player, page).await?;
        Ok(Response::new(v1::ListChallengesResponse {
            challenges: self.present_challenges(&page.items).await,
            next_page_token: page.next_page_token,
        }))
    }

    type WatchChallengesStream = ResponseStream<v1::WatchChallengesResponse>;

    async fn watch_challenges(
        &self,
        request: Request<v1::WatchChallengesRequest>,
    ) -> Reply<Self::WatchChallengesStream> {
        let events = self.clone().challenge_events(Caller::of(&request)?.player);
        let heartbeat = Event::Heartbeat(v1::Heartbeat {});
        Ok(Response::new(with_heartbeats(events, heartbeat, |e| {
            v1::WatchChallengesResponse { event: Some(e) }
        })))
    }

    async fn list_open_challenges(
        &self,
        request: Request<v1::ListOpenChallengesRequest>,
    ) -> Reply<v1::ListOpenChallengesResponse> {
        let fields = request.get_ref();
        let filter = Filter {
            variant: variant::from_filter(fields.variant)?,
            speed: Speed::from_filter(fields.speed)?,
            rated: fields.rated,
            acceptable_by: fields
                .acceptable_only
                .then(|| Caller::of(&request).map(|caller| (caller.player, caller.kind)))
                .transpose()?,
        };
        let scope = format!("waiting room {filter:?}");
        let page = PageRequest::new(fields.page_size, &fields.page_token, scope)?;
        let viewer = Caller::player_if_any(&request);
        let page = self.waiting_room(viewer, filter, page).await?;
        Ok(Response::new(v1::ListOpenChallengesResponse {
            challenges: self.present_challenges(&page.items).await,
            next_page_token: page.next_page_token,
        }))
    }
}
