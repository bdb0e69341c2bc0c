//! Wakes the streams of each player's challenges.

use std::{sync::Arc, time::Duration};

use turnstone_background::{Hub, Topic};
use turnstone_domain::id_kind;
use turnstone_peers::Context;

use super::{Challenge, store};

/// How long a closed challenge stays in its players' streams.
pub const RECENT: Duration = Duration::from_mins(10);

#[derive(Clone)]
pub struct Watchers {
    pub hub: Arc<Hub<id_kind::Player, ()>>,
}

impl Watchers {
    pub fn start(context: &Context) -> Self {
        let clock = context.clock.clone();
        let fingerprints =
            move |database, players| store::fingerprints(database, players, clock.now() - RECENT);
        let hub = Arc::new(context.start_hub(Topic::PlayersChallenges, fingerprints));
        Self { hub }
    }

    /// A commit hook that wakes the streams of both players.
    pub fn announcement(&self, challenge: &Challenge) -> impl FnOnce() + Send + use<> {
        let players = challenge
            .players()
            .map(|player| self.hub.announcement(player, challenge.id));
        let announcements: Vec<_> = players.collect();
        move || announcements.into_iter().for_each(|announce| announce())
    }
}
