//! Ladders and rungs as the API shows them to one viewer.

use turnstone_api::v1;
use turnstone_domain::{PlayerId, Result, proto_duration, variant};
use turnstone_rpc::{Cursor, Page, PageRequest};

use super::store::{games, rungs, rungs::Rung};
use super::{Ladder, Ladders, rules::UnavailablePlayers};
use crate::blocks;

impl Ladders {
    async fn rung_of(&self, ladder: &Ladder, player: Option<PlayerId>) -> Result<Option<Rung>> {
        let Some(player) = player else {
            return Ok(None);
        };
        rungs::of_player(&self.database, ladder.id, player).await
    }

    pub(super) async fn present(
        &self,
        ladder: Ladder,
        viewer: Option<PlayerId>,
    ) -> Result<v1::Ladder> {
        let player_count = blocks::store::player_count(&self.database, ladder.id).await?;
        let own = self.rung_of(&ladder, viewer).await?;
        Ok(v1::Ladder {
            id: ladder.id.to_string(),
            player_count,
            my_rank: own.map_or(0, |rung| rung.rank),
            variant: variant::to_proto(ladder.variant),
            main: ladder.main_for.is_some(),
            entrants: ladder.entrants.to_proto().into(),
            time_control: Some(ladder.time_control.into()),
            rules: Some(v1::LadderRules {
                reach: ladder.reach,
                max_outgoing: ladder.max_outgoing,
                max_incoming: ladder.max_incoming,
                repeat_wait: Some(proto_duration(ladder.repeat_wait)),
                idle_limit: Some(proto_duration(ladder.idle_limit)),
            }),
            name: ladder.name,
        })
    }

    pub(super) async fn page_of_rungs(
        &self,
        ladder: &Ladder,
        near: Option<PlayerId>,
        page: PageRequest,
    ) -> Result<Page<Rung>> {
        let database = &self.database;
        let first = match (&page.after, self.rung_of(ladder, near).await?) {
            (Some(cursor), _) => cursor.key.saturating_add(1).max(0),
            (None, Some(rung)) => {
                rungs::place_above(database, ladder.id, rung.place, ladder.reach).await?
            }
            (None, None) => 0,
        };
        let rungs = rungs::starting_at(database, ladder.id, first, page.limit()).await?;
        Ok(page.finish(rungs, |rung| Cursor::new(0, rung.place, rung.player)))
    }

    /// What keeps `viewer` from challenging each of `rungs`. Without `must_know`, it does without what
    /// other services cannot tell.
    async fn obstacles(
        &self,
        ladder: &Ladder,
        rungs: &[Rung],
        viewer: PlayerId,
        must_know: bool,
    ) -> Result<Vec<Option<(v1::Obstacle, String)>>> {
        let own = self.rung_of(ladder, Some(viewer)).await?;
        let own_rank = own.map(|rung| rung.rank);
        let is_in_reach = |rung: &&Rung| {
            own_rank.is_some_and(|own| (own - ladder.reach..own).contains(&rung.rank))
        };
        let mut concerned: Vec<_> = rungs
            .iter()
            .filter(is_in_reach)
            .map(|rung| rung.player)
            .collect();
        let mut recent = Vec::new();
        let mut unavailable = UnavailablePlayers::default();
        if !concerned.is_empty() {
            concerned.push(viewer);
            let since = self.clock.now() - ladder.repeat_wait;
            recent = games::since(&self.database, ladder.id, &concerned, since).await?;
            unavailable = match self.unavailable(&concerned).await {
                Err(error) if must_know => return Err(error),
                known => known.unwrap_or_default(),
            };
        }
        let obstacle = |rung: &Rung| {
            let defender = (rung.player, Some(rung.rank));
            ladder.obstacle((viewer, own_rank), defender, &recent, &unavailable)
        };
        Ok(rungs.iter().map(obstacle).collect())
    }

    pub(super) async fn has_anyone_to_challenge(
        &self,
        ladder: &Ladder,
        player: PlayerId,
    ) -> Result<bool> {
        let database = &self.database;
        let reach = ladder.reach;
        let is_offered = self.standing.site.settings().await.offers(ladder.variant);
        let Some(own) = self
            .rung_of(ladder, Some(player))
            .await?
            .filter(|_| is_offered)
        else {
            return Ok(false);
        };
        let first = rungs::place_above(database, ladder.id, own.place, reach).await?;
        let near = rungs::starting_at(database, ladder.id, first, reach.into()).await?;
        let obstacles = self.obstacles(ladder, &near, player, true).await?;
        Ok(obstacles.contains(&None))
    }

    pub(super) async fn present_rungs(
        &self,
        ladder: &Ladder,
        rungs: &[Rung],
        viewer: Option<PlayerId>,
    ) -> Result<Vec<v1::Rung>> {
        // The list is worth showing while game-service is down. A challenge asks again.
        let obstacles = match viewer {
            Some(viewer) => self.obstacles(ladder, rungs, viewer, false).await?,
            None => vec![None; rungs.len()],
        };
        let players: Vec<_> = rungs.iter().map(|rung| rung.player).collect();
        let running = games::running(&self.database, ladder.id, &players).await?;
        let names = self.directory.names(players).await;
        let rungs = rungs.iter().zip(obstacles).map(|(rung, obstacle)| {
            let can_challenge = viewer.is_some() && obstacle.is_none();
            let (obstacle, obstacle_text) = obstacle.unwrap_or_default();
            v1::Rung {
                rank: rung.rank,
                player: Some(names.player(rung.player)),
                game_ids: running
                    .iter()
                    .filter(|game| [game.challenger_id, game.defender_id].contains(&rung.player))
                    .map(|game| game.id.to_string())
                    .collect(),
                can_challenge,
                obstacle: obstacle.into(),
                obstacle_text,
            }
        });
        Ok(rungs.collect())
    }
}
