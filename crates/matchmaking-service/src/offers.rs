//! What happens to a player's tickets and challenges together.

use turnstone_domain::{PlayerId, Result, Speed};
use turnstone_peers::Lookups;
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Lockable};

use crate::{
    challenges::{self, Challenges},
    tickets::{self, Tickets},
};

pub struct Offers {
    pub database: Database,
    pub lookups: Lookups,
    pub tickets: Tickets,
    pub challenges: Challenges,
}

impl Offers {
    pub async fn close_all(&self, player: PlayerId) -> Result<()> {
        for ticket in tickets::store::waiting(&self.database, &[player]).await? {
            self.tickets.cancel(player, ticket.entry.id).await?;
        }
        self.challenges.close_all(player, None).await
    }

    /// For a live game that another service has started.
    pub async fn cancel_live(&self, players: [PlayerId; 2]) -> Result<()> {
        let starter = self.challenges.starter.clone();
        let cancel = move |tx| async move {
            let waiting = tickets::store::waiting(&tx, &players).await?;
            starter.cancel_live_offers(&tx, &[players], waiting).await
        };
        let locks = players.map(PlayerId::lock_key);
        let cancelled = self.database.transaction(&locks, cancel).await?;
        self.tickets.drop_from_queue(&cancelled).await;
        Ok(())
    }

    pub async fn refresh_ratings(&self, player: PlayerId, variant: Variant) -> Result<()> {
        let locks = [player.lock_key()];
        for speed in [Speed::Live, Speed::Slow] {
            let rating = self.lookups.rating(player, variant, speed).await?;
            let refresh = move |tx| async move {
                challenges::store::set_rating(&tx, player, variant, speed, rating).await?;
                tickets::store::set_rating(&tx, player, variant, speed, rating).await
            };
            self.database.transaction(&locks, refresh).await?;
        }
        Ok(())
    }
}
