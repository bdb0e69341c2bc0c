//! What only an admin does to a tournament, at any time: rename it, remove a player, or stop it.

use turnstone_api::{
    internal::v1::NotifyRequest,
    v1::{NoticeKind, TournamentStatus},
};
use turnstone_domain::{Actor, Clock, PlayerId, Result, TournamentId};
use turnstone_peers::Outbox;
use turnstone_storage::{Database, Lockable, Transaction};

use crate::{
    entries,
    tournaments::{self, Tournament, Tournaments},
};

#[derive(Clone)]
pub struct Moderation {
    pub database: Database,
    pub clock: Clock,
    pub outbox: Outbox,
    pub tournaments: Tournaments,
}

/// Tells players of a change that is about to be saved.
pub async fn notify(
    outbox: &Outbox,
    tx: &Transaction,
    tournament: &Tournament,
    kind: NoticeKind,
    players: &[PlayerId],
    reason: &str,
) -> Result<()> {
    let request = NotifyRequest {
        cause: format!("{} {}", tournament.id, tournament.version),
        player_ids: players.iter().map(ToString::to_string).collect(),
        kind: kind.into(),
        subject: tournament.id.to_string(),
        detail: String::new(),
        reason: reason.into(),
    };
    outbox.post_unnamed(tx, request).await
}

impl Moderation {
    pub async fn rename(
        &self,
        admin: Actor,
        id: TournamentId,
        name: String,
        reason: String,
    ) -> Result<Tournament> {
        let this = self.clone();
        let rename = move |tx| async move {
            let mut tournament = tournaments::store::get(&tx, id).await?;
            if tournament.settings.name == name {
                return Ok(tournament);
            }
            tournament.settings.name = name;
            let organiser = tournament.organiser_id.as_slice();
            notify(
                &this.outbox,
                &tx,
                &tournament,
                NoticeKind::TournamentRenamed,
                organiser,
                &reason,
            )
            .await?;
            this.outbox
                .audit(&tx, admin, "RenameTournament", id, &reason)
                .await?;
            this.tournaments.save(&tx, tournament).await
        };
        self.database.transaction(&[id.lock_key()], rename).await
    }

    pub async fn remove(
        &self,
        admin: Actor,
        id: TournamentId,
        player: PlayerId,
        reason: String,
    ) -> Result<Tournament> {
        let this = self.clone();
        let remove = move |tx| async move {
            let mut tournament = tournaments::store::get(&tx, id).await?;
            tournament.refuse_if_over()?;
            if !entries::take_out(&this.outbox, &tx, &mut tournament, player, this.clock.now())
                .await?
            {
                return Ok(tournament);
            }
            notify(
                &this.outbox,
                &tx,
                &tournament,
                NoticeKind::RemovedFromTournament,
                &[player],
                &reason,
            )
            .await?;
            let detail = format!("{id}: {reason}");
            this.outbox
                .audit(&tx, admin, "RemoveFromTournament", player, &detail)
                .await?;
            this.tournaments.save(&tx, tournament).await
        };
        self.database.transaction(&[id.lock_key()], remove).await
    }

    /// Its games are played out, so that nobody loses one through it.
    pub async fn stop(&self, admin: Actor, id: TournamentId, reason: String) -> Result<Tournament> {
        let this = self.clone();
        let stop = move |tx| async move {
            let mut tournament = tournaments::store::get(&tx, id).await?;
            if tournament.status == TournamentStatus::Cancelled {
                return Ok(tournament);
            }
            tournament.refuse_if_over()?;
            tournament.cancel("An admin stopped it.".into(), this.clock.now());
            let mut players = entries::store::joined(&tx, id).await?;
            players.extend(tournament.organiser_id);
            notify(
                &this.outbox,
                &tx,
                &tournament,
                NoticeKind::TournamentStopped,
                &players,
                &reason,
            )
            .await?;
            entries::store::record_winners(&tx, id, &[]).await?;
            this.outbox
                .audit(&tx, admin, "StopTournament", id, &reason)
                .await?;
            this.tournaments.save(&tx, tournament).await
        };
        self.database.transaction(&[id.lock_key()], stop).await
    }
}
