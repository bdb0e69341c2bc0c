use turnstone_api::v1::{self};
use turnstone_domain::{LadderId, PlayerId, RequestId, text};
use turnstone_peers::Names;
use turnstone_rpc::{Cursor, PageRequest, services::ladder_service::*};

use super::{
    Ladder, Ladders,
    store::{
        games::{self, LadderGame},
        history, ladders,
    },
};

fn event_message(event: history::RankEvent, games: &[LadderGame], names: &Names) -> v1::RankEvent {
    let game = games.iter().find(|game| Some(game.id) == event.game_id);
    v1::RankEvent {
        challenger: game.map(|game| names.player(game.challenger_id)),
        defender: game.map(|game| names.player(game.defender_id)),
        kind: event.kind.into(),
        rank: event.rank,
        game_id: event.game_id.map(|id| id.to_string()).unwrap_or_default(),
        create_time: Some(event.created_at.into()),
    }
}

impl LadderService for Ladders {
    async fn list_ladders(&self, request: ListLadders) -> Reply<ListLadders> {
        let viewer = request.viewer();
        let mut ladders = Vec::new();
        let settings = self.standing.site.settings().await;
        let mut all = ladders::all(&self.database).await?;
        all.retain(|ladder| settings.offers(ladder.variant));
        for ladder in all {
            ladders.push(self.present(ladder, viewer).await?);
        }
        Ok(v1::ListLaddersResponse { ladders })
    }

    async fn create_ladder(&self, request: CreateLadder) -> Reply<CreateLadder> {
        let by = request.principal()?;
        let ladder = Ladder::from_request(&request)?;
        self.standing.site.require_offered(ladder.variant).await?;
        let request_id = RequestId::from_request(&request.request_id)?;
        let ladder = self.create(by, ladder, request_id).await?;
        Ok(v1::CreateLadderResponse {
            ladder: Some(self.present(ladder, request.viewer()).await?),
        })
    }

    async fn join_ladder(&self, request: JoinLadder) -> Reply<JoinLadder> {
        let by = request.principal()?;
        let (player, kind) = self.directory.acting_player(by, &request.player_id).await?;
        let ladder = self.named(request.variant, &request.ladder_id).await?;
        self.standing.site.require_offered(ladder.variant).await?;
        ladder.entrants.admit(kind, "ladder")?;
        let rank = self.join(ladder, player, by).await?;
        Ok(v1::JoinLadderResponse { rank })
    }

    async fn leave_ladder(&self, request: LeaveLadder) -> Reply<LeaveLadder> {
        let by = request.principal()?;
        let (player, _) = self.directory.acting_player(by, &request.player_id).await?;
        let ladder = self.named(request.variant, &request.ladder_id).await?;
        self.leave(ladder, player, Some(by)).await
    }

    async fn remove_from_ladder(&self, request: RemoveFromLadder) -> Reply<RemoveFromLadder> {
        let admin = request.principal()?.actor();
        let ladder =
            ladders::by_id(&self.database, LadderId::from_request(&request.ladder_id)?).await?;
        let player = PlayerId::from_request(&request.player_id)?;
        self.directory.refuse_unknown(player).await?;
        self.remove(ladder, player, admin, text::reason(&request.reason)?)
            .await
    }

    async fn list_rungs(&self, request: ListRungs) -> Reply<ListRungs> {
        let viewer = request.viewer();
        let ladder = self.named(request.variant, &request.ladder_id).await?;
        let list = format!("rungs {}", ladder.id);
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        let near = PlayerId::from_optional(&request.near_player_id)?;
        let page = self.page_of_rungs(&ladder, near, page).await?;
        Ok(v1::ListRungsResponse {
            rungs: self.present_rungs(&ladder, &page.items, viewer).await?,
            next_page_token: page.next_page_token,
        })
    }

    async fn challenge_rung(&self, request: ChallengeRung) -> Reply<ChallengeRung> {
        let by = request.principal()?;
        let (player, _) = self.directory.acting_player(by, &request.player_id).await?;
        let ladder = self.named(request.variant, &request.ladder_id).await?;
        self.standing.site.require_offered(ladder.variant).await?;
        let opponent = PlayerId::from_request(&request.opponent_id)?;
        let request_id = RequestId::from_request(&request.request_id)?;
        self.directory.refuse_unknown(opponent).await?;
        let game = self
            .challenge(ladder, by, player, opponent, request_id)
            .await?;
        Ok(v1::ChallengeRungResponse {
            game_id: game.to_string(),
        })
    }

    async fn list_rank_events(&self, request: ListRankEvents) -> Reply<ListRankEvents> {
        let player = request.named_player(&request.player_id)?;
        let ladder = self.named(request.variant, &request.ladder_id).await?;
        let list = format!("ranks {} {player}", ladder.id);
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        let before = page.before_key();
        let events =
            history::events(&self.database, ladder.id, player, before, page.limit()).await?;
        if events.is_empty() {
            self.directory.refuse_unknown(player).await?;
        }
        let page = page.finish(events, |event| Cursor::new(0, event.number, player));
        let ids: Vec<_> = page
            .items
            .iter()
            .filter_map(|event| event.game_id)
            .collect();
        let games = games::by_ids(&self.database, &ids).await?;
        let players: Vec<_> = games
            .iter()
            .flat_map(|game| [game.challenger_id, game.defender_id])
            .collect();
        let names = self.directory.names(players).await;
        Ok(page
            .map(|event| event_message(event, &games, &names))
            .into())
    }
}
