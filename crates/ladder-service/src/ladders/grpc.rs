use tonic::{Request, Response};
use turnstone_api::{
    internal::v1::{self as internal, ladder_internal_service_server::LadderInternalService},
    v1::{self, RankEventKind, ladder_service_server::LadderService},
};
use turnstone_domain::{GameId, PlayerId, RequestId};
use turnstone_peers::export;
use turnstone_rpc::{Caller, Cursor, PageRequest, Reply};

use super::{
    Ladders, games, history,
    ladder::{self, Settings},
};

#[tonic::async_trait]
impl LadderService for Ladders {
    async fn list_ladders(
        &self,
        request: Request<v1::ListLaddersRequest>,
    ) -> Reply<v1::ListLaddersResponse> {
        let mut ladders = Vec::new();
        for ladder in ladder::all(&self.context.database).await? {
            ladders.push(
                self.present(ladder, Caller::player_if_any(&request))
                    .await?,
            );
        }
        Ok(Response::new(v1::ListLaddersResponse { ladders }))
    }

    async fn create_ladder(
        &self,
        request: Request<v1::CreateLadderRequest>,
    ) -> Reply<v1::CreateLadderResponse> {
        let admin = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let settings = Settings::from_request(fields)?;
        let request_id = RequestId::from_request(&fields.request_id)?;
        let ladder = ladder::create(
            &self.context.database,
            self.outbox.clone(),
            admin,
            settings,
            request_id,
        )
        .await?;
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
        let ladder =
            ladder::named(&self.context.database, fields.variant, &fields.ladder_id).await?;
        let rank = self
            .change(
                ladder,
                move |change| async move { change.join(player).await },
            )
            .await?;
        Ok(Response::new(v1::JoinLadderResponse { rank }))
    }

    async fn leave_ladder(
        &self,
        request: Request<v1::LeaveLadderRequest>,
    ) -> Reply<v1::LeaveLadderResponse> {
        let player = Caller::of(&request)?.player;
        let fields = request.get_ref();
        let ladder =
            ladder::named(&self.context.database, fields.variant, &fields.ladder_id).await?;
        self.change(ladder, move |change| async move {
            change.remove(player, RankEventKind::Left, None).await
        })
        .await?;
        Ok(Response::new(v1::LeaveLadderResponse {}))
    }

    async fn list_rungs(
        &self,
        request: Request<v1::ListRungsRequest>,
    ) -> Reply<v1::ListRungsResponse> {
        let viewer = Caller::player_if_any(&request);
        let fields = request.get_ref();
        let ladder =
            ladder::named(&self.context.database, fields.variant, &fields.ladder_id).await?;
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("rungs {}", ladder.id),
        )?;
        let page = self
            .page_of_rungs(
                &ladder,
                PlayerId::from_optional(&fields.near_player_id)?,
                page,
            )
            .await?;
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
        let ladder =
            ladder::named(&self.context.database, fields.variant, &fields.ladder_id).await?;
        let opponent = PlayerId::from_request(&fields.opponent_id)?;
        let request_id = RequestId::from_request(&fields.request_id)?;
        self.context.directory.refuse_unknown(opponent).await?;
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
        let ladder =
            ladder::named(&self.context.database, fields.variant, &fields.ladder_id).await?;
        let page = PageRequest::new(
            fields.page_size,
            &fields.page_token,
            format!("ranks {} {player}", ladder.id),
        )?;
        let before = page.before_key();
        let events = history::events(
            &self.context.database,
            ladder.id,
            player,
            before,
            page.limit(),
        )
        .await?;
        if events.is_empty() {
            self.context.directory.refuse_unknown(player).await?;
        }
        let page = page.finish(events, |(number, _)| Cursor::new(0, *number, player));
        Ok(Response::new(v1::ListRankEventsResponse {
            events: page.items.into_iter().map(|(_, event)| event).collect(),
            next_page_token: page.next_page_token,
        }))
    }
}

#[tonic::async_trait]
impl LadderInternalService for Ladders {
    async fn close_rungs(
        &self,
        request: Request<internal::CloseRungsRequest>,
    ) -> Reply<internal::CloseRungsResponse> {
        let player = PlayerId::from_request(&request.get_ref().player_id)?;
        for id in super::rungs::ladders_of(&self.context.database, player).await? {
            let ladder = ladder::by_id(&self.context.database, id).await?;
            self.change(ladder, move |change| async move {
                change.remove(player, RankEventKind::Left, None).await
            })
            .await?;
        }
        Ok(Response::new(internal::CloseRungsResponse {}))
    }

    async fn export_ladder_records(
        &self,
        request: Request<internal::ExportLadderRecordsRequest>,
    ) -> Reply<internal::ExportLadderRecordsResponse> {
        let page = export::page(
            &self.context.database,
            &crate::tables(),
            request.into_inner().cursor,
        )
        .await?;
        Ok(Response::new(internal::ExportLadderRecordsResponse {
            page,
        }))
    }

    async fn report_ladder_result(
        &self,
        request: Request<internal::ReportLadderResultRequest>,
    ) -> Reply<internal::ReportLadderResultResponse> {
        let result = request.into_inner().result.unwrap_or_default();
        let database = &self.context.database;
        let winner = result.winner().to_rules();
        let game = games::game(database, GameId::from_request(&result.game_id)?).await?;
        let ladder = ladder::by_id(database, game.ladder).await?;
        self.change(ladder, move |change| async move {
            change.count_result(game.id, winner, result.timed_out).await
        })
        .await?;
        Ok(Response::new(internal::ReportLadderResultResponse {}))
    }
}
