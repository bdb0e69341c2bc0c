//! Challenge ladders. Every change of one holds that ladder's lock.

mod challenges;
mod changes;
mod grpc;
mod listing;
mod rules;
mod settings;
pub mod store;
#[cfg(test)]
mod tests;

use std::time::Duration;

use turnstone_api::{
    internal::v1::NotifyRequest,
    v1::{
        ErrorReason, NoticeKind,
        RankEventKind::{Left, Removed},
    },
};
use turnstone_background::Backlog;
use turnstone_domain::{
    Actor, Clock, EntryId, Error, GameId, LadderId, PlayerId, Refuse, RequestId, Result, variant,
};
use turnstone_peers::{Context, Directory, Outbox, StandingCheck};
use turnstone_rpc::{Mesh, Principal};
use turnstone_rules_core::{Color, Variant};
use turnstone_storage::{Database, LockKey, Lockable};

use changes::Change;
use store::{
    games,
    ladders::{self, Ladder},
    rungs,
};

const MOST_LADDERS: usize = 100;
const SWEEP_BATCH: i64 = 100;

#[derive(Clone)]
pub struct Ladders {
    database: Database,
    clock: Clock,
    mesh: Mesh,
    directory: Directory,
    standing: StandingCheck,
    outbox: Outbox,
}

/// Gives each variant that lacks one its main ladder.
pub async fn add_main_ladders(database: Database) -> Result<()> {
    for &variant in Variant::ALL {
        ladders::insert_main(&database, Ladder::main(variant)?).await?;
    }
    Ok(())
}

impl Ladders {
    pub fn start(context: &Context, outbox: Outbox) -> Self {
        let ladders = Self {
            database: context.database.clone(),
            clock: context.clock.clone(),
            mesh: context.mesh.clone(),
            directory: context.directory.clone(),
            standing: context.standing.clone(),
            outbox,
        };
        let name = "take idle players off ladders";
        let rest = Duration::from_secs(1);
        context.tasks.sweep(name, rest, &ladders, Self::remove_idle);
        ladders
    }

    /// The ladder that a request's two fields name.
    async fn named(&self, variant: i32, ladder_id: &str) -> Result<Ladder> {
        let Some(id) = LadderId::from_optional(ladder_id)? else {
            return ladders::main_for(&self.database, variant::from_request(variant)?).await;
        };
        let ladder = ladders::by_id(&self.database, id).await?;
        if variant::from_filter(variant)?.is_some_and(|variant| variant != ladder.variant) {
            let sentence = format!("This ladder is for {}.", ladder.variant);
            return Err(Error::invalid_field(sentence));
        }
        Ok(ladder)
    }

    async fn create(
        &self,
        principal: Principal,
        mut ladder: Ladder,
        request_id: Option<RequestId>,
    ) -> Result<Ladder> {
        let outbox = self.outbox.clone();
        let creator = match principal {
            Principal::Player(caller) => caller.player.to_string(),
            Principal::Key(key) => key.integration.to_string(),
        };
        let create = move |tx| async move {
            if let Some(first) = ladders::requested(&tx, &creator, request_id.clone()).await? {
                ladder.id = first.id;
                let is_same = first == ladder;
                return RequestId::repeat(first, is_same);
            }
            if ladders::all(&tx).await?.len() >= MOST_LADDERS {
                let sentence = format!("A site may have {MOST_LADDERS} ladders.");
                return ErrorReason::TooManyLadders.refuse(sentence);
            }
            ladders::insert(&tx, ladder.clone(), &creator, request_id).await?;
            let audit = outbox.audit(
                &tx,
                principal.actor(),
                "CreateLadder",
                ladder.id,
                &ladder.name,
            );
            audit.await?;
            Ok(ladder)
        };
        let locks = [LockKey::new("ladders", "all")];
        self.database.transaction(&locks, create).await
    }

    async fn change<T, F>(
        &self,
        ladder: Ladder,
        body: impl FnOnce(Change) -> F + Send + 'static,
    ) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let now = self.clock.now();
        let locks = [ladder.id.lock_key()];
        let change = move |tx| body(Change { tx, ladder, now });
        self.database.transaction(&locks, change).await
    }

    async fn join(&self, ladder: Ladder, player: PlayerId, by: Principal) -> Result<i32> {
        let outbox = self.outbox.clone();
        let join = move |change: Change| async move {
            outbox
                .audit_if_key(&change.tx, by, "JoinLadder", change.ladder.id, player)
                .await?;
            change.join(player).await
        };
        self.change(ladder, join).await
    }

    async fn leave(&self, ladder: Ladder, player: PlayerId, by: Option<Principal>) -> Result<()> {
        let outbox = self.outbox.clone();
        let leave = move |change: Change| async move {
            if let Some(by) = by {
                outbox
                    .audit_if_key(&change.tx, by, "LeaveLadder", change.ladder.id, player)
                    .await?;
            }
            change.remove(player, Left, None).await
        };
        self.change(ladder, leave).await
    }

    async fn remove(
        &self,
        ladder: Ladder,
        player: PlayerId,
        admin: Actor,
        reason: String,
    ) -> Result<()> {
        let outbox = self.outbox.clone();
        let remove = move |change: Change| async move {
            if change.rank(player).await?.is_none() {
                return Ok(());
            }
            let id = change.ladder.id;
            outbox
                .audit(
                    &change.tx,
                    admin,
                    "RemoveFromLadder",
                    player,
                    &format!("{id}: {reason}"),
                )
                .await?;
            let notice = NotifyRequest {
                cause: EntryId::generate().to_string(),
                player_ids: vec![player.to_string()],
                kind: NoticeKind::RemovedFromLadder.into(),
                subject: id.to_string(),
                detail: String::new(),
                reason,
            };
            outbox.post_unnamed(&change.tx, notice).await?;
            change.remove(player, Removed, None).await
        };
        self.change(ladder, remove).await
    }

    pub async fn leave_all(&self, player: PlayerId) -> Result<()> {
        for id in rungs::ladders_of(&self.database, player).await? {
            let ladder = ladders::by_id(&self.database, id).await?;
            self.leave(ladder, player, None).await?;
        }
        Ok(())
    }

    pub async fn count_result(
        &self,
        id: GameId,
        winner: Option<Color>,
        timed_out: bool,
    ) -> Result<()> {
        let game = games::by_id(&self.database, id).await?;
        let ladder = ladders::by_id(&self.database, game.ladder_id).await?;
        let count =
            move |change: Change| async move { change.count_result(id, winner, timed_out).await };
        self.change(ladder, count).await
    }

    async fn remove_idle(self) -> Result<Backlog> {
        let idle = rungs::idle(&self.database, self.clock.now(), SWEEP_BATCH).await?;
        for &(id, player) in &idle {
            let ladder = ladders::by_id(&self.database, id).await?;
            let could_challenge = self.has_anyone_to_challenge(&ladder, player).await?;
            self.change(ladder, move |change| async move {
                change.remove_if_idle(player, could_challenge).await
            })
            .await?;
        }
        Ok(Backlog::after(idle.len(), SWEEP_BATCH))
    }
}
