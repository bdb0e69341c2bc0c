//! A built-in bot calls the public RPCs, as any client does. It skips only the gateway, whose place
//! it takes in saying who calls.

use futures_util::StreamExt;
use prost::Message;
use tokio::sync::OnceCell;
use turnstone_api::{internal::v1::EnsureBotRequest, v1};
use turnstone_domain::{BUILT_IN_BOT_PREFIX, Error, PlayerId, PlayerKind, Result};
use turnstone_engine::Level;
use turnstone_rpc::{Caller, Mesh, Principal, ResponseStream, Rpc, mesh::Call, services::Unary};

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
            let request = EnsureBotRequest { name: self.name() };
            PlayerId::from_request(&self.mesh.call(request).await?.player_id)
        };
        self.id.get_or_try_init(ensure).await.copied()
    }

    pub async fn describe(&self) -> Result<v1::Bot> {
        let player = v1::Player {
            id: self.id().await?.to_string(),
            name: self.name(),
            kind: PlayerKind::Bot.to_proto(),
            ..Default::default()
        };
        Ok(v1::Bot {
            player: Some(player),
            level: self.level.number().into(),
            level_name: self.level.name().into(),
        })
    }

    async fn caller(&self) -> Result<Option<Caller>> {
        Ok(Some(Caller::without_token(
            self.id().await?,
            PlayerKind::Bot,
        )))
    }

    pub async fn watch<R: Rpc>(&self, request: R) -> Result<ResponseStream<R::Response>> {
        let mut call = Call::of(request);
        call.caller = self.caller().await?.map(Principal::Player);
        let decode = |reply: Result<_, _>| R::Response::decode(reply?).map_err(Error::fault);
        Ok(self.mesh.send(call).await?.map(decode).boxed())
    }

    pub async fn call<R: Rpc<Kind = Unary>>(&self, request: R) -> Result<R::Response> {
        self.mesh.call_as(self.caller().await?, None, request).await
    }

    /// For a call whose effect the streams will show.
    pub async fn send(&self, request: impl Rpc<Kind = Unary>) -> Result<()> {
        self.call(request).await.map(drop)
    }
}
