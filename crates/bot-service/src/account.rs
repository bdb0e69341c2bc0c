//! A built-in bot calls the public RPCs, as any client does. It skips only the gateway, whose place
//! it takes in saying who calls.

use futures_util::{StreamExt, stream::BoxStream};
use prost::Message;
use tokio::sync::OnceCell;
use turnstone_api::{
    internal::v1::{EnsureBotRequest, player_internal_service_client::PlayerInternalServiceClient},
    v1,
};
use turnstone_domain::{BUILT_IN_BOT_PREFIX, Error, PlayerId, PlayerKind, Result};
use turnstone_engine::Level;
use turnstone_rpc::{Caller, Mesh, catalog, mesh::Call};

pub struct Account {
    pub level: Level,
    mesh: Mesh,
    id: OnceCell<PlayerId>,
}

impl Account {
    pub fn new(mesh: Mesh, level: Level) -> Self {
        Self {
            level,
            mesh,
            id: OnceCell::new(),
        }
    }

    fn name(&self) -> String {
        format!("{BUILT_IN_BOT_PREFIX}{}", self.level.number())
    }

    pub async fn id(&self) -> Result<PlayerId> {
        let ensure = || async {
            let reply = PlayerInternalServiceClient::new(self.mesh.clone())
                .ensure_bot(EnsureBotRequest { name: self.name() })
                .await?;
            PlayerId::from_request(&reply.get_ref().player_id)
        };
        self.id.get_or_try_init(ensure).await.copied()
    }

    pub async fn describe(&self) -> Result<v1::Bot> {
        let player = v1::Player {
            id: self.id().await?.to_string(),
            name: self.name(),
            kind: PlayerKind::Bot.to_proto(),
            closed: false,
        };
        Ok(v1::Bot {
            player: Some(player),
            level: self.level.number().into(),
            level_name: self.level.name().into(),
        })
    }

    /// `rpc` is like `GameService/WatchMyGames`.
    pub async fn watch<R: Message + Default>(
        &self,
        rpc: &str,
        request: impl Message,
    ) -> Result<BoxStream<'static, Result<R>>> {
        let method =
            catalog::find(&format!("/turnstone.v1.{rpc}")).ok_or_else(catalog::unknown_method)?;
        let caller = Caller::without_token(self.id().await?, PlayerKind::Bot);
        let call = Call {
            headers: Caller::headers(Some(caller), None),
            ..Call::new(method, request.encode_to_vec().into())
        };
        Ok(self
            .mesh
            .send(call)
            .await?
            .map(|reply| R::decode(reply?).map_err(Error::fault))
            .boxed())
    }

    pub async fn call<R: Message + Default>(&self, rpc: &str, request: impl Message) -> Result<R> {
        let reply = self.watch(rpc, request).await?.next().await;
        reply.unwrap_or_else(|| Err(Error::unavailable("a reply was empty")))
    }
}
