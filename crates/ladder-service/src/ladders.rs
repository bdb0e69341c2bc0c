//! Challenge ladders. Every change of one holds that ladder's lock.

mod changes;
mod games;
mod grpc;
mod history;
mod ladder;
mod listing;
mod rules;
mod rungs;
#[cfg(test)]
mod tests;

use std::time::Duration;

use turnstone_api::{
    internal::v1::{
        ListAwayRequest, game_internal_service_client::GameInternalServiceClient,
        ladder_internal_service_server::LadderInternalServiceServer,
    },
    v1::ladder_service_server::LadderServiceServer,
};
use turnstone_background::Backlog;
use turnstone_domain::{Error, GameId, PlayerId, RequestId, Result};
use turnstone_peers::{Context, NewGame, Outbox, Pairer, Source, Way};
use turnstone_rpc::mesh::Routes;
use turnstone_rules_core::{Color, Position};
use turnstone_storage::Lockable;

use changes::Change;
use ladder::Ladder;
pub use ladder::add_main_ones;
use rules::UnavailablePlayers;

const SWEEP_BATCH: i64 = 100;

#[derive(Clone)]
struct Ladders {
    context: Context,
    outbox: Outbox,
}

pub fn start(context: &Context, outbox: Outbox, routes: &mut Routes) {
    let ladders = Ladders {
        context: context.clone(),
        outbox,
    };
    context.tasks.sweep(
        "take idle players off ladders",
        Duration::from_secs(1),
        &ladders,
        Ladders::remove_idle,
    );
    routes.add(LadderServiceServer::new(ladders.clone()));
    routes.add(LadderInternalServiceServer::new(ladders));
}

impl Ladders {
    async fn change<T, F>(
        &self,
        ladder: Ladder,
        body: impl FnOnce(Change) -> F + Send + 'static,
    ) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let now = self.context.clock.now();
        let locks = [ladder.id.lock_key()];
        self.context
            .database
            .transaction(&locks, move |tx| body(Change { tx, ladder, now }))
            .await
    }

    async fn unavailable(&self, players: &[PlayerId]) -> Result<UnavailablePlayers> {
        let on_vacation = self.away(players).await?;
        let standings = self
            .context
            .standing
            .of_all(Way::Ladder, players, None)
            .await?;
        let barred = standings
            .iter()
            .filter(|standing| standing.restriction.is_some());
        Ok(UnavailablePlayers {
            on_vacation,
            barred: barred.map(|standing| standing.player).collect(),
        })
    }

    /// Those of `players` who are on vacation.
    async fn away(&self, players: &[PlayerId]) -> Result<Vec<PlayerId>> {
        let request = ListAwayRequest {
            player_ids: players.iter().map(ToString::to_string).collect(),
        };
        let reply = GameInternalServiceClient::new(self.context.mesh.clone())
            .list_away(request)
            .await
            .map_err(Error::unavailable)?;
        Ok(reply
            .get_ref()
            .player_ids
            .iter()
            .filter_map(|id| PlayerId::parse(id))
            .collect())
    }

    async fn challenge(
        &self,
        ladder: Ladder,
        challenger: PlayerId,
        defender: PlayerId,
        request_id: Option<RequestId>,
    ) -> Result<GameId> {
        let players = [challenger, defender];
        let outbox = self.outbox.clone();
        let now = self.context.clock.now();
        let on_vacation = self.away(&players).await?;
        let pairer = Pairer {
            database: self.context.database.clone(),
            standing: self.context.standing.clone(),
            outbox: outbox.clone(),
            way: Way::Ladder,
            games_made: games::MADE,
        };
        let [own_capacity, capacity] = pairer.capacities(players).await?;
        let locks = [
            ladder.id.lock_key(),
            challenger.lock_key(),
            defender.lock_key(),
        ];
        let challenge = move |change: Change| async move {
            let Change { tx, ladder, .. } = &change;
            if let Some(first) = games::requested(tx, challenger, request_id.clone()).await? {
                let is_same = (first.ladder, first.defender) == (ladder.id, defender);
                return RequestId::repeat(first.id, is_same);
            }
            own_capacity.confirm(tx).await?.admit_caller()?;
            let barred = capacity
                .confirm(tx)
                .await?
                .restriction
                .map(|_| defender)
                .into_iter()
                .collect();
            let unavailable = UnavailablePlayers {
                on_vacation,
                barred,
            };
            let game = change
                .challenge(challenger, defender, &unavailable, request_id)
                .await?;
            let new_game = NewGame {
                id: game.id,
                start: Position::start(ladder.settings.variant),
                players: if game.challenger_color == Color::Black {
                    [challenger, defender]
                } else {
                    [defender, challenger]
                },
                time_control: ladder.settings.time_control,
                rated: true,
                origin: Source::Ladder(ladder.id),
            };
            outbox.start_game(tx, new_game).await.map(|()| game.id)
        };
        let game = self
            .context
            .database
            .transaction(&locks, move |tx| challenge(Change { tx, ladder, now }))
            .await?;
        self.outbox.ensure_started(game).await.map(|()| game)
    }

    async fn remove_idle(self) -> Result<Backlog> {
        let idle = rungs::idle(
            &self.context.database,
            self.context.clock.now(),
            SWEEP_BATCH,
        )
        .await?;
        for &(id, player) in &idle {
            let ladder = ladder::by_id(&self.context.database, id).await?;
            let could_challenge = self.has_anyone_to_challenge(&ladder, player).await?;
            self.change(ladder, move |change| async move {
                change.remove_if_idle(player, could_challenge).await
            })
            .await?;
        }
        Ok(Backlog::after(idle.len(), SWEEP_BATCH))
    }
}
