//! What players do with challenges. Each change holds the locks of the players that it concerns.

mod challenge;
mod grpc;
mod present;
mod rematch;
pub mod store;
mod waiting_room;

use turnstone_api::v1::{self, ErrorReason};
use turnstone_domain::{
    ChallengeId, Error, GameId, PlayerId, PlayerKind, RequestId, Result, Speed,
};
use turnstone_peers::{Capacity, NewGame, Restriction, Way};
use turnstone_storage::{Lockable, Transaction};

use crate::{Matchmaker, ticket::Ticket};
pub use challenge::Challenge;
use challenge::{Proposal, Status};
pub use present::RECENT;

const MOST_MADE: usize = 50;
const MOST_TO_ONE_PLAYER: usize = 10;
const MOST_RECEIVED: usize = 200;

impl Matchmaker {
    /// The challenge as it would be stored, and whether its maker has room for another game.
    async fn draft(&self, proposal: Proposal) -> (Challenge, Result<()>) {
        let player = proposal.challenger;
        let rating = self.context.lookups.rating(
            player,
            proposal.start.variant(),
            proposal.time_control.speed(),
        );
        let (rating, capacity) = tokio::join!(
            rating,
            self.context.standing.require(Way::Matchmaking, player)
        );
        (
            Challenge::new(proposal, rating.unwrap_or(0), self.context.clock.now()),
            capacity,
        )
    }

    async fn challenge(
        &self,
        kind: PlayerKind,
        mut proposal: Proposal,
        request_id: Option<RequestId>,
    ) -> Result<Challenge> {
        proposal.allows_bots |= kind == PlayerKind::Bot;
        proposal.rated &= kind.can_be_rated_against(match proposal.opponent {
            Some(opponent) => {
                self.context
                    .directory
                    .check_contact(proposal.challenger, opponent, false)
                    .await?;
                self.context.directory.kind(opponent).await?
            }
            None => kind,
        });
        let (challenge, capacity) = self.draft(proposal).await;
        let matchmaker = self.clone();
        let create = move |tx| async move {
            if let Some(first) = repeated(&tx, proposal, request_id.clone()).await? {
                return Ok(first);
            }
            capacity?;
            matchmaker.add(&tx, challenge, request_id).await
        };
        self.context
            .database
            .transaction(&challenge.locks(), create)
            .await
    }

    async fn add(
        &self,
        tx: &Transaction,
        challenge: Challenge,
        request_id: Option<RequestId>,
    ) -> Result<Challenge> {
        refuse_too_many(tx, challenge.proposal).await?;
        store::insert(tx, &challenge, request_id).await?;
        tx.after_commit(self.watchers.challenge_announcement(&challenge));
        Ok(challenge)
    }

    async fn accept_challenge(
        &self,
        player: PlayerId,
        kind: PlayerKind,
        id: ChallengeId,
    ) -> Result<Challenge> {
        let challenge = store::challenge(&self.context.database, id).await?;
        challenge.refuse_as_opponent(player)?;
        if challenge.status != Status::Pending {
            return challenge.as_taken_by(player);
        }
        let proposal = challenge.proposal;
        let capacities = self.capacities([player, proposal.challenger]).await?;
        if capacities
            .iter()
            .any(|capacity| capacity.standing.restriction == Some(Restriction::Ignoring))
        {
            return Err(ChallengeId::not_found());
        }
        let is_rated = proposal.is_rated_between(
            self.context.directory.kind(proposal.challenger).await?,
            kind,
        )?;
        if proposal.range.is_bounded() {
            proposal.range.admit(
                self.context
                    .lookups
                    .rating(
                        player,
                        proposal.start.variant(),
                        proposal.time_control.speed(),
                    )
                    .await?,
            )?;
        }
        let matchmaker = self.clone();
        let locks = [proposal.challenger.lock_key(), player.lock_key()];
        let take = move |tx| async move { matchmaker.take(&tx, id, &capacities, is_rated).await };
        let (challenge, cancelled) = self.context.database.transaction(&locks, take).await?;
        self.drop_from_queue(&cancelled).await;
        Ok(challenge)
    }

    /// To a player who ignores its maker, or is ignored by them, a challenge does not exist.
    async fn refuse_if_either_ignores(
        &self,
        challenge: &Challenge,
        player: PlayerId,
    ) -> Result<()> {
        let lookups = &self.context.lookups;
        let maker = challenge.proposal.challenger;
        match lookups.either_ignores(player, maker).await? {
            true => Err(ChallengeId::not_found()),
            false => Ok(()),
        }
    }

    /// No limit refuses it, since the friend has been promised it.
    pub async fn challenge_friend(
        &self,
        inviter: PlayerId,
        friend: PlayerId,
        variant: i32,
    ) -> Result<()> {
        if self
            .context
            .standing
            .of(Way::Invitation, inviter, Some(friend))
            .await?
            .restriction
            .is_some()
        {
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
        let request_id = RequestId::from_request(&format!("invitation of {friend}"))?;
        let (challenge, _) = self.draft(proposal).await;
        let announce = self.watchers.challenge_announcement(&challenge);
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
        self.context
            .database
            .transaction(&challenge.locks(), create)
            .await
    }

    /// All of the player's, or only those to or from `other`.
    pub async fn drop_challenges(&self, player: PlayerId, other: Option<PlayerId>) -> Result<()> {
        let mut pending = store::pending(&self.context.database, player).await?;
        if let Some(other) = other {
            pending.retain(|challenge| challenge.players().any(|party| party == other));
        }
        for challenge in pending {
            let status = if challenge.proposal.challenger == player {
                Status::Cancelled
            } else {
                Status::Declined
            };
            self.drop_challenge(player, challenge.id, status).await?;
        }
        Ok(())
    }

    /// Also returns the tickets that the new game cancelled.
    async fn take(
        &self,
        tx: &Transaction,
        id: ChallengeId,
        [accepter, challenger]: &[Capacity; 2],
        rated: bool,
    ) -> Result<(Challenge, Vec<Ticket>)> {
        let accepter = accepter.confirm(tx).await?;
        let challenger = challenger.confirm(tx).await?;
        let player = accepter.player;
        let game = GameId::generate();
        let now = self.context.clock.now();
        let Some(challenge) =
            store::close(tx, id, Status::Accepted { game, by: player }, now).await?
        else {
            return Ok((
                store::challenge(tx, id).await?.as_taken_by(player)?,
                Vec::new(),
            ));
        };
        // Only now, so that a repeated request gets its game although that has used the room up.
        accepter.admit_caller()?;
        challenger.admit_opponent()?;
        tx.after_commit(self.watchers.challenge_announcement(&challenge));
        let game = NewGame {
            rated,
            ..challenge.proposal.game(game, player)
        };
        // A slow game cancels none, so they need not be read.
        let tickets = match game.time_control.speed() {
            Speed::Live => crate::store::waiting(tx, &game.players).await?,
            Speed::Slow => Vec::new(),
        };
        Ok((challenge, self.starter.start_game(tx, game, tickets).await?))
    }

    /// Declines or cancels. Returns the challenge as it ended up, whoever got there first.
    async fn drop_challenge(
        &self,
        player: PlayerId,
        id: ChallengeId,
        status: Status,
    ) -> Result<Challenge> {
        let challenge = store::challenge(&self.context.database, id).await?;
        let (entitled, sentence) = match status {
            Status::Declined => (
                challenge.proposal.opponent,
                "Only the player that a challenge names can decline it.",
            ),
            _ => (
                Some(challenge.proposal.challenger),
                "Only the challenger can cancel a challenge.",
            ),
        };
        if entitled != Some(player) {
            self.refuse_if_either_ignores(&challenge, player).await?;
            return Err(Error::new(ErrorReason::NotYourChallenge, sentence));
        }
        let announce = self.watchers.challenge_announcement(&challenge);
        let now = self.context.clock.now();
        let close = move |tx: Transaction| async move {
            store::close(&tx, id, status, now).await?;
            tx.after_commit(announce);
            store::challenge(&tx, id).await
        };
        self.context
            .database
            .transaction(&challenge.locks(), close)
            .await
    }
}

/// What an earlier copy of this request made.
async fn repeated(
    tx: &Transaction,
    proposal: Proposal,
    request_id: Option<RequestId>,
) -> Result<Option<Challenge>> {
    match store::requested(tx, proposal.challenger, request_id).await? {
        Some(first) if first.proposal != proposal => Err(RequestId::reused()),
        first => Ok(first),
    }
}

async fn refuse_too_many(
    tx: &Transaction,
    Proposal {
        challenger,
        opponent,
        ..
    }: Proposal,
) -> Result<()> {
    let mut made = store::pending(tx, challenger).await?;
    made.retain(|other| other.proposal.challenger == challenger);
    let mut received = match opponent {
        Some(opponent) => store::pending(tx, opponent).await?,
        None => Vec::new(),
    };
    received.retain(|other| other.proposal.opponent == opponent);
    let sentence = if made.len() >= MOST_MADE {
        format!("You have {MOST_MADE} pending challenges. Cancel one first.")
    } else if received
        .iter()
        .filter(|other| other.proposal.challenger == challenger)
        .count()
        >= MOST_TO_ONE_PLAYER
    {
        format!(
            "You have {MOST_TO_ONE_PLAYER} pending challenges to this player. Wait for an answer."
        )
    } else if received.len() >= MOST_RECEIVED {
        "This player has too many challenges to answer. Try again later.".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorReason::TooManyChallenges, sentence))
}
