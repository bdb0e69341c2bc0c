//! Starts a ladder game, with what other services know of its players.

use turnstone_api::internal::v1::ListAwayRequest;
use turnstone_domain::{Entrants, Error, GameId, PlayerId, RequestId, Result};
use turnstone_peers::{NewGame, Source, Way};
use turnstone_rpc::Principal;
use turnstone_rules_core::{Color, Position};
use turnstone_storage::Lockable;

use super::{Change, Ladder, Ladders, rules::UnavailablePlayers, store::games};

impl Ladders {
    pub(super) async fn unavailable(&self, players: &[PlayerId]) -> Result<UnavailablePlayers> {
        let on_vacation = self.away(players).await?;
        let standings = self.standing.of_all(Way::Ladder, players, None).await?;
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
        let reply = self.mesh.call(request).await.map_err(Error::unavailable)?;
        let ids = reply.player_ids.iter();
        Ok(ids.filter_map(|id| PlayerId::parse(id)).collect())
    }

    pub(super) async fn challenge(
        &self,
        ladder: Ladder,
        by: Principal,
        challenger: PlayerId,
        defender: PlayerId,
        request_id: Option<RequestId>,
    ) -> Result<GameId> {
        let players = [challenger, defender];
        let outbox = self.outbox.clone();
        let now = self.clock.now();
        let on_vacation = self.away(&players).await?;
        let rated = ladder.entrants != Entrants::HumansAndBots
            || self
                .directory
                .require_all(&players)
                .await?
                .can_be_rated(players);
        let reservation = self
            .standing
            .reserve(Way::Ladder, players, ladder.time_control.speed())
            .await?;
        let locks = [
            ladder.id.lock_key(),
            challenger.lock_key(),
            defender.lock_key(),
        ];
        let challenge = move |change: Change| async move {
            let Change { tx, ladder, .. } = &change;
            if let Some(first) = games::requested(tx, challenger, request_id.clone()).await? {
                let is_same = (first.ladder_id, first.defender_id) == (ladder.id, defender);
                return RequestId::repeat(first.id, is_same);
            }
            let [own, other] = reservation.standings;
            own.admit_caller()?;
            let barred = Vec::from_iter(other.restriction.map(|_| defender));
            let unavailable = UnavailablePlayers {
                on_vacation,
                barred,
            };
            let game = change
                .challenge(
                    reservation.game,
                    challenger,
                    defender,
                    &unavailable,
                    request_id,
                )
                .await?;
            let players = match game.challenger_color {
                Color::Black => [challenger, defender],
                Color::White => [defender, challenger],
            };
            let new_game = NewGame {
                id: game.id,
                start: Position::start(ladder.variant),
                players,
                time_control: ladder.time_control,
                rated,
                origin: Source::Ladder(ladder.id),
            };
            reservation.keep(tx);
            outbox
                .audit_if_key(tx, by, "ChallengeRung", game.id, challenger)
                .await?;
            outbox.start_games(tx, &[new_game]).await.map(|()| game.id)
        };
        let challenge = move |tx| challenge(Change { tx, ladder, now });
        let game = self.database.transaction(&locks, challenge).await?;
        self.outbox.ensure_started(&[game]).await.map(|()| game)
    }
}
