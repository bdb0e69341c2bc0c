//! What other services are told of players.

use turnstone_api::{internal::v1::PlayerFacts, v1};
use turnstone_domain::{PlayerId, PlayerKind, Result, Timestamp};
use turnstone_storage::{Read, Row, Value, params};

use crate::{Players, membership};

/// The columns that [`take_player`] reads.
pub const PLAYER: &str = "players.id, players.name, kind, closed_at";

pub fn take_player(row: &mut Row) -> Result<v1::Player> {
    Ok(v1::Player {
        id: row.take()?,
        name: row.take()?,
        kind: row.take::<PlayerKind>()?.to_proto(),
        closed: row.take::<Option<Timestamp>>()?.is_some(),
    })
}

impl Players {
    pub async fn facts(&self, ids: Vec<PlayerId>) -> Result<Vec<PlayerFacts>> {
        let sql = format!(
            "SELECT {PLAYER}, hides_ratings, is_email_verified * (wants_digests + wants_warnings), muted_until, suspended_until, tier_until, {}
             FROM players JOIN membership_tiers AS tier ON tier.id = {} WHERE players.id = ANY($1)",
            membership::TIER, membership::PRESENT_TIER
        );
        let now = self.context.clock.now();
        let can_mail = self.mailer.is_some();
        let read = |row: &mut Row| {
            let take_time = |row: &mut Row| {
                row.take::<Timestamp>()
                    .map(|time| (time > now).then(|| time.into()))
            };
            Ok(PlayerFacts {
                player: Some(take_player(row)?),
                hides_ratings: row.take()?,
                wants_reminders: row.take::<bool>()? && can_mail,
                muted_until: take_time(row)?,
                suspended_until: take_time(row)?,
                tier_end_time: take_time(row)?,
                tier: Some(v1::Tier {
                    name: String::new(),
                    description: String::new(),
                    ..membership::take_tier(row)?
                }),
            })
        };
        self.context
            .database
            .all(&sql, params![Value::list(ids), now], read)
            .await
    }
}
