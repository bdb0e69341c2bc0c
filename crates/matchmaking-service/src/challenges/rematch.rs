use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{GameId, PlayerId, Refuse, RequestId, Result};
use turnstone_peers::get_game;

use super::{Challenge, Challenges, Proposal, Status, create::repeated, store};

impl Challenges {
    /// A game has one rematch, even when both players ask at once.
    pub(super) async fn rematch(
        &self,
        player: PlayerId,
        game: GameId,
        request_id: Option<RequestId>,
    ) -> Result<Challenge> {
        let played = get_game(&self.mesh, game).await?;
        let proposal = Proposal {
            rematch_of: Some(game),
            ..swapped(player, played)?
        };
        let allowed = self.require_allowed(proposal).await;
        let opponent = proposal.opponent.ok_or_else(PlayerId::not_found)?;
        let speed = proposal.time_control.speed();
        let reservation = self
            .standing
            .reserve(turnstone_peers::Way::Matchmaking, [player, opponent], speed)
            .await?;
        let (draft, capacity) = self.draft(proposal).await;
        let challenges = self.clone();
        let ask = move |tx| async move {
            let earlier = match repeated(&tx, proposal, request_id.clone()).await? {
                Some(first) => Some(first),
                None => {
                    allowed?;
                    store::rematch(&tx, game, draft.created_at).await?
                }
            };
            match earlier {
                Some(theirs)
                    if theirs.status == Status::Pending && theirs.proposal.challenger != player =>
                {
                    challenges
                        .take(&tx, theirs.id, &reservation, theirs.proposal.rated)
                        .await
                }
                Some(earlier) => Ok((earlier, Vec::new())),
                None => {
                    capacity?;
                    Ok((challenges.add(&tx, draft, request_id).await?, Vec::new()))
                }
            }
        };
        let (challenge, cancelled) = self.database.transaction(&draft.locks(), ask).await?;
        self.tickets.drop_from_queue(&cancelled).await;
        Ok(challenge)
    }
}

fn swapped(player: PlayerId, game: v1::Game) -> Result<Proposal> {
    let [black, white] = [game.black, game.white].map(|side| side.unwrap_or_default().id);
    let (opponent_id, color) = match player.to_string() {
        own if own == black => (white, v1::Color::White),
        own if own == white => (black, v1::Color::Black),
        _ => {
            return ErrorReason::NotYourGame.refuse("You were not a player in this game.");
        }
    };
    if game.outcome.is_none() {
        return ErrorReason::GameRunning.refuse("Finish this game before asking for a rematch.");
    }
    let request = v1::CreateChallengeRequest {
        opponent_id,
        variant: game.variant,
        time_control: game.time_control,
        rated: game.rated,
        color: color.into(),
        start_position: game.start_position,
        ..Default::default()
    };
    Proposal::from_request(player, &request)
}
