//! Web Push: who has subscribed, and what they are told.

mod encryption;
mod grpc;
mod protocol;
mod sending;
mod store;

use std::sync::Arc;

use http::Uri;
use serde_json::json;
use tokio::sync::OnceCell;
use turnstone_api::{
    internal::v1::PushToPlayerRequest,
    v1::{Origin, SubscribeToPushRequest},
};
use turnstone_domain::{Clock, Error, GameId, PlayerId, Result, TournamentId, variant};
use turnstone_http_client::{HttpClient, Networks};
use turnstone_peers::{Context, Directory};
use turnstone_rpc::Caller;
use turnstone_storage::Database;
use url::Url;

use crate::{players::Players, secrets, tokens};
use protocol::{Message, ServerKey};
use sending::Sender;
use store::Subscription;

pub use store::tables;

const MOST_SUBSCRIPTIONS: i64 = 10;
const LONGEST_ENDPOINT: usize = 2000;

#[derive(Clone)]
pub struct Push {
    database: Database,
    clock: Clock,
    directory: Directory,
    players: Players,
    public_url: Arc<str>,
    http: HttpClient,
    sender: Sender,
    /// Read at its first use.
    key: Arc<OnceCell<Arc<ServerKey>>>,
}

impl Push {
    pub fn new(
        context: &Context,
        players: Players,
        public_url: Arc<str>,
        networks: Networks,
    ) -> Self {
        let http = HttpClient::new(networks);
        Self {
            database: context.database.clone(),
            clock: context.clock.clone(),
            directory: context.directory.clone(),
            players,
            public_url,
            sender: Sender::new(context, http.clone()),
            http,
            key: Arc::default(),
        }
    }

    async fn key(&self) -> Result<Arc<ServerKey>> {
        let read = async || {
            let secret = secrets::secret(&self.database, "push", ServerKey::generate()?).await?;
            ServerKey::new(&secret, &self.public_url).map(Arc::new)
        };
        self.key.get_or_try_init(read).await.cloned()
    }

    /// This only gives an early answer. Each connection is judged again.
    async fn checked_endpoint(&self, text: &str) -> Result<()> {
        let malformed = || {
            Error::invalid_field(
                "The endpoint must be an https URL, with no password and at most 2,000 characters.",
            )
        };
        let url = Url::parse(text)
            .ok()
            .filter(|url| !url.authority().contains('@') && text.len() <= LONGEST_ENDPOINT);
        let uri: Uri = url.and(text.parse().ok()).ok_or_else(malformed)?;
        if self.http.is_forbidden(&uri).await {
            return Err(Error::invalid_field(
                "The endpoint leads to no public address. The operator can allow a private network with --webhook-network.",
            ));
        }
        let only_public = HttpClient::new(Networks::PublicAnd(Vec::new()));
        match uri.scheme_str() {
            Some("https") => Ok(()),
            Some("http") if only_public.is_forbidden(&uri).await => Ok(()),
            _ => Err(malformed()),
        }
    }

    async fn subscribe(&self, caller: Caller, request: SubscribeToPushRequest) -> Result<()> {
        let (public_key, auth_secret) = protocol::read_keys(&request.p256dh, &request.auth)?;
        self.checked_endpoint(&request.endpoint).await?;
        let subscription = Subscription {
            token_id: caller.token,
            player_id: caller.player,
            endpoint: request.endpoint,
            public_key,
            auth_secret,
            renewed_at: self.clock.now(),
        };
        let lock = Some(turnstone_storage::LockKey::new(
            "push endpoint",
            &subscription.endpoint,
        ));
        let save = move |tx| async move {
            tokens::require_token(&tx, caller).await?;
            store::replace(&tx, subscription, MOST_SUBSCRIPTIONS).await
        };
        self.players.change_with(caller.player, lock, save).await
    }

    async fn unsubscribe(&self, caller: Caller) -> Result<()> {
        let delete = move |tx| async move { store::delete(&tx, caller.token).await };
        self.players.change(caller.player, delete).await
    }

    pub async fn tell(&self, request: PushToPlayerRequest) -> Result<()> {
        let player = PlayerId::from_request(&request.player_id)?;
        let (subscriptions, hashes): (Vec<_>, Vec<_>) =
            store::with_token_hashes(&self.database, player)
                .await?
                .into_iter()
                .unzip();
        let awake = tokens::awake(&self.database, hashes, self.clock.now()).await?;
        let subscriptions = subscriptions
            .into_iter()
            .filter(|each| awake.contains(&each.token_id))
            .collect();
        let message = self.message(&request).await?;
        self.sender
            .start(player, subscriptions, message, self.key().await?)
    }

    async fn message(&self, request: &PushToPlayerRequest) -> Result<Message> {
        let game = GameId::from_request(&request.game_id)?;
        let opponent = PlayerId::from_request(&request.opponent_id)?;
        let opponent = self
            .directory
            .require_all(&[opponent])
            .await?
            .player(opponent);
        let variant = variant::from_request(request.variant)?;
        let title = match request.origin() {
            _ if !request.has_started => "Your turn",
            Origin::AutoMatch => "Opponent found",
            Origin::Tournament => "Your round starts",
            Origin::Ladder => "Your ladder game has started",
            _ => "Your game has started",
        };
        // A round may bring a player many games at once.
        let round = TournamentId::parse(&request.origin_id)
            .filter(|_| request.has_started && request.origin() == Origin::Tournament);
        let topic = format!("{:032x}", round.map_or(game.bits(), TournamentId::bits));
        let payload = json!({
            "title": title,
            "body": format!("{variant} against {}", opponent.shown_name()),
            "url": format!("/game/{game}"),
            "tag": topic,
        });
        Ok(Message {
            payload: payload.to_string(),
            topic,
            is_urgent: request.has_started,
            expires_at: request.expire_time.unwrap_or_default().into(),
        })
    }
}
