//! A process's copy of the site's settings. It is read again every second, and at once after a hint.

use std::{sync::Arc, time::Duration};

use tokio::{sync::watch, time::timeout};
use turnstone_api::v1::{ErrorReason, GetSiteSettingsRequest};
use turnstone_background::{Hints, Tasks, Topic};
use turnstone_domain::{Error, Result, SiteSettings};
use turnstone_rpc::{Mesh, Principal, Role, catalog};
use turnstone_rules_core::Variant;

const READ_EVERY: Duration = Duration::from_secs(1);
const READ_AGAIN_AFTER_FAILURE: Duration = Duration::from_millis(200);
const TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Site {
    /// Counts the hints, from 1.
    heard: watch::Sender<u64>,
    reading: watch::Sender<Reading>,
}

#[derive(Default)]
struct Reading {
    /// The count of hints when the last try began.
    heard: u64,
    /// From the last try that worked: the settings, and whether the site needs an admin.
    known: Option<(Arc<SiteSettings>, bool)>,
}

impl Site {
    pub fn new(hints: &Hints) -> Self {
        let heard = watch::Sender::new(1);
        let count = heard.clone();
        hints.listen(Topic::SiteSettings, move |_| {
            count.send_modify(|count| *count += 1)
        });
        Self {
            heard,
            reading: watch::Sender::default(),
        }
    }

    /// Call it once `mesh` has this process's services.
    pub fn follow(&self, mesh: &Mesh, tasks: &Tasks) {
        let reading = self.reading.clone();
        let mut hints = self.heard.subscribe();
        let mesh = mesh.clone();
        let has_accounts =
            mesh.has_peer(Role::Player) || mesh.is_local(catalog::of::<GetSiteSettingsRequest>());
        tasks.spawn(async move {
            loop {
                let heard = *hints.borrow_and_update();
                let found = match read(&mesh).await {
                    Ok(found) => Some(found),
                    // A deployment without accounts has no settings. Nor has the last release, which may answer in a rollout.
                    Err(error) if !has_accounts || error.reason() == ErrorReason::UnknownMethod => {
                        Some(reading.borrow().known.clone().unwrap_or_default())
                    }
                    Err(_) => None,
                };
                let rest = if found.is_some() {
                    READ_EVERY
                } else {
                    READ_AGAIN_AFTER_FAILURE
                };
                // Every visitor's stream wakes up for a change, so only a real one is announced.
                reading.send_if_modified(|last| {
                    let known = found.or(last.known.clone());
                    let is_news = last.heard != heard || last.known != known;
                    *last = Reading { heard, known };
                    is_news
                });
                let _ = timeout(rest, hints.changed()).await;
            }
        });
    }

    /// The settings, and whether the site needs an admin. `None` if player-service has never answered.
    pub async fn known(&self) -> Option<(Arc<SiteSettings>, bool)> {
        let heard = *self.heard.borrow();
        if self.reading.borrow().heard < heard {
            let mut reading = self.reading.subscribe();
            let _ = Box::pin(timeout(
                TIMEOUT,
                reading.wait_for(|last| last.heard >= heard),
            ))
            .await;
        }
        self.reading.borrow().known.clone()
    }

    /// A new site's, if they are not known, which keeps nobody out of a game.
    pub async fn settings(&self) -> Arc<SiteSettings> {
        self.known().await.unwrap_or_default().0
    }

    pub async fn require_offered(&self, variant: Variant) -> Result<()> {
        self.settings().await.require_offered(variant)
    }

    /// For a visitor or a guest. A site that may be private is treated as one.
    pub async fn require_public(&self, caller: Option<Principal>) -> Result<()> {
        match self.known().await {
            None => Err(Error::unavailable("the site's settings are not known")),
            Some((settings, _)) if settings.is_private => Err(refusal_of_outsider(caller)),
            Some(_) => Ok(()),
        }
    }

    /// Ends the stream of a visitor or a guest.
    pub fn until_private(&self, caller: Option<Principal>) -> impl Future<Output = Error> + use<> {
        let mut reading = self.reading.subscribe();
        async move {
            let is_private = |last: &Reading| {
                last.known
                    .as_ref()
                    .is_some_and(|(settings, _)| settings.is_private)
            };
            match reading.wait_for(is_private).await {
                Ok(_) => refusal_of_outsider(caller),
                Err(_) => Error::unavailable("the gateway has stopped"),
            }
        }
    }
}

async fn read(mesh: &Mesh) -> Result<(Arc<SiteSettings>, bool)> {
    let reply = mesh.call_within(TIMEOUT, GetSiteSettingsRequest {}).await?;
    Ok((
        Arc::new(reply.settings.unwrap_or_default().into()),
        reply.needs_admin,
    ))
}

fn refusal_of_outsider(caller: Option<Principal>) -> Error {
    match caller {
        Some(_) => Error::new(
            ErrorReason::RegistrationRequired,
            "This site is private, so a guest can only finish their games.",
        ),
        None => Error::new(
            ErrorReason::TokenMissing,
            "This site is private. Log in to see it.",
        ),
    }
}
