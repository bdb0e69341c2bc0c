//! Who meets whom, and the results of their games.

pub mod store;

use turnstone_api::internal::v1::MarkDecidingGameRequest;
use turnstone_domain::{Clock, GameId, Result, variant};
use turnstone_peers::Outbox;
use turnstone_storage::{Database, Lockable};

use crate::formats::{Format, GameResult};
use crate::tournaments::{self, Tournaments};

#[derive(Clone)]
pub struct Pairings {
    pub database: Database,
    pub clock: Clock,
    pub outbox: Outbox,
    pub tournaments: Tournaments,
}

impl Pairings {
    /// A repeat changes nothing.
    pub async fn count_result(&self, game: GameId, result: GameResult) -> Result<()> {
        let id = store::tournament_of(&self.database, game).await?;
        let pairings = self.clone();
        let count = move |tx| async move {
            if store::set_result(&tx, game, result).await? {
                let mut tournament = tournaments::store::get(&tx, id).await?;
                if let Format::Knockout { .. } = tournament.settings.format
                    && !tournament.is_over()
                    && let Some(winner) = result.winner
                    && let Some(other) = store::running_beside(&tx, id, game).await?
                {
                    // The winner has the other colour there, and now needs only a draw.
                    let request = MarkDecidingGameRequest {
                        game_id: other.to_string(),
                        draw_favors: variant::color_to_proto(Some(!winner)),
                    };
                    pairings.outbox.post_unnamed(&tx, request).await?;
                }
                if !tournament.is_over() && !store::any_running(&tx, id).await? {
                    tournament.due_at = Some(pairings.clock.now());
                }
                pairings.tournaments.save(&tx, tournament).await?;
            }
            Ok(())
        };
        self.database.transaction(&[id.lock_key()], count).await
    }
}
