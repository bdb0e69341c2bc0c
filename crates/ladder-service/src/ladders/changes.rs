//! What joining, leaving, a challenge and a result do to a ladder.

use std::collections::BTreeSet;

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

    pub async fn rank(&self, player: PlayerId) -> Result<Option<i32>> {
        Ok(self.rung(player).await?.map(|rung| rung.rank))
    }

    async fn running_games(&self, player: PlayerId) -> Result<Vec<LadderGame>> {
        games::running(&self.tx, self.ladder.id, &[player]).await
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
        id: GameId,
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
            id,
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

    /// Puts `climber` at `place`, and moves everyone from there to them down one. Departed defenders
    /// move too, as if they had stayed. Returns those who were passed, as they stood before.
    async fn climb(&self, climber: Rung, place: i64) -> Result<Vec<Rung>> {
        let Self { tx, ladder, .. } = self;
        let first = rungs::starting_at(tx, ladder.id, place, 1).await?.pop();
        let distance = first.map_or(0, |first| climber.rank - first.rank);
        let passed = rungs::starting_at(tx, ladder.id, place, distance.into()).await?;
        let vacated = games::vacated(tx, ladder.id, place..climber.place).await?;
        let mut places = BTreeSet::from_iter(passed.iter().map(|rung| rung.place));
        places.extend(vacated.iter().filter_map(|game| game.vacated_place));
        let below = |place: i64| *places.range(place + 1..).next().unwrap_or(&climber.place);
        // Two may not share a place even for a moment, so the climber steps aside first.
        let mut moves = vec![(climber.player, climber.place, 0)];
        moves.extend(
            passed
                .iter()
                .rev()
                .map(|rung| (rung.player, rung.place, below(rung.place))),
        );
        moves.push((climber.player, 0, place));
        rungs::shift(tx, ladder.id, moves).await?;
        for mut game in vacated {
            game.vacated_place = game.vacated_place.map(below);
            games::update(tx, game).await?;
        }
        Ok(passed)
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
        let vacated_place = game.vacated_place.take();
        games::update(&self.tx, game).await?;
        self.note_activity(game.challenger_id).await?;
        self.note_activity(game.defender_id).await?;
        let Some(challenger) = self.rung(game.challenger_id).await?.filter(|_| game.counts) else {
            return Ok(());
        };
        let defender = self.rung(game.defender_id).await?;
        let defender = defender.filter(|_| vacated_place.is_none());
        let has_challenger_won = winner == Some(game.challenger_color);
        let target = vacated_place.or(defender.map(|rung| rung.place));
        let passed = match target.filter(|&place| has_challenger_won && place < challenger.place) {
            Some(place) => self.climb(challenger, place).await?,
            None => Vec::new(),
        };
        for rung in &passed {
            self.record(rung.player, Kind::Overtaken, rung.rank + 1, Some(id))
                .await?;
        }
        if let Some(first) = passed.first() {
            self.record(challenger.player, Kind::Climbed, first.rank, Some(id))
                .await?;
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
