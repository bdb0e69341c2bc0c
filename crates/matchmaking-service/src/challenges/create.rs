//! Making a challenge, within the limits.

use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{PlayerId, PlayerKind, Refuse, RequestId, Result, variant};
use turnstone_peers::Way;
use turnstone_storage::Transaction;

use super::{Challenge, Challenges, Proposal, store};

const MOST_MADE: i32 = 50;
const MOST_TO_ONE_PLAYER: i32 = 10;
const MOST_RECEIVED: i32 = 200;

impl Challenges {
    /// The challenge as it would be stored, and whether its maker has room for another game.
    pub(super) async fn draft(&self, proposal: Proposal) -> (Challenge, Result<()>) {
        let player = proposal.challenger;
        let (rating, capacity) = tokio::join!(
            self.rating(player, proposal),
            self.standing
                .require_room_against(player, proposal.opponent)
        );
        let challenge = Challenge::new(proposal, rating.unwrap_or(0), self.clock.now());
        (challenge, capacity)
    }

    pub(super) async fn create(
        &self,
        kind: PlayerKind,
        mut proposal: Proposal,
        request_id: Option<RequestId>,
    ) -> Result<Challenge> {
        self.standing
            .site
            .require_offered(proposal.start.variant())
            .await?;
        proposal.allows_bots |= kind == PlayerKind::Bot;
        let opponents_kind = match proposal.opponent {
            Some(opponent) => {
                self.directory
                    .check_contact(proposal.challenger, opponent, false)
                    .await?;
                let games = &self.directory.facts(opponent).await?.challenge_variants;
                if !variant::is_listed(proposal.start.variant(), games) {
                    let sentence = format!(
                        "This player takes no challenges to {}.",
                        proposal.start.variant()
                    );
                    return ErrorReason::PlayerUnavailable.refuse(sentence);
                }
                Some(self.directory.kind(opponent).await?)
            }
            None => None,
        };
        let are_bots = [Some(kind), opponents_kind] == [Some(PlayerKind::Bot); 2];
        proposal.time_control.for_players(are_bots)?;
        proposal.rated &= kind.can_be_rated_against(opponents_kind.unwrap_or(kind));
        let (challenge, capacity) = self.draft(proposal).await;
        let challenges = self.clone();
        let create = move |tx| async move {
            if let Some(first) = repeated(&tx, proposal, request_id.clone()).await? {
                return Ok(first);
            }
            capacity?;
            challenges.add(&tx, challenge, request_id).await
        };
        self.database.transaction(&challenge.locks(), create).await
    }

    pub(super) async fn add(
        &self,
        tx: &Transaction,
        challenge: Challenge,
        request_id: Option<RequestId>,
    ) -> Result<Challenge> {
        refuse_too_many(tx, challenge.proposal).await?;
        store::insert(tx, &challenge, request_id).await?;
        tx.after_commit(self.watchers.announcement(&challenge));
        Ok(challenge)
    }

    /// No limit refuses it, since the friend has been promised it.
    pub async fn create_for_friend(
        &self,
        inviter: PlayerId,
        friend: PlayerId,
        variant: i32,
    ) -> Result<()> {
        let standing = self.standing.of(Way::Invitation, inviter, Some(friend));
        if standing.await?.restriction.is_some() {
            return Ok(());
        }
        let proposal = Proposal::from_request(
            inviter,
            &v1::CreateChallengeRequest {
                opponent_id: friend.to_string(),
                variant,
                ..Default::default()
            },
        )?;
        if !self
            .standing
            .site
            .settings()
            .await
            .offers(proposal.start.variant())
        {
            return Ok(());
        }
        let request_id = RequestId::from_request(&format!("invitation of {friend}"))?;
        let (challenge, _) = self.draft(proposal).await;
        let announce = self.watchers.announcement(&challenge);
        let create = move |tx| async move {
            if store::requested(&tx, inviter, request_id.clone())
                .await?
                .is_none()
            {
                store::insert(&tx, &challenge, request_id).await?;
                tx.after_commit(announce);
            }
            Ok(())
        };
        self.database.transaction(&challenge.locks(), create).await
    }
}

/// What an earlier copy of this request made.
pub(super) async fn repeated(
    tx: &Transaction,
    proposal: Proposal,
    request_id: Option<RequestId>,
) -> Result<Option<Challenge>> {
    match store::requested(tx, proposal.challenger, request_id).await? {
        Some(first) if first.proposal != proposal => Err(RequestId::reused()),
        first => Ok(first),
    }
}

async fn refuse_too_many(tx: &Transaction, proposal: Proposal) -> Result<()> {
    let pending = store::count_pending(tx, proposal).await?;
    let sentence = if pending.made >= MOST_MADE {
        format!("You have {MOST_MADE} pending challenges. Cancel one first.")
    } else if pending.made_to_opponent >= MOST_TO_ONE_PLAYER {
        format!(
            "You have {MOST_TO_ONE_PLAYER} pending challenges to this player. Wait for an answer."
        )
    } else if pending.received_by_opponent >= MOST_RECEIVED {
        "This player has too many challenges to answer. Try again later.".to_owned()
    } else {
        return Ok(());
    };
    ErrorReason::TooManyChallenges.refuse(sentence)
}
