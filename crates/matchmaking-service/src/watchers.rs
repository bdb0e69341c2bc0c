//! Wakes the streams of tickets and of challenges.

use turnstone_background::{Hub, Topic};
use turnstone_domain::{TicketId, id_kind};
use turnstone_peers::Context;

use crate::{
    challenges::{self, Challenge},
    store,
};

pub struct Watchers {
    pub of_ticket: Hub<id_kind::Ticket, ()>,
    pub of_challenges: Hub<id_kind::Player, ()>,
}

impl Watchers {
    pub fn start(context: &Context) -> Self {
        let clock = context.clock.clone();
        let fingerprints = move |database, players| {
            challenges::store::fingerprints(database, players, clock.now() - challenges::RECENT)
        };
        Self {
            of_ticket: context.start_hub(Topic::Ticket, store::versions),
            of_challenges: context.start_hub(Topic::PlayersChallenges, fingerprints),
        }
    }

    /// A commit hook that wakes the ticket's streams.
    pub fn ticket_announcement(&self, id: TicketId) -> impl FnOnce() + Send + use<> {
        self.of_ticket.announcement(id, id)
    }

    /// A commit hook that wakes the streams of both players.
    pub fn challenge_announcement(&self, challenge: &Challenge) -> impl FnOnce() + Send + use<> {
        let players = challenge
            .players()
            .map(|player| self.of_challenges.announcement(player, challenge.id));
        let announcements: Vec<_> = players.collect();
        move || announcements.into_iter().for_each(|announce| announce())
    }
}
