//! Creating tournaments, and storing every change to one.

pub mod store;
mod tournament;

use std::sync::Arc;

use turnstone_api::v1::ErrorReason;
use turnstone_background::Hub;
use turnstone_domain::{Clock, Error, PlayerId, Refuse, RequestId, Result, id_kind};
use turnstone_peers::{Directory, Outbox};
use turnstone_rpc::Principal;
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Lockable, Transaction};

use crate::settings::Settings;

pub use tournament::{Organiser, Tournament};

const MOST_OPEN_FOR_A_PLAYER: usize = 10;
const MOST_OPEN_FOR_AN_INTEGRATION: usize = 1000;

pub type Watchers = Arc<Hub<id_kind::Tournament, ()>>;

#[derive(Clone)]
pub struct Tournaments {
    pub database: Database,
    pub clock: Clock,
    pub directory: Directory,
    pub outbox: Outbox,
    pub watchers: Watchers,
}

impl Tournaments {
    /// Stores a changed tournament under its next version. The transaction holds its lock.
    pub async fn save(&self, tx: &Transaction, mut tournament: Tournament) -> Result<Tournament> {
        tournament.version += 1;
        store::update(tx, &tournament).await?;
        tx.after_commit(self.watchers.announcement(tournament.id, tournament.id));
        Ok(tournament)
    }

    pub async fn create_site_series(self) -> Result<()> {
        for &variant in Variant::ALL {
            let first = Tournament::new(None, Settings::of_the_site(variant), self.clock.now());
            let insert = |tx| async move { store::insert(&tx, &first, None).await };
            self.database.transaction(&[], insert).await?;
        }
        Ok(())
    }

    pub async fn create(
        &self,
        by: Principal,
        settings: Settings,
        request_id: Option<RequestId>,
    ) -> Result<Tournament> {
        let organiser = Organiser::from(by);
        let (lock, most) = match organiser {
            Organiser::Player(id) => {
                self.directory.refuse_muted(id).await?;
                (id.lock_key(), MOST_OPEN_FOR_A_PLAYER)
            }
            Organiser::Integration(id) => (id.lock_key(), MOST_OPEN_FOR_AN_INTEGRATION),
        };
        let outbox = self.outbox.clone();
        let now = self.clock.now();
        let create = move |tx| async move {
            if let Some(first) = store::requested(&tx, organiser, request_id.clone()).await? {
                let is_same = first.settings == settings;
                return RequestId::repeat(first, is_same);
            }
            settings.start.refuse_out_of_reach(now)?;
            if store::open_ones(&tx, organiser).await?.len() >= most {
                let sentence = format!(
                    "You have {most} tournaments open for entries. Cancel one, or wait until one starts."
                );
                return ErrorReason::TooManyTournaments.refuse(sentence);
            }
            let tournament = Tournament::new(Some(organiser), settings, now);
            store::insert(&tx, &tournament, request_id).await?;
            outbox
                .audit_if_key(
                    &tx,
                    by,
                    "CreateTournament",
                    tournament.id,
                    &tournament.settings.name,
                )
                .await?;
            Ok(tournament)
        };
        self.database.transaction(&[lock], create).await
    }

    /// A title is its organiser's own text, and often holds their name.
    pub async fn erase_names(&self, organiser: PlayerId) -> Result<()> {
        for id in store::organised_by(&self.database, organiser).await? {
            let tournaments = self.clone();
            let erase = move |tx| async move {
                let mut tournament = store::get(&tx, id).await?;
                let plain = Settings::plain_name(tournament.settings.variant);
                if tournament.settings.name != plain {
                    tournament.settings.name = plain;

                    tournaments.save(&tx, tournament).await?;
                }
                Ok::<_, Error>(())
            };
            self.database.transaction(&[id.lock_key()], erase).await?;
        }
        self.database.erase_deleted();
        Ok(())
    }
}
