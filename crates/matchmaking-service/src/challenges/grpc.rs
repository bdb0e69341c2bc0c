use tonic::{Request, Response};
use turnstone_api::v1::{
    self, challenge_service_server::ChallengeService, watch_challenges_response::Event,
};
use turnstone_domain::{ChallengeId, GameId, RequestId, Speed, variant};
use turnstone_rpc::{Caller, PageRequest, Reply, ResponseStream, with_heartbeats};

use super::{Proposal, Status, store, waiting_room::Filter};
use crate::Matchmaker;

#[tonic::async_trait]
impl ChallengeService for Matchmaker {
    async fn create_challenge(
        &self,
        request: Request<v1::CreateChallengeRequest>,
    ) -> Reply<v1::CreateChallengeResponse> {
        let player = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let challenge = self
            .challenge(
                Caller::of(&request)?.kind,
                Proposal::from_request(player, fields)?,
                RequestId::from_request(&fields.request_id)?,
            )
            .await?;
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
        let challenge = self
            .rematch(
                player,
                GameId::from_request(&fields.game_id)?,
                RequestId::from_request(&fields.request_id)?,
            )
            .await?;
        Ok(Response::new(v1::CreateRematchResponse {
            challenge: self.present_settled(challenge).await?,
        }))
    }

    async fn accept_challenge(
        &self,
        request: Request<v1::AcceptChallengeRequest>,
    ) -> Reply<v1::AcceptChallengeResponse> {
        let player = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let challenge = self
            .accept_challenge(
                player,
                Caller::of(&request)?.kind,
                ChallengeId::from_request(&fields.challenge_id)?,
            )
            .await?;
        Ok(Response::new(v1::AcceptChallengeResponse {
            challenge: self.present_settled(challenge).await?,
        }))
    }

    async fn decline_challenge(
        &self,
        request: Request<v1::DeclineChallengeRequest>,
    ) -> Reply<v1::DeclineChallengeResponse> {
        let player = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let challenge = self
            .drop_challenge(
                player,
                ChallengeId::from_request(&fields.challenge_id)?,
                Status::Declined,
            )
            .await?;
        Ok(Response::new(v1::DeclineChallengeResponse {
            challenge: self.present_settled(challenge).await?,
        }))
    }

    async fn cancel_challenge(
        &self,
        request: Request<v1::CancelChallengeRequest>,
    ) -> Reply<v1::CancelChallengeResponse> {
        let player = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let challenge = self
            .drop_challenge(
                player,
                ChallengeId::from_request(&fields.challenge_id)?,
                Status::Cancelled,
            )
            .await?;
        Ok(Response::new(v1::CancelChallengeResponse {
            challenge: self.present_settled(challenge).await?,
        }))
    }

    async fn get_challenge(
        &self,
        request: Request<v1::GetChallengeRequest>,
    ) -> Reply<v1::GetChallengeResponse> {
        let challenge = store::challenge(
            &self.context.database,
            ChallengeId::from_request(&request.get_ref().challenge_id)?,
        )
        .await?;
        let reader = Caller::player_if_any(&request);
        challenge.refuse_as_reader(reader)?;
        if let Some(reader) = reader.filter(|_| challenge.opponent().is_none()) {
            self.refuse_if_either_ignores(&challenge, reader).await?;
        }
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
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("challenges {player}"),
        )?;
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
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("waiting room {filter:?}"),
        )?;
        let mut page = self.waiting_room(filter, page).await?;
        if let Some(viewer) = Caller::player_if_any(&request) {
            let makers: Vec<_> = page
                .items
                .iter()
                .map(|challenge| challenge.proposal.challenger)
                .collect();
            let ignored = self
                .context
                .lookups
                .ignored_either_way(viewer, Some(&makers))
                .await?;
            page.items
                .retain(|challenge| !ignored.contains(&challenge.proposal.challenger));
        }
        Ok(Response::new(v1::ListOpenChallengesResponse {
            challenges: self.present_challenges(&page.items).await,
            next_page_token: page.next_page_token,
        }))
    }
}
