use std::{collections::HashMap, sync::Arc, time::Duration};

use moka::sync::Cache;
use turnstone_api::{
    internal::v1::{
        GetPlayersRequest, player_internal_service_client::PlayerInternalServiceClient,
    },
    v1,
};

use crate::{Error, Mesh, PlayerId, PlayerKind, Result, mesh::within};

const CACHED_PLAYERS: u64 = 100_000;
const KEPT_FOR: Duration = Duration::from_secs(60);
const PLAYERS_PER_CALL: usize = 500;
/// A reply goes out without names rather than wait longer for them.
const PATIENCE: Duration = Duration::from_secs(1);

/// Players' names, for the services that store only their ids.
#[derive(Clone)]
pub struct Directory {
    mesh: Mesh,
    names: Cache<PlayerId, Arc<v1::Player>>,
}

/// The result of one look-up.
pub struct Names(HashMap<PlayerId, Arc<v1::Player>>);

impl Names {
    pub fn player(&self, id: PlayerId) -> v1::Player {
        self.0.get(&id).map_or_else(
            || v1::Player {
                id: id.to_string(),
                ..Default::default()
            },
            |player| (**player).clone(),
        )
    }
}

impl Directory {
    pub fn new(mesh: Mesh) -> Self {
        let names = Cache::builder()
            .max_capacity(CACHED_PLAYERS)
            .time_to_live(KEPT_FOR)
            .build();
        Self { mesh, names }
    }

    /// Never fails: a name that cannot be had is left empty.
    pub async fn names(&self, ids: impl IntoIterator<Item = PlayerId>) -> Names {
        let mut found = HashMap::new();
        let _ = self.look_up(ids.into_iter().collect(), &mut found).await;
        Names(found)
    }

    /// Refuses an id that player-service does not know. If it cannot be asked, the id passes.
    pub async fn refuse_unknown(&self, id: PlayerId) -> Result<()> {
        match self.require(id).await {
            Err(error) if error.reason() == Some(v1::ErrorReason::PlayerNotFound) => Err(error),
            _ => Ok(()),
        }
    }

    /// Fails unless the player is known to exist.
    pub async fn require(&self, id: PlayerId) -> Result<()> {
        self.require_all(&[id]).await
    }

    pub async fn kind(&self, id: PlayerId) -> Result<PlayerKind> {
        self.require(id).await?;
        Ok(PlayerKind::from_proto(
            self.names([id]).await.player(id).kind,
        ))
    }

    pub async fn require_all(&self, ids: &[PlayerId]) -> Result<()> {
        let mut found = HashMap::new();
        self.look_up(ids.into(), &mut found)
            .await
            .map_err(Error::unavailable)?;
        ids.iter()
            .all(|id| found.contains_key(id))
            .then_some(())
            .ok_or_else(PlayerId::not_found)
    }

    async fn look_up(
        &self,
        mut ids: Vec<PlayerId>,
        found: &mut HashMap<PlayerId, Arc<v1::Player>>,
    ) -> Result<()> {
        ids.sort_unstable();
        ids.dedup();
        found.extend(
            ids.iter()
                .filter_map(|&id| Some((id, self.names.get(&id)?))),
        );
        ids.retain(|id| !found.contains_key(id));
        for batch in ids.chunks(PLAYERS_PER_CALL) {
            let player_ids = batch.iter().map(ToString::to_string).collect();
            let request = within(PATIENCE, GetPlayersRequest { player_ids });
            let reply = PlayerInternalServiceClient::new(self.mesh.clone())
                .get_players(request)
                .await?;
            for player in reply.into_inner().players {
                let (id, name) = (PlayerId::from_request(&player.id)?, Arc::new(player));
                self.names.insert(id, name.clone());
                found.insert(id, name);
            }
        }
        Ok(())
    }
}
