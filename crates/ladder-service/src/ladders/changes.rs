//! What joining, leaving, a challenge and a result do to a ladder.

use std::time::Duration;

use turnstone_api::v1::{ErrorReason, RankEventKind as Kind};
use turnstone_domain::{GameId, PlayerId, Refuse, RequestId, Result, Timestamp};
use turnstone_rules_core::Color;
use turnstone_storage::Transaction;

use super::{
    Ladder,
    rules::UnavailablePlayers,
    store::{
        games::{self, LadderGame, NOT_ENDED},
        history,
        rungs::{self, Rung},
    },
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

    async fn rank(&self, player: PlayerId) -> Result<Option<i32>> {
        Ok(self.rung(player).await?.map(|rung| rung.rank))
    }

    async fn running_games(&self, player: PlayerId) -> Result<Vec<LadderGame>> {
        let after_every_end = NOT_ENDED - Duration::from_millis(1);
        games::since(&self.tx, self.ladder.id, &[player], after_every_end).await
    }

    fn idle_at(&self) -> Timestamp {
        self.now + self.ladder.idle_limit
    }

    async fn note_activity(&self, player: PlayerId) -> Result<()> {
        rungs::set_idle_time(&self.tx, self.ladder.id, player, self.idle_at()).await
    }

    async fn record(
        &self,
        player: PlayerId,
        kind: Kind,
        rank: i32,
        game: Option<GameId>,
    ) -> Result<()> {
        history::insert(&self.tx, self.ladder.id, player, kind, rank, game, self.now).await
    }

    /// Returns the player's rank.
    pub async fn join(&self, player: PlayerId) -> Result<i32> {
        if let Some(rank) = self.rank(player).await? {
            return self.note_activity(player).await.map(|()| rank);
        }
        rungs::append(&self.tx, self.ladder.id, player, self.idle_at()).await?;
        let rank = blocks::store::player_count(&self.tx, self.ladder.id).await?;
        self.record(player, Kind::Joined, rank, None).await?;
        Ok(rank)
    }

    pub async fn remove(&self, player: PlayerId, why: Kind, game: Option<GameId>) -> Result<()> {
        let Some(rung) = self.rung(player).await? else {
            return Ok(());
        };
        for mut running in self.running_games(player).await? {
            if running.challenger_id == player {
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
        let rung = self.rung(player).await?;
        if rung.is_none_or(|rung| rung.idle_at > self.now) {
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
        let ladder = &self.ladder;
        let own = (challenger, self.rank(challenger).await?);
        let other = (defender, self.rank(defender).await?);
        let since = self.now - ladder.repeat_wait;
        let recent = games::since(&self.tx, self.ladder.id, &[challenger, defender], since).await?;
        if let Some((_, sentence)) = ladder.obstacle(own, other, &recent, unavailable) {
            return ErrorReason::CannotChallenge.refuse(sentence);
        }
        let game = LadderGame {
            id: GameId::generate(),
            ladder_id: self.ladder.id,
            challenger_id: challenger,
            defender_id: defender,
            challenger_color: Color::ALL[usize::from(rand::random::<bool>())],
            counts: true,
            ended_at: NOT_ENDED,
            vacated_place: None,
        };
        games::insert(&self.tx, game, request_id).await?;
        Ok(game)
    }

    /// A departed defender moves down when beaten, as one who stayed would. Otherwise a later winner
    /// would pass an earlier one.
    async fn lower_vacated_place(&self, won: LadderGame, place: i64) -> Result<()> {
        if won.vacated_place.is_none() {
            return Ok(());
        }
        for mut game in self.running_games(won.defender_id).await? {
            if (game.defender_id, game.vacated_place) == (won.defender_id, won.vacated_place) {
                game.vacated_place = Some(place);
                games::update(&self.tx, game).await?;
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
        let mut game = games::by_id(&self.tx, id).await?;
        if !game.is_running() {
            return Ok(());
        }
        game.ended_at = self.now;
        games::update(&self.tx, game).await?;
        self.note_activity(game.challenger_id).await?;
        self.note_activity(game.defender_id).await?;
        let Some(challenger) = self.rung(game.challenger_id).await?.filter(|_| game.counts) else {
            return Ok(());
        };
        let (defender, target) = match game.vacated_place {
            Some(place) => {
                let mut below = rungs::starting_at(&self.tx, self.ladder.id, place, 1).await?;
                (None, below.pop())
            }
            None => self.rung(game.defender_id).await.map(|rung| (rung, rung))?,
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
        let loser = match has_challenger_won {
            true => defender,
            false => Some(challenger),
        };
        match loser.filter(|_| timed_out) {
            Some(loser) => self.remove(loser.player, Kind::TimedOut, Some(id)).await,
            None => Ok(()),
        }
    }
}
