//! Creating a tournament, inviting to it and calling it off.

use turnstone_api::v1::{ErrorReason, TournamentStatus};
use turnstone_domain::{Error, PlayerId, RequestId, Result, TournamentId};
use turnstone_peers::Way;
use turnstone_rpc::Caller;
use turnstone_rules_core::Variant;
use turnstone_storage::{Lockable, Transaction};

use crate::{
    Tournaments,
    settings::Settings,
    store::{self, entries},
    tournament::Tournament,
};

const MOST_OPEN: usize = 10;
const MOST_INVITED: i64 = 2000;

fn refuse_unless_organiser(tournament: &Tournament, caller: Caller) -> Result<()> {
    if tournament.organiser == Some(caller.player) || caller.is_admin {
        return Ok(());
    }
    Err(Error::new(
        ErrorReason::NotYourTournament,
        "Only its organiser can do this.",
    ))
}

impl Tournaments {
    /// Stores a changed tournament under its next version. The transaction holds its lock.
    pub async fn save(&self, tx: &Transaction, mut tournament: Tournament) -> Result<Tournament> {
        tournament.version += 1;
        store::update(tx, &tournament).await?;
        tx.after_commit(self.watchers.announcement(tournament.id, tournament.id));
        Ok(tournament)
    }

    pub async fn open_the_sites_own(&self) -> Result<()> {
        for &variant in Variant::ALL {
            let first = Tournament::new(
                None,
                Settings::of_the_site(variant),
                self.context.clock.now(),
            );
            self.context
                .database
                .transaction(
                    &[],
                    |tx| async move { store::insert(&tx, &first, None).await },
                )
                .await?;
        }
        Ok(())
    }

    pub async fn create(
        &self,
        organiser: PlayerId,
        settings: Settings,
        request_id: Option<RequestId>,
    ) -> Result<Tournament> {
        self.context.directory.refuse_muted(organiser).await?;
        let now = self.context.clock.now();
        let create = move |tx| async move {
            if let Some(first) = store::requested(&tx, organiser, request_id.clone()).await? {
                let is_same = first.settings == settings;
                return RequestId::repeat(first, is_same);
            }
            settings.start.refuse_out_of_reach(now)?;
            if store::open_ones(&tx, organiser).await?.len() >= MOST_OPEN {
                let sentence = format!(
                    "You have {MOST_OPEN} tournaments open for entries. Cancel one, or wait until one starts."
                );
                return Err(Error::new(ErrorReason::TooManyTournaments, sentence));
            }
            let tournament = Tournament::new(Some(organiser), settings, now);
            store::insert(&tx, &tournament, request_id)
                .await
                .map(|()| tournament)
        };
        self.context
            .database
            .transaction(&[organiser.lock_key()], create)
            .await
    }

    pub async fn invite(
        &self,
        caller: Caller,
        id: TournamentId,
        players: Vec<PlayerId>,
    ) -> Result<Tournament> {
        self.context.directory.require_all(&players).await?;
        let organiser = store::tournament(&self.context.database, id)
            .await?
            .organiser;
        let players = self
            .invitable(&players, Some(organiser.unwrap_or(caller.player)))
            .await?;
        let service = self.clone();
        let invite = move |tx| async move {
            let tournament = store::tournament(&tx, id).await?;
            refuse_unless_organiser(&tournament, caller)?;
            tournament.refuse_unless_open()?;
            if entries::invite(&tx, id, &players).await? > MOST_INVITED {
                return Err(Error::invalid_field(format!(
                    "A tournament may have {MOST_INVITED} invitations."
                )));
            }
            service.save(&tx, tournament).await
        };
        self.context
            .database
            .transaction(&[id.lock_key()], invite)
            .await
    }

    /// The others are left out without a word, so that being ignored does not show.
    pub async fn invitable(
        &self,
        players: &[PlayerId],
        host: Option<PlayerId>,
    ) -> Result<Vec<PlayerId>> {
        let standings = self
            .context
            .standing
            .of_all(Way::Invitation, players, host)
            .await?;
        let free = standings
            .into_iter()
            .filter(|standing| standing.restriction.is_none());
        Ok(free.map(|standing| standing.player).collect())
    }

    /// From all of the organiser's open tournaments.
    pub async fn uninvite(&self, organiser: PlayerId, player: PlayerId) -> Result<()> {
        for id in store::open_ones(&self.context.database, organiser).await? {
            let service = self.clone();
            let uninvite = move |tx| async move {
                if entries::uninvite(&tx, id, player).await? {
                    service.save(&tx, store::tournament(&tx, id).await?).await?;
                }
                Ok::<_, Error>(())
            };
            self.context
                .database
                .transaction(&[id.lock_key()], uninvite)
                .await?;
        }
        Ok(())
    }

    /// A title is its organiser's own text, and often holds their name.
    pub async fn erase_names(&self, organiser: PlayerId) -> Result<()> {
        for id in store::organised_by(&self.context.database, organiser).await? {
            let service = self.clone();
            let erase = move |tx| async move {
                let mut tournament = store::tournament(&tx, id).await?;
                let plain = format!("{} tournament", tournament.settings.variant);
                if tournament.settings.name != plain {
                    tournament.settings.name = plain;
                    store::update_settings(&tx, &tournament).await?;
                    service.save(&tx, tournament).await?;
                }
                Ok::<_, Error>(())
            };
            self.context
                .database
                .transaction(&[id.lock_key()], erase)
                .await?;
        }
        self.context.database.erase_deleted();
        Ok(())
    }

    pub async fn cancel(&self, caller: Caller, id: TournamentId) -> Result<Tournament> {
        let service = self.clone();
        let now = self.context.clock.now();
        let cancel = move |tx| async move {
            let mut tournament = store::tournament(&tx, id).await?;
            refuse_unless_organiser(&tournament, caller)?;
            if tournament.status == TournamentStatus::Cancelled {
                return Ok(tournament);
            }
            tournament.refuse_unless_open()?;
            let who = if tournament.organiser == Some(caller.player) {
                "Its organiser"
            } else {
                service
                    .outbox
                    .audit(&tx, caller.player, "CancelTournament", id, "")
                    .await?;
                "An admin"
            };
            tournament.cancel(format!("{who} called it off."), now);
            entries::record_winners(&tx, id, &[]).await?;
            service.save(&tx, tournament).await
        };
        self.context
            .database
            .transaction(&[id.lock_key()], cancel)
            .await
    }
}
