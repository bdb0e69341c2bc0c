//! What other services are told of players.

mod store;

use turnstone_api::{internal::v1::PlayerFacts, v1};
use turnstone_domain::{Clock, PlayerId, Result, Timestamp};
use turnstone_storage::Database;

use crate::players::{Imposed, Sanction};

pub struct Facts {
    pub database: Database,
    pub clock: Clock,
    pub can_mail: bool,
}

impl Facts {
    pub async fn of(&self, ids: Vec<PlayerId>) -> Result<Vec<PlayerFacts>> {
        let now = self.clock.now();
        let if_ahead = |time: Timestamp| (time > now).then(|| time.into());
        let rows = store::load(&self.database, ids, now).await?;
        let facts = rows.into_iter().map(|((player, state), tier)| PlayerFacts {
            player: Some(player.into()),
            issuer: state.issuer.unwrap_or_default(),
            external_id: state.subject.unwrap_or_default(),
            hides_ratings: state.hides_ratings,
            hides_presence: state.hides_presence,
            challenge_variants: state.challenge_variants,
            wants_reminders: state.wants_reminders && self.can_mail,
            wants_push: state.wants_push,
            mute: (state.muted_until > now).then(|| {
                Sanction::Mute.facts(Imposed {
                    until: state.muted_until,
                    reason: state.mute_reason,
                    time_zone: state.time_zone,
                })
            }),
            muted_until: if_ahead(state.muted_until),
            suspended_until: if_ahead(state.suspended_until),
            tier_end_time: if_ahead(state.tier_until),
            tier: Some(v1::Tier {
                name: String::new(),
                description: String::new(),
                ..tier.into()
            }),
        });
        Ok(facts.collect())
    }
}
