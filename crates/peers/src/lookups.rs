//! What services ask each other before they pair players, or about a game.

use std::time::Duration;

use turnstone_api::{
    internal::v1::{CountRunningGamesRequest, GetRatingsRequest, ListEstrangedRequest, RatingKey},
    v1,
};
use turnstone_domain::{Error, GameId, PlayerId, Result, Speed, variant};
use turnstone_rpc::Mesh;
use turnstone_rules_core::Variant;
use turnstone_storage::Batches;

/// How long a pairing waits for another service before it does without.
const TIMEOUT: Duration = Duration::from_secs(1);

type Pair = (PlayerId, PlayerId);

pub async fn get_game(mesh: &Mesh, id: GameId) -> Result<v1::Game> {
    let request = v1::GetGameRequest {
        game_id: id.to_string(),
    };
    Ok(mesh.call(request).await?.game.unwrap_or_default())
}

/// Each of `players` with each of `others`, or with anyone, where either ignores the other.
async fn ignore_pairs(
    mesh: &Mesh,
    players: &[PlayerId],
    others: Option<&[PlayerId]>,
) -> Result<Vec<Pair>> {
    let request = ListEstrangedRequest {
        player_ids: players.iter().map(ToString::to_string).collect(),
        other_ids: others
            .into_iter()
            .flatten()
            .map(ToString::to_string)
            .collect(),
        with_anyone: others.is_none(),
    };
    let reply = mesh.call_within(TIMEOUT, request).await;
    let found = reply.map_err(Error::unavailable)?.estrangements.into_iter();
    Ok(found
        .filter_map(|each| PlayerId::parse(&each.player_id).zip(PlayerId::parse(&each.other_id)))
        .collect())
}

/// The questions that each ticket and challenge raises. Concurrent ones share a call.
#[derive(Clone)]
pub struct Lookups {
    mesh: Mesh,
    ratings: Batches<RatingKey, f64>,
    running_games: Batches<String, i32>,
    either_ignores: Batches<Pair, bool>,
}

impl Lookups {
    pub fn start(mesh: &Mesh) -> Self {
        Self {
            ratings: Batches::of_calls(mesh, ratings),
            running_games: Batches::of_calls(mesh, running_games),
            either_ignores: Batches::of_calls(mesh, either_ignores),
            mesh: mesh.clone(),
        }
    }

    pub async fn rating(&self, player: PlayerId, variant: Variant, speed: Speed) -> Result<i32> {
        let key = RatingKey {
            player_id: player.to_string(),
            variant: variant::to_proto(variant),
            speed: speed.to_proto(),
        };
        let rating = self.ratings.call(key).await.map_err(Error::unavailable)?;
        Ok(rating.round() as i32)
    }

    pub async fn running_games(&self, player: PlayerId) -> Result<i32> {
        self.running_games.call(player.to_string()).await
    }

    pub async fn either_ignores(&self, player: PlayerId, other: PlayerId) -> Result<bool> {
        self.either_ignores.call((player, other)).await
    }

    /// Those who ignore `player`, or whom `player` ignores: among `others`, or else among everyone.
    pub async fn ignored_either_way(
        &self,
        player: PlayerId,
        others: Option<&[PlayerId]>,
    ) -> Result<Vec<PlayerId>> {
        let found = ignore_pairs(&self.mesh, &[player], others).await?;
        Ok(found.into_iter().map(|(_, other)| other).collect())
    }
}

async fn ratings(mesh: Mesh, keys: Vec<RatingKey>) -> Result<Vec<f64>> {
    let request = GetRatingsRequest { keys };
    Ok(mesh.call_within(TIMEOUT, request).await?.ratings)
}

async fn running_games(mesh: Mesh, player_ids: Vec<String>) -> Result<Vec<i32>> {
    let request = CountRunningGamesRequest { player_ids };
    Ok(mesh.call_within(TIMEOUT, request).await?.counts)
}

async fn either_ignores(mesh: Mesh, pairs: Vec<Pair>) -> Result<Vec<bool>> {
    let (players, others): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    let found = ignore_pairs(&mesh, &players, Some(&others)).await?;
    Ok(pairs.iter().map(|pair| found.contains(pair)).collect())
}
