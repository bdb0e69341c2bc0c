//! What joining, leaving, a challenge and a result do to a ladder.

use std::time::Duration;

use turnstone_api::v1::{ErrorReason, RankEventKind as Kind};
use turnstone_domain::{Error, GameId, PlayerId, RequestId, Result, Timestamp};
use turnstone_rules_core::Color;
use turnstone_storage::Transaction;

use super::{
    Ladder,
    games::{self, LadderGame, NOT_ENDED},
    rules::UnavailablePlayers,
    rungs::{self, Rung},
};
use crate::blocks;

/// A transaction that holds a ladder's lock.
pub struct Change {
    pub tx: Transaction,
    pub ladder: Ladder,
    pub now: Timestamp,
}

impl Change {
    async fn rung(&self, player: PlayerId) -> Result<Option<Rung>> {
        rungs::of_player(&self.tx, self.ladder.id, player).await
    }

    async fn running_games(&self, player: PlayerId) -> Result<Vec<LadderGame>> {
        games::since(
            &self.tx,
            self.ladder.id,
            &[player],
            NOT_ENDED - Duration::from_millis(1),
        )
        .await
    }

    async fn note_activity(&self, player: PlayerId) -> Result<()> {
        rungs::set_idle_time(
            &self.tx,
            self.ladder.id,
            player,
            self.now + self.ladder.settings.rules.idle_limit,
        )
        .await
    }

    /// Returns the player's rank.
    pub async fn join(&self, player: PlayerId) -> Result<i32> {
        if let Some(rung) = self.rung(player).await? {
            return self.note_activity(player).await.map(|()| rung.rank);
        }
        rungs::append(
            &self.tx,
            self.ladder.id,
            player,
            self.now + self.ladder.settings.rules.idle_limit,
        )
        .await?;
        let rank = blocks::player_count(&self.tx, self.ladder.id).await?;
        self.record(player, Kind::Joined, rank, None)
            .await
            .map(|()| rank)
    }

    pub async fn remove(&self, player: PlayerId, why: Kind, game: Option<GameId>) -> Result<()> {
        let Some(rung) = self.rung(player).await? else {
            return Ok(());
        };
        for mut running in self.running_games(player).await? {
            if running.challenger == player {
                running.counts = false;
            } else {
                running.vacated_place.get_or_insert(rung.place);
            }
            games::update(&self.tx, running).await?;
        }
        rungs::remove(&self.tx, self.ladder.id, rung).await?;
        self.record(player, why, rung.rank, game).await
    }

    /// Nobody is idle while a game of theirs runs, or who has nobody to challenge.
    pub async fn remove_if_idle(&self, player: PlayerId, could_challenge: bool) -> Result<()> {
        if self
            .rung(player)
            .await?
            .is_none_or(|rung| rung.idle_at > self.now)
        {
            return Ok(());
        }
        match could_challenge && self.running_games(player).await?.is_empty() {
            true => self.remove(player, Kind::IdledOut, None).await,
            false => self.note_activity(player).await,
        }
    }

    pub async fn challenge(
        &self,
        challenger: PlayerId,
        defender: PlayerId,
        unavailable: &UnavailablePlayers,
        request_id: Option<RequestId>,
    ) -> Result<LadderGame> {
        let rules = self.ladder.settings.rules;
        let [own_rank, rank] = [self.rung(challenger).await?, self.rung(defender).await?]
            .map(|rung| rung.map(|rung| rung.rank));
        let recent = games::since(
            &self.tx,
            self.ladder.id,
            &[challenger, defender],
            self.now - rules.repeat_wait,
        )
        .await?;
        if let Some((_, sentence)) = rules.obstacle(
            (challenger, own_rank),
            (defender, rank),
            &recent,
            unavailable,
        ) {
            return Err(Error::new(ErrorReason::CannotChallenge, sentence));
        }
        let game = LadderGame {
            id: GameId::generate(),
            ladder: self.ladder.id,
            challenger,
            defender,
            challenger_color: if rand::random() {
                Color::Black
            } else {
                Color::White
            },
            counts: true,
            ended_at: NOT_ENDED,
            vacated_place: None,
        };
        games::insert(&self.tx, game, request_id)
            .await
            .map(|()| game)
    }

    /// A departed defender moves down when beaten, as one who stayed would. Otherwise a later winner
    /// would pass an earlier one.
    async fn lower_vacated_place(&self, won: LadderGame, place: i64) -> Result<()> {
        if won.vacated_place.is_none() {
            return Ok(());
        }
        for game in self.running_games(won.defender).await? {
            if (game.defender, game.vacated_place) == (won.defender, won.vacated_place) {
                games::update(
                    &self.tx,
                    LadderGame {
                        vacated_place: Some(place),
                        ..game
                    },
                )
                .await?;
            }
        }
        Ok(())
    }

    /// A repeat changes nothing.
    pub async fn count_result(
        &self,
        id: GameId,
        winner: Option<Color>,
        timed_out: bool,
    ) -> Result<()> {
        let game = games::game(&self.tx, id).await?;
        if !game.is_running() {
            return Ok(());
        }
        games::update(
            &self.tx,
            LadderGame {
                ended_at: self.now,
                ..game
            },
        )
        .await?;
        self.note_activity(game.challenger).await?;
        self.note_activity(game.defender).await?;
        let Some(challenger) = self.rung(game.challenger).await?.filter(|_| game.counts) else {
            return Ok(());
        };
        let (defender, target) = match game.vacated_place {
            Some(place) => (
                None,
                rungs::starting_at(&self.tx, self.ladder.id, place, 1)
                    .await?
                    .pop(),
            ),
            None => self.rung(game.defender).await.map(|rung| (rung, rung))?,
        };
        let has_challenger_won = winner == Some(game.challenger_color);
        if let Some(target) =
            target.filter(|target| has_challenger_won && challenger.rank > target.rank)
        {
            for passed in rungs::climb(&self.tx, self.ladder.id, challenger, target).await? {
                self.record(passed.player, Kind::Overtaken, passed.rank + 1, Some(id))
                    .await?;
            }
            self.record(challenger.player, Kind::Climbed, target.rank, Some(id))
                .await?;
            self.lower_vacated_place(game, target.place + 1).await?;
        } else {
            for rung in [Some(challenger), defender].into_iter().flatten() {
                self.record(rung.player, Kind::Held, rung.rank, Some(id))
                    .await?;
            }
        }
        let loser = if has_challenger_won {
            defender
        } else {
            Some(challenger)
        };
        match loser.filter(|_| timed_out) {
            Some(loser) => self.remove(loser.player, Kind::TimedOut, Some(id)).await,
            None => Ok(()),
        }
    }
}
