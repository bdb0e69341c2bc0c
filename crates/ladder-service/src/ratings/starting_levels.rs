//! Where a player's ratings of a variant start, which they choose until their first rated game.

use turnstone_api::{internal::v1::HasRatedGameRequest, v1::ErrorReason};
use turnstone_domain::{Error, PlayerId, Result, Speed, variant};
use turnstone_peers::{Outbox, events::StartingLevelChanged};
use turnstone_rpc::Mesh;
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Lockable};

use super::store;
use crate::glicko::{Category, Rating};

#[derive(Clone)]
pub struct StartingLevels {
    pub database: Database,
    pub mesh: Mesh,
    pub outbox: Outbox,
}

impl StartingLevels {
    pub async fn set(&self, player: PlayerId, variant: Variant, rating: f64) -> Result<()> {
        // A game that runs, or whose result is on its way, was taken on at the present rating.
        let question = HasRatedGameRequest {
            player_id: player.to_string(),
            variant: variant::to_proto(variant),
        };
        if self.mesh.call(question).await?.has_one {
            return Err(already_rated(variant));
        }
        let outbox = self.outbox.clone();
        let set = move |tx| async move {
            for category in [Speed::Live, Speed::Slow].map(|speed| Category { variant, speed }) {
                if store::rating(&tx, player, category).await?.games > 0 {
                    return Err(already_rated(variant));
                }
                let mut start = Rating::UNRATED;
                start.glicko.rating = rating;
                store::save(&tx, player, category, start).await?;
            }
            let event = StartingLevelChanged { player, variant };
            outbox.publish(&tx, event).await
        };
        self.database.transaction(&[player.lock_key()], set).await
    }
}

fn already_rated(variant: Variant) -> Error {
    let sentence = format!("You have played a rated game of {variant}, or are playing one.");
    Error::new(ErrorReason::AlreadyRated, sentence)
}
