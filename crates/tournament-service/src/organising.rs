//! Inviting to an open tournament, and calling it off.

use turnstone_api::v1::{ErrorReason, TournamentStatus};
use turnstone_domain::{Clock, Error, PlayerId, PlayerKind, Refuse, Result, TournamentId};
use turnstone_peers::{Directory, Outbox, StandingCheck, Way};
use turnstone_rpc::Caller;
use turnstone_storage::{Database, Lockable};

use crate::{
    entries,
    tournaments::{self, Tournament, Tournaments},
};

const MOST_INVITED: i64 = 2000;

#[derive(Clone)]
pub struct Organising {
    pub database: Database,
    pub clock: Clock,
    pub directory: Directory,
    pub standing: StandingCheck,
    pub outbox: Outbox,
    pub tournaments: Tournaments,
}

fn refuse_unless_organiser(tournament: &Tournament, caller: Caller) -> Result<()> {
    if tournament.organiser_id == Some(caller.player) || caller.is_admin {
        return Ok(());
    }
    ErrorReason::NotYourTournament.refuse("Only its organiser can do this.")
}

impl Organising {
    pub async fn invite(
        &self,
        caller: Caller,
        id: TournamentId,
        players: Vec<PlayerId>,
    ) -> Result<Tournament> {
        self.directory.refuse_muted(caller.player).await?;
        self.directory.require_all(&players).await?;
        let tournament = tournaments::store::get(&self.database, id).await?;
        let host = tournament.organiser_id.unwrap_or(caller.player);
        let players = self.invitable(&players, Some(host)).await?;
        let tournaments = self.tournaments.clone();
        let invite = move |tx| async move {
            let tournament = tournaments::store::get(&tx, id).await?;
            refuse_unless_organiser(&tournament, caller)?;
            tournament.refuse_unless_open()?;
            if entries::store::invite(&tx, id, &players).await? > MOST_INVITED {
                return Err(Error::invalid_field(format!(
                    "A tournament may have {MOST_INVITED} invitations."
                )));
            }
            tournaments.save(&tx, tournament).await
        };
        self.database.transaction(&[id.lock_key()], invite).await
    }

    /// The others are left out without a word, so that being ignored does not show.
    pub async fn invitable(
        &self,
        players: &[PlayerId],
        host: Option<PlayerId>,
    ) -> Result<Vec<PlayerId>> {
        let standings = self.standing.of_all(Way::Invitation, players, host).await?;
        let names = self.standing.directory.names(players.to_vec()).await;
        let free = standings.into_iter().filter(|standing| {
            standing.restriction.is_none() && names.may_be_human(standing.player)
        });
        Ok(free.map(|standing| standing.player).collect())
    }

    /// From all of the organiser's open tournaments. `None` is everyone.
    pub async fn uninvite(&self, organiser: PlayerId, player: Option<PlayerId>) -> Result<()> {
        for id in tournaments::store::open_ones(&self.database, organiser).await? {
            let tournaments = self.tournaments.clone();
            let uninvite = move |tx| async move {
                if entries::store::uninvite(&tx, id, player).await? {
                    let tournament = tournaments::store::get(&tx, id).await?;
                    tournaments.save(&tx, tournament).await?;
                }
                Ok::<_, Error>(())
            };
            self.database
                .transaction(&[id.lock_key()], uninvite)
                .await?;
        }
        Ok(())
    }

    /// For a closed account: those of its tournaments that have not started.
    pub async fn cancel_all(&self, organiser: PlayerId) -> Result<()> {
        let caller = Caller::without_token(organiser, PlayerKind::Human);
        for id in tournaments::store::open_ones(&self.database, organiser).await? {
            self.cancel(caller, id).await?;
        }
        Ok(())
    }

    pub async fn cancel(&self, caller: Caller, id: TournamentId) -> Result<Tournament> {
        let tournaments = self.tournaments.clone();
        let outbox = self.outbox.clone();
        let now = self.clock.now();
        let cancel = move |tx| async move {
            let mut tournament = tournaments::store::get(&tx, id).await?;
            refuse_unless_organiser(&tournament, caller)?;
            if tournament.status == TournamentStatus::Cancelled {
                return Ok(tournament);
            }
            tournament.refuse_unless_open()?;
            let who = if tournament.organiser_id == Some(caller.player) {
                "Its organiser"
            } else {
                outbox
                    .audit(&tx, caller.player, "CancelTournament", id, "")
                    .await?;
                "An admin"
            };
            tournament.cancel(format!("{who} called it off."), now);
            entries::store::record_winners(&tx, id, &[]).await?;
            tournaments.save(&tx, tournament).await
        };
        self.database.transaction(&[id.lock_key()], cancel).await
    }
}
