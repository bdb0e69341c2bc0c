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

    /// A refusal does not hold for a repeat, which gets its first result.
    pub(super) async fn require_allowed(&self, proposal: Proposal) -> Result<()> {
        let variant = proposal.start.variant();
        self.standing.site.require_offered(variant).await?;
        let Some(opponent) = proposal.opponent else {
            return Ok(());
        };
        let directory = &self.directory;
        directory
            .check_contact(proposal.challenger, opponent, false)
            .await?;
        let games = &directory.facts(opponent).await?.challenge_variants;
        if proposal.rematch_of.is_none() && !variant::is_listed(variant, games) {
            let sentence = format!("This player takes no challenges to {variant}.");
            return ErrorReason::PlayerUnavailable.refuse(sentence);
        }
        Ok(())
    }

    pub(super) async fn create(
        &self,
        kind: PlayerKind,
        mut proposal: Proposal,
        request_id: Option<RequestId>,
    ) -> Result<Challenge> {
        let allowed = self.require_allowed(proposal).await;
        proposal.allows_bots |= kind == PlayerKind::Bot;
        let opponents_kind = match proposal.opponent {
            Some(opponent) => Some(self.directory.kind(opponent).await?),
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
            allowed.and(capacity)?;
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
