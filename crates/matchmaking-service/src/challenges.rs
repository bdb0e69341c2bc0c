//! What players do with challenges. Each change holds the locks of the players that it concerns.

mod challenge;
mod create;
mod game_starter;
mod grpc;
mod present;
mod rematch;
pub mod store;
mod watchers;

use std::time::Duration;

use futures_util::future::try_join_all;
use turnstone_api::v1::ErrorReason;
use turnstone_background::Backlog;
use turnstone_domain::{ChallengeId, Clock, PlayerId, PlayerKind, Refuse, Result, Speed};
use turnstone_peers::{
    Context, Directory, Lookups, NewGame, Outbox, Reservation, Restriction, StandingCheck, Way,
};
use turnstone_rpc::{Cursor, Mesh, Page, PageRequest};
use turnstone_storage::{Database, Lockable, Transaction};

use crate::{
    ticket::Ticket,
    tickets::{self, SWEEP_BATCH, Tickets},
};
use challenge::{Challenge, Proposal, Status};
use store::waiting_room::{self, Filter};
use watchers::Watchers;

pub use game_starter::GameStarter;

#[derive(Clone)]
pub struct Challenges {
    database: Database,
    clock: Clock,
    mesh: Mesh,
    directory: Directory,
    lookups: Lookups,
    standing: StandingCheck,
    outbox: Outbox,

    tickets: Tickets,
    watchers: Watchers,
    pub starter: GameStarter,
}

impl Challenges {
    pub fn start(context: &Context, outbox: &Outbox, tickets: &Tickets) -> Self {
        let watchers = Watchers::start(context);
        let challenges = Self {
            database: context.database.clone(),
            clock: context.clock.clone(),
            mesh: context.mesh.clone(),
            directory: context.directory.clone(),
            lookups: context.lookups.clone(),
            standing: context.standing.clone(),
            outbox: outbox.clone(),

            tickets: tickets.clone(),
            watchers: watchers.clone(),
            starter: GameStarter {
                clock: context.clock.clone(),
                tickets: tickets.clone(),
                outbox: outbox.clone(),
                watchers,
            },
        };
        let tasks = &context.tasks;
        let rest = Duration::from_millis(500);
        tasks.sweep("expire challenges", rest, &challenges, Self::expire);
        challenges
    }

    async fn get(&self, id: ChallengeId, reader: Option<PlayerId>) -> Result<Challenge> {
        let challenge = store::challenge(&self.database, id).await?;
        challenge.refuse_as_reader(reader)?;
        if let Some(reader) = reader.filter(|_| challenge.opponent().is_none()) {
            self.refuse_if_either_ignores(&challenge, reader).await?;
        }
        Ok(challenge)
    }

    async fn accept(
        &self,
        player: PlayerId,
        kind: PlayerKind,
        id: ChallengeId,
    ) -> Result<Challenge> {
        let challenge = store::challenge(&self.database, id).await?;
        challenge.refuse_as_opponent(player)?;
        if challenge.status != Status::Pending {
            return challenge.as_taken_by(player);
        }
        let proposal = challenge.proposal;
        self.standing
            .site
            .require_offered(proposal.start.variant())
            .await?;
        let players = [player, proposal.challenger];
        let speed = proposal.time_control.speed();
        let reservation = self
            .standing
            .reserve(Way::Matchmaking, players, speed)
            .await?;
        if reservation.has(Restriction::Ignoring) {
            return Err(ChallengeId::not_found());
        }
        let challenger_kind = self.directory.kind(proposal.challenger).await?;
        let is_rated = proposal.is_rated_between(challenger_kind, kind)?;
        if proposal.range.is_bounded() {
            proposal.range.admit(self.rating(player, proposal).await?)?;
        }
        let challenges = self.clone();
        let locks = [proposal.challenger.lock_key(), player.lock_key()];
        let take = move |tx| async move { challenges.take(&tx, id, &reservation, is_rated).await };
        let (challenge, cancelled) = self.database.transaction(&locks, take).await?;
        self.tickets.drop_from_queue(&cancelled).await;
        Ok(challenge)
    }

    /// To a player who ignores its maker, or is ignored by them, a challenge does not exist.
    async fn refuse_if_either_ignores(
        &self,
        challenge: &Challenge,
        player: PlayerId,
    ) -> Result<()> {
        let maker = challenge.proposal.challenger;
        match self.lookups.either_ignores(player, maker).await? {
            true => Err(ChallengeId::not_found()),
            false => Ok(()),
        }
    }

    /// All of the player's, or only those to or from `other`.
    pub async fn close_all(&self, player: PlayerId, other: Option<PlayerId>) -> Result<()> {
        let mut pending = store::pending(&self.database, player).await?;
        if let Some(other) = other {
            pending.retain(|challenge| challenge.players().any(|party| party == other));
        }
        for challenge in pending {
            let status = if challenge.proposal.challenger == player {
                Status::Cancelled
            } else {
                Status::Declined
            };
            self.close(player, challenge.id, status).await?;
        }
        Ok(())
    }

    /// Also returns the tickets that the new game cancelled.
    async fn take(
        &self,
        tx: &Transaction,
        id: ChallengeId,
        reservation: &Reservation,
        rated: bool,
    ) -> Result<(Challenge, Vec<Ticket>)> {
        let [accepter, challenger] = reservation.standings;
        let player = accepter.player;
        let game = reservation.game;
        let now = self.clock.now();
        let Some(challenge) =
            store::close(tx, id, Status::Accepted { game, by: player }, now).await?
        else {
            let closed = store::challenge(tx, id).await?;
            return Ok((closed.as_taken_by(player)?, Vec::new()));
        };
        // Only now, so that a repeated request gets its game although that has used the room up.
        accepter.admit_caller()?;
        challenger.admit_opponent()?;
        reservation.keep(tx);
        tx.after_commit(self.watchers.announcement(&challenge));
        let game = NewGame {
            rated,
            ..challenge.proposal.game(game, player)
        };
        // A slow game cancels none, so they need not be read.
        let tickets = match game.time_control.speed() {
            Speed::Live => tickets::store::waiting(tx, &game.players).await?,
            Speed::Slow => Vec::new(),
        };
        Ok((
            challenge,
            self.starter.start_games(tx, &[game], tickets).await?,
        ))
    }

    /// Declines or cancels. Returns the challenge as it ended up, whoever got there first.
    async fn close(&self, player: PlayerId, id: ChallengeId, status: Status) -> Result<Challenge> {
        let challenge = store::challenge(&self.database, id).await?;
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
            return ErrorReason::NotYourChallenge.refuse(sentence);
        }
        let announce = self.watchers.announcement(&challenge);
        let now = self.clock.now();
        let close = move |tx: Transaction| async move {
            store::close(&tx, id, status, now).await?;
            tx.after_commit(announce);
            store::challenge(&tx, id).await
        };
        self.database.transaction(&challenge.locks(), close).await
    }

    async fn rating(&self, player: PlayerId, proposal: Proposal) -> Result<i32> {
        let variant = proposal.start.variant();
        let speed = proposal.time_control.speed();
        self.lookups.rating(player, variant, speed).await
    }

    async fn expire(self) -> Result<Backlog> {
        let expired = store::expire(&self.database, self.clock.now(), SWEEP_BATCH).await?;
        for challenge in &expired {
            self.watchers.announcement(challenge)();
        }
        Ok(Backlog::after(expired.len(), SWEEP_BATCH))
    }

    async fn waiting_room(
        &self,
        viewer: Option<PlayerId>,
        filter: Filter,
        page: PageRequest,
    ) -> Result<Page<Challenge>> {
        let mut ratings = Vec::new();
        if let Some((player, _)) = filter.acceptable_by {
            let asked: Vec<_> = waiting_room::categories()
                .map(|(variant, speed)| self.lookups.rating(player, variant, speed))
                .collect();
            ratings = try_join_all(asked).await?;
        }
        let before = page.before_id();
        let open = waiting_room::open(&self.database, filter, ratings, before, page.limit());
        let mut page = page.finish(open.await?, |challenge| Cursor::at_id(challenge.id));
        if let Some(viewer) = viewer {
            let maker = |challenge: &Challenge| challenge.proposal.challenger;
            let makers: Vec<_> = page.items.iter().map(maker).collect();
            let ignored = self.lookups.ignored_either_way(viewer, Some(&makers));
            let ignored = ignored.await?;
            page.items.retain(|each| !ignored.contains(&maker(each)));
        }
        Ok(page)
    }
}
