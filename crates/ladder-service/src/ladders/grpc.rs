use tonic::{Request, Response};
use turnstone_api::v1::{self, RankEventKind, ladder_service_server::LadderService};
use turnstone_domain::{PlayerId, RequestId};
use turnstone_rpc::{Caller, Cursor, PageRequest, Reply};

use super::{
    Change, Ladder, Ladders,
    store::{history, ladders},
};

fn event_message(event: history::RankEvent) -> v1::RankEvent {
    let kind = RankEventKind::from_str_name(&event.kind).unwrap_or_default();
    v1::RankEvent {
        kind: kind.into(),
        rank: event.rank,
        game_id: event.game_id.unwrap_or_default(),
        create_time: Some(event.created_at.into()),
    }
}

#[tonic::async_trait]
impl LadderService for Ladders {
    async fn list_ladders(
        &self,
        request: Request<v1::ListLaddersRequest>,
    ) -> Reply<v1::ListLaddersResponse> {
        let viewer = Caller::player_if_any(&request);
        let mut ladders = Vec::new();
        for ladder in ladders::all(&self.database).await? {
            ladders.push(self.present(ladder, viewer).await?);
        }
        Ok(Response::new(v1::ListLaddersResponse { ladders }))
    }

    async fn create_ladder(
        &self,
        request: Request<v1::CreateLadderRequest>,
    ) -> Reply<v1::CreateLadderResponse> {
        let admin = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let ladder = Ladder::from_request(fields)?;
        let request_id = RequestId::from_request(&fields.request_id)?;
        let ladder = self.create(admin, ladder, request_id).await?;
        Ok(Response::new(v1::CreateLadderResponse {
            ladder: Some(self.present(ladder, Some(admin)).await?),
        }))
    }

    async fn join_ladder(
        &self,
        request: Request<v1::JoinLadderRequest>,
    ) -> Reply<v1::JoinLadderResponse> {
        Caller::of(&request)?.kind.require_human("Ladders")?;
        let player = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let ladder = self.named(fields.variant, &fields.ladder_id).await?;
        let join = move |change: Change| async move { change.join(player).await };
        let rank = self.change(ladder, join).await?;
        Ok(Response::new(v1::JoinLadderResponse { rank }))
    }

    async fn leave_ladder(
        &self,
        request: Request<v1::LeaveLadderRequest>,
    ) -> Reply<v1::LeaveLadderResponse> {
        let player = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let ladder = self.named(fields.variant, &fields.ladder_id).await?;
        self.leave(ladder, player).await?;
        Ok(Response::new(v1::LeaveLadderResponse {}))
    }

    async fn list_rungs(
        &self,
        request: Request<v1::ListRungsRequest>,
    ) -> Reply<v1::ListRungsResponse> {
        let viewer = Caller::player_if_any(&request);
        let fields = request.get_ref();
        let ladder = self.named(fields.variant, &fields.ladder_id).await?;
        let list = format!("rungs {}", ladder.id);
        let page = PageRequest::new(fields.page_size, &fields.page_token, list)?;
        let near = PlayerId::from_optional(&fields.near_player_id)?;
        let page = self.page_of_rungs(&ladder, near, page).await?;
        Ok(Response::new(v1::ListRungsResponse {
            rungs: self.present_rungs(&ladder, &page.items, viewer).await?,
            next_page_token: page.next_page_token,
        }))
    }

    async fn challenge_rung(
        &self,
        request: Request<v1::ChallengeRungRequest>,
    ) -> Reply<v1::ChallengeRungResponse> {
        let player = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let ladder = self.named(fields.variant, &fields.ladder_id).await?;
        let opponent = PlayerId::from_request(&fields.opponent_id)?;
        let request_id = RequestId::from_request(&fields.request_id)?;
        self.directory.refuse_unknown(opponent).await?;
        let game = self.challenge(ladder, player, opponent, request_id).await?;
        Ok(Response::new(v1::ChallengeRungResponse {
            game_id: game.to_string(),
        }))
    }

    async fn list_rank_events(
        &self,
        request: Request<v1::ListRankEventsRequest>,
    ) -> Reply<v1::ListRankEventsResponse> {
        let fields = request.get_ref();
        let player = Caller::or_named(&request, &fields.player_id)?;
        let ladder = self.named(fields.variant, &fields.ladder_id).await?;
        let list = format!("ranks {} {player}", ladder.id);
        let page = PageRequest::new(fields.page_size, &fields.page_token, list)?;
        let before = page.before_key();
        let events =
            history::events(&self.database, ladder.id, player, before, page.limit()).await?;
        if events.is_empty() {
            self.directory.refuse_unknown(player).await?;
        }
        let page = page.finish(events, |event| Cursor::new(0, event.number, player));
        Ok(Response::new(v1::ListRankEventsResponse {
            events: page.items.into_iter().map(event_message).collect(),
            next_page_token: page.next_page_token,
        }))
    }
}
