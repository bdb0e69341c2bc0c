use std::time::Duration;

use tonic::{
    Request, Status,
    metadata::AsciiMetadataValue,
    service::{Interceptor, interceptor::InterceptedService},
    transport::{Channel, ClientTlsConfig, Endpoint},
};
use turnstone_api::v1;

/// The URL is not one that a client can use.
pub type ConnectError = tonic::transport::Error;

/// What the generated clients of a [`Client`] send their calls through.
pub type Transport = InterceptedService<Channel, Bearer>;

#[derive(Clone, Default)]
pub struct Bearer(Option<String>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(token) = &self.0 {
            let header = AsciiMetadataValue::try_from(format!("Bearer {token}"));
            let mut header =
                header.map_err(|_| Status::unauthenticated("The token is malformed."))?;
            header.set_sensitive(true);
            request.metadata_mut().insert("authorization", header);
        }
        Ok(request)
    }
}

/// A connection and, optionally, a token. Clones share the connection.
#[derive(Clone)]
pub struct Client {
    channel: Channel,
    bearer: Bearer,
    pub(crate) retry_time: Duration,
}

impl Client {
    /// A visitor's client for `http://HOST:PORT` or `https://HOST`. It connects on first use, and
    /// must be made inside a tokio runtime.
    pub fn new(url: &str) -> Result<Self, ConnectError> {
        // tonic accepts a bare `HOST:PORT`, and then fails each call as if the server were down.
        // An empty URL gets the error that such a one deserves.
        let url = if url.contains("://") { url } else { "" };
        let mut endpoint = Endpoint::from_shared(url.to_owned())?
            .connect_timeout(Duration::from_secs(5))
            .http2_keep_alive_interval(Duration::from_secs(10))
            .keep_alive_timeout(Duration::from_secs(5));
        if endpoint.uri().scheme_str() == Some("https") {
            endpoint = endpoint.tls_config(ClientTlsConfig::new().with_native_roots())?;
        }
        Ok(Self::from_channel(endpoint.connect_lazy()))
    }

    /// A visitor's client on a channel that the caller has set up.
    pub fn from_channel(channel: Channel) -> Self {
        Self {
            channel,
            bearer: Bearer::default(),
            retry_time: Duration::from_secs(60),
        }
    }

    /// A client on the same connection that calls with `token`.
    pub fn with_token(&self, token: impl Into<String>) -> Self {
        Self {
            bearer: Bearer(Some(token.into())),
            ..self.clone()
        }
    }

    /// Sets how long, in all, a call waits between its retries before it gives up. It is a minute
    /// unless set.
    pub fn with_patience(self, retry_time: Duration) -> Self {
        Self { retry_time, ..self }
    }

    /// The token, to keep for next time.
    pub fn token(&self) -> Option<&str> {
        self.bearer.0.as_deref()
    }

    /// The transport for any generated client. Such a client does not retry: see [`Client::retry`].
    pub fn transport(&self) -> Transport {
        InterceptedService::new(self.channel.clone(), self.bearer.clone())
    }
}

macro_rules! generated_clients {
    ($($name:ident: $module:ident::$client:ident,)*) => {
        impl Client {$(
            #[doc = concat!("The generated `", stringify!($client), "`.")]
            pub fn $name(&self) -> v1::$module::$client<Transport> {
                v1::$module::$client::new(self.transport())
            }
        )*}
    };
}

generated_clients! {
    accounts: account_service_client::AccountServiceClient,
    admin: admin_service_client::AdminServiceClient,
    bots: bot_service_client::BotServiceClient,
    challenges: challenge_service_client::ChallengeServiceClient,
    chat: chat_service_client::ChatServiceClient,
    email: email_service_client::EmailServiceClient,
    events: event_service_client::EventServiceClient,
    games: game_service_client::GameServiceClient,
    ladders: ladder_service_client::LadderServiceClient,
    logins: login_service_client::LoginServiceClient,
    matchmaking: matchmaking_service_client::MatchmakingServiceClient,
    messages: message_service_client::MessageServiceClient,
    notebooks: notebook_service_client::NotebookServiceClient,
    players: player_service_client::PlayerServiceClient,
    profiles: profile_service_client::ProfileServiceClient,
    provider: provider_service_client::ProviderServiceClient,
    push: push_service_client::PushServiceClient,
    puzzles: puzzle_service_client::PuzzleServiceClient,
    ratings: rating_service_client::RatingServiceClient,
    records: record_service_client::RecordServiceClient,
    relations: relation_service_client::RelationServiceClient,
    results: result_service_client::ResultServiceClient,
    rules: rules_service_client::RulesServiceClient,
    site: site_service_client::SiteServiceClient,
    tournaments: tournament_service_client::TournamentServiceClient,
    vacations: vacation_service_client::VacationServiceClient,
}
